import type { Token } from '../guard/grammar.ts';
import { syntax, unsupported } from '../guard/refusals.ts';

const LETTER = String.raw`[\w$\u0080-\uffff]`;

/** MySQL's lexical rules, with ANSI_QUOTES and NO_BACKSLASH_ESCAPES off. The first rule that matches is used. */
const RULES: [Token['kind'] | 'gap' | 'refused', RegExp][] = [
  // Comments that the server executes, variables, and the modifiers that a parser could take for a column.
  ['refused', /\/\*(?:M?!|\+)|@|:=|(?:sql_(?:\w+_result|(?:no_)?cache|calc_found_rows)|high_priority)\b/iy],
  // Two dashes begin a comment only before a space.
  ['gap', /[ \t-\r]+|(?:#|--(?=[ \t-\r]|$))[^\n]*|\/\*.*?\*\//sy],
  ['string', /n?'(?:[^'\\]|\\.|'')*'|"(?:[^"\\]|\\.|"")*"/isy],
  [
    'number',
    new RegExp(
      String.raw`[xb]'[\da-f]*'|(?:0x[\da-f]+|0b[01]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(?!${LETTER}|\.)`,
      'iy',
    ),
  ],
  ['parameter', new RegExp(String.raw`\$\d+(?!${LETTER})`, 'y')],
  ['other', new RegExp(String.raw`(?![\d$])${LETTER}+`, 'y')],
  // A name may begin with digits, as in `7d`, unless the server could read a number there.
  ['other', new RegExp(String.raw`(?!0[xb])\d+(?!\d|e[+-]?\d)${LETTER}+`, 'iy')],
  ['other', /`(?:[^`]|``)+`|<=>|->>?|[<>!]=|<>|<<|>>|&&|\|\||\/(?!\*)|[-+*%=<>!~^&|(),.;]/y],
];

export function scan(sql: string): Token[] {
  const tokens: Token[] = [];
  let spaced = false;
  for (let offset = 0; offset < sql.length;) {
    const { kind, text } = next(sql, offset);
    if (kind === 'refused') throw unsupported(text);
    if (kind !== 'gap') tokens.push({ kind, text, spaced });
    spaced = kind === 'gap';
    offset += text.length;
  }
  return tokens;
}

function next(sql: string, offset: number): { kind: (typeof RULES)[number][0]; text: string } {
  for (const [kind, pattern] of RULES) {
    pattern.lastIndex = offset;
    const text = pattern.exec(sql)?.[0];
    if (text) return { kind, text };
  }
  throw syntax(`unexpected ${sql.charAt(offset)} at character ${offset + 1}`);
}

const ESCAPES: Record<string, string> = {
  0: '\0',
  b: '\b',
  n: '\n',
  r: '\r',
  t: '\t',
  Z: '\x1a',
  '%': '\\%',
  _: '\\_',
};

export function unquote(literal: string): string {
  const quote = literal.slice(-1);
  const body = literal.slice(literal.indexOf(quote) + 1, -1);
  return body.replace(new RegExp(String.raw`\\(.)|${quote}{2}`, 'gs'), (_, escaped?: string) =>
    escaped === undefined ? quote : (ESCAPES[escaped] ?? escaped),
  );
}
