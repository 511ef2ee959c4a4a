// The parser is not MySQL's own, and reads some text differently. It is therefore given a simplified copy of the query.
import { words, type Token } from '../guard/grammar.ts';

/**
 * Replacements for spellings that the parser does not know. Each word is reserved, so the server never reads it as a
 * name.
 */
const SYNONYMS = new Map(
  Object.entries({
    '!': 'NOT',
    '&&': 'AND',
    '||': 'OR',
    UTC_DATE: 'CURRENT_DATE',
    UTC_TIME: 'CURRENT_TIME',
    UTC_TIMESTAMP: 'CURRENT_TIMESTAMP',
    CURRENT_USER: 'CURRENT_USER ( )',
  }),
);
const COMPOUND_UNITS = words(`YEAR_MONTH DAY_HOUR DAY_MINUTE DAY_SECOND DAY_MICROSECOND HOUR_MINUTE HOUR_SECOND
  HOUR_MICROSECOND MINUTE_SECOND MINUTE_MICROSECOND SECOND_MICROSECOND`);
const TRIM_SIDES = words('BOTH LEADING TRAILING');

export const keywordOf = (token: Token | undefined): string =>
  token?.kind === 'other' ? token.text.toUpperCase() : '';

/**
 * Whether a token must be quoted as a name for the parser. A word that touches a dot is a name, even if it is reserved.
 */
function isName({ text }: Token, before: Token | undefined, after: Token | undefined): boolean {
  const isDotted = before?.text === '.' || (after?.text === '.' && !after.spaced);
  return /^(?!`).*[\u0080-\uffff]|^\d/s.test(text) || (isDotted && /^\w/.test(text));
}

/**
 * Writes the simplified query, in a form that the parser can only split as the server does. Each value is replaced by a
 * stand-in that holds its token's index. This also keeps values out of the parser's errors.
 */
export function standIns(tokens: Token[]): string {
  const names = tokens.map((token, index) => isName(token, tokens[index - 1], tokens[index + 1]));
  const keywords = tokens.map((token, index) => (names[index] ? '' : keywordOf(token)));
  const reads = (index: number, ...phrase: string[]): boolean =>
    phrase.every((word, offset) => keywords[index + offset] === word);

  /** Whether this is the CHARSET of a cast, in the form that the server prints: `CHAR(9) CHARSET utf8mb4)`. */
  const isCharset = (index: number): boolean =>
    reads(index, 'CHARSET') &&
    (reads(index - 1, 'CHAR') || reads(index - 4, 'CHAR', '(')) &&
    /^(UTF8|LATIN|ASCII|BINARY)\w*$/.test(keywords[index + 1] ?? '') &&
    reads(index + 2, ')');

  /** Words that the parser cannot read, and that have no bearing on which data is read. */
  const isLeftOut = (index: number): boolean =>
    [0, 1, 2].some((back) => reads(index - back, 'CHARACTER', 'SET')) ||
    [0, 1].some((back) => isCharset(index - back)) ||
    reads(index - 2, 'GROUP', 'BY', 'ROLLUP', '(') ||
    (reads(index, 'FROM') && TRIM_SIDES.has(keywords[index - 1] ?? ''));

  function standIn({ kind, text }: Token, index: number): string {
    if (kind !== 'other') return kind === 'string' ? `'#${index}'` : String(index);
    if (names[index]) return `\`${text}\``;
    if (isLeftOut(index)) return '';
    const keyword = text.toUpperCase();
    if (COMPOUND_UNITS.has(keyword)) return 'DAY';
    if (keyword === 'MOD' && !reads(index + 1, '(')) return '%';
    return SYNONYMS.get(keyword) ?? text;
  }

  const written = tokens.map(standIn);
  // Rewrite `column -> '$.a'` as a JSON_EXTRACT call. The parser would read all of `'$.a' = 1` as the path, but the
  // server takes only a column on the left and one string on the right.
  for (const [index, { text }] of tokens.entries()) {
    if (!/^->>?$/.test(text) || tokens[index - 1]?.kind !== 'other') continue;
    let start = index - 1;
    while (tokens[start - 1]?.text === '.') start -= 2;
    written[start] = `JSON_EXTRACT ( ${written[start]}`;
    written.splice(index, 2, ',', `${written[index + 1]} )`);
  }
  return written.join(' ');
}
