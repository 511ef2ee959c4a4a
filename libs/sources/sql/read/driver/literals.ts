// Hides the values in other sessions' SQL, which server tables such as `pg_stat_activity` show.
/**
 * The text of another session may be cut anywhere, so no lexer takes it. Whatever is opened and never closed runs to
 * the end. Each alternative captures what comes before its value, and the value.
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

/** A statement with tokens for its strings, its comments and its numbers of five digits or more. */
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
