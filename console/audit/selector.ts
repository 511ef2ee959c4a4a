// Edits the `{label="value"}` selector of a LogQL query when the reader clicks a label's value beside the results.
/** Matches braces and commas. Strings and comments match first, so that a brace or comma inside them is skipped. */
const TOKEN = /"(?:\\.|[^"\\])*"|`[^`]*`|#.*|[{},]/g;

const toMatcher = (label: string, value: string): string => `${label}=${JSON.stringify(value)}`;
const isSame = (typed: string, matcher: string): boolean => typed.replace(/\s*=\s*/, '=') === matcher;

/** Splits a log query into the text before its selector, the selector's matchers, and the text after it. */
function split(query: string): { before: string; matchers: string[]; after: string } {
  const marks = [...query.matchAll(TOKEN)].filter(([token]) => '{,}'.includes(token));
  const edges = marks.slice(0, marks.findIndex(([token]) => token === '}') + 1).map(({ index }) => index);
  return {
    before: query.slice(0, edges[0]),
    matchers: edges.slice(1).map((end, index) => query.slice((edges[index] ?? 0) + 1, end).trim()),
    after: query.slice((edges.at(-1) ?? query.length) + 1),
  };
}

export function selects(query: string, label: string, value: string): boolean {
  return split(query).matchers.some((typed) => isSame(typed, toMatcher(label, value)));
}

/** Adds a label's value to the selector, or takes it out when it is there. */
export function toggled(query: string, label: string, value: string): string {
  const { before, matchers, after } = split(query);
  const matcher = toMatcher(label, value);
  const others = matchers.filter((typed) => !isSame(typed, matcher));
  const next = others.length === matchers.length ? [...matchers, matcher] : others;
  return `${before}{${next.join(', ') || 'app="opsgate"'}}${after}`;
}
