const TOKEN = /r(#*)".*?"\1|"(?:[^"\\]|\\.)*"|[(){}]|&&|\|\||\^\^|[!=]=|[\w.]+|\S/gs;
const PATH_FIELD = /^(?:raw\.)?http\.request\.(?:full_uri|uri|uri\.path|uri\.path\.extension)$/;
const MAX_DEPTH = 32;

/** Whether a rule's expression holds only for some named paths or file types. In doubt, it does not. */
export function namesPaths(expression: string): boolean {
  return narrows(expression.match(TOKEN) ?? [], 0);
}

function narrows(tokens: string[], depth: number): boolean {
  if (depth > MAX_DEPTH) return false;
  const alternatives = split(tokens, ['or', '||', 'xor', '^^']);
  if (alternatives.length > 1) return alternatives.every((part) => narrows(part, depth + 1));
  const conditions = split(tokens, ['and', '&&']);
  if (conditions.length > 1) return conditions.some((part) => narrows(part, depth + 1));
  if (tokens[0] === '(') return narrows(tokens.slice(1, -1), depth + 1);

  const has = (...words: string[]): boolean => tokens.some((token) => words.includes(token));
  if (!tokens.some((token) => PATH_FIELD.test(token))) return false;
  if (has('not', '!', 'ne', '!=', 'lt', 'le', 'gt', 'ge', '<', '>', 'len')) return false;
  return has('eq', '==', 'in') || tokens.some(namesPath);
}

/** `"/"`, `"/*"`, `"^/.*"` and `"https://example.com/*"` name none. */
function namesPath(token: string): boolean {
  const text = /^(?:r#*)?"(.*)"#*$/s.exec(token)?.[1] ?? '';
  const path = text.replace(/^[^/]*\/\/[^/]*|^\*[^/]*(?=\/)/, '').replaceAll(/\\+\w|\[[^\]]*\]/g, '');
  return /[\p{L}\d]/u.test(path);
}

function split(tokens: string[], operators: string[]): string[][] {
  const parts: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += Number(token === '(') - Number(token === ')');
    if (depth === 0 && operators.includes(token)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}
