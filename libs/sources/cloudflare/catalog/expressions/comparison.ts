import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

/** A test of one request field, described by the values that pass: a text pattern or an IP network. */
export type Comparison = { field: string } & (Pattern | { network: Network });

/** A text in which each `ANY` stands for any run of characters. */
interface Pattern {
  pattern: string;
  ignoresCase: boolean;
}
type Network = [ipaddr.IPv4 | ipaddr.IPv6, number];

/** The wildcard marker in a pattern. No rule expression can contain this character. */
export const ANY = '\0';

const withWildcards = (text: string): string => text.replaceAll(/\\(.)|\*/gs, (_, escaped?: string) => escaped ?? ANY);

const PATTERNS = new Map<string, (text: string) => string>([
  ['eq', (text) => text],
  ['contains', (text) => ANY + text + ANY],
  ['starts_with', (text) => text + ANY],
  ['ends_with', (text) => ANY + text],
  ['wildcard', withWildcards],
  ['strict wildcard', withWildcards],
]);

/** Parses one comparison. Returns undefined if the operator or the literal is not understood. */
export function parseComparison(field: string, operator: string, literal: string): Comparison | undefined {
  const network = operator === 'eq' ? parseNetwork(literal) : undefined;
  if (network) return { field, network };
  const text = parseText(literal);
  const pattern = text === undefined ? undefined : PATTERNS.get(operator)?.(text);
  return pattern === undefined ? undefined : { field, pattern, ignoresCase: operator === 'wildcard' };
}

function parseNetwork(literal: string): Network | undefined {
  if (ipaddr.isValidCIDR(literal)) return ipaddr.parseCIDR(literal);
  if (isIP(literal)) return [ipaddr.parse(literal), isIP(literal) === 4 ? 32 : 128];
  return undefined;
}

/** Returns the value of a string or a number as an expression writes it, or undefined for any other literal. */
export function parseText(literal: string): string | undefined {
  const { raw, quoted, number } =
    /^(?:r(#*)"(?<raw>.*)"\1|"(?<quoted>(?:[^\\]|\\["\\])*)"|(?<number>\d+))$/s.exec(literal)?.groups ?? {};
  return raw ?? number ?? quoted?.replaceAll(/\\(.)/g, '$1');
}

/** Whether every value that passes `inner` passes `outer`. */
export function includes(outer: Comparison, inner: Comparison): boolean {
  if (outer.field !== inner.field) return false;
  if ('pattern' in outer && 'pattern' in inner) {
    if (outer.ignoresCase) return fits(inner.pattern.toLowerCase(), outer.pattern.toLowerCase());
    return fits(inner.pattern, outer.pattern) && !(inner.ignoresCase && /\p{L}/u.test(outer.pattern));
  }
  if ('pattern' in outer || 'pattern' in inner) return false;
  const [[base, bits], [address, innerBits]] = [outer.network, inner.network];
  return base.kind() === address.kind() && bits <= innerBits && address.match(base, bits);
}

/** Whether a text matches a pattern in which `*` is any run of characters. Case does not count. */
export function matchesPattern(pattern: string, text: string): boolean {
  return fits(text.toLowerCase(), pattern.toLowerCase().replaceAll('*', ANY));
}

/** Whether no value passes both comparisons. */
export function areApart(one: Comparison, other: Comparison): boolean {
  if (one.field !== other.field) return false;
  if ('network' in one && 'network' in other) return !includes(one, other) && !includes(other, one);
  if ('network' in one || 'network' in other) return false;
  const fold = (text: string): string => (one.ignoresCase || other.ignoresCase ? text.toLowerCase() : text);
  const [first, second] = [fold(one.pattern), fold(other.pattern)];
  if (!first.includes(ANY)) return !fits(first, second);
  if (!second.includes(ANY)) return !fits(second, first);
  const length = Math.min(first.indexOf(ANY), second.indexOf(ANY));
  return first.slice(0, length) !== second.slice(0, length);
}

/** Whether `text` matches `pattern`. An `ANY` in `text` is matched only by an `ANY` in the pattern. */
function fits(text: string, pattern: string): boolean {
  const [start = '', ...pieces] = pattern.split(ANY);
  const end = pieces.pop();
  if (end === undefined) return text === start;
  let from = start.length;
  for (const piece of pieces) {
    const at = text.indexOf(piece, from);
    if (at === -1) return false;
    from = at + piece.length;
  }
  return text.startsWith(start) && text.slice(from).endsWith(end);
}
