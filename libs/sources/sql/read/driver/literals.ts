// Hides the values in other sessions' SQL, which server tables such as `pg_stat_activity` show.
/**
 * Matches comments and long numbers in both dialects. Regular expressions are used because another session's SQL may be
 * cut anywhere, and a lexer would reject it. An unclosed string or comment runs to the end of the text. Each
 * alternative captures two groups: the opening delimiter and the value.
 */
const COMMON = String.raw`(\/\*)(.*?)(?=\*\/|$)|(--)([^\n]*)|()(?<![\w$.])(0x[\da-f]+|\d{5,}(?:\.\d+)?)`;
const ESCAPED = (quote: string): string => String.raw`((?:[^${quote}\\]|\\.?|${quote}{2})*)${quote}?`;

export const LITERALS = {
  postgres: new RegExp(
    String.raw`"[^"]*"|(\be')${ESCAPED("'")}|(')((?:[^']|'')*)'?|(?<![\w$])(?<tag>\$(?:[a-z_]\w*)?\$)(.*?)(?:\k<tag>|$)|${COMMON}`,
    'gis',
  ),
  mysql: new RegExp(String.raw`\x60[^\x60]*\x60|(')${ESCAPED("'")}|(")${ESCAPED('"')}|(#)([^\n]*)|${COMMON}`, 'gis'),
};

/** Replaces a statement's strings, comments and numbers of five or more digits with tokens. */
export function concealLiterals(statement: string, literals: RegExp, conceal: (value: string) => string): string {
  return statement.replace(literals, (match, ...groups: unknown[]) => {
    const [opening, value] = groups
      .slice(0, groups.findIndex(Number.isInteger))
      .filter((one) => typeof one === 'string');
    return opening === undefined || !value
      ? match
      : opening + conceal(value) + match.slice(opening.length + value.length);
  });
}
