// Tests a request against a rule's expression. It knows the fields and operators that mitigations use. An expression
// with anything else gives no test, and its rule leaves the traffic alone.
import ipaddr from 'ipaddr.js';
import { SECOND } from '../../synthetic/time.ts';
import type { TrafficRow } from './traffic-row.ts';

export type RuleTest = (row: TrafficRow) => boolean;

const TOKEN = /"(?:[^"\\]|\\.)*"|[\w.:/]+|\S/g;

const FIELDS = new Map<string, (row: TrafficRow) => string>([
  ['ip.src', (row) => row.clientIP],
  ['ip.src.asnum', (row) => row.clientAsn],
  ['ip.src.country', (row) => row.clientCountryName],
  ['http.host', (row) => row.clientRequestHTTPHost],
  ['http.user_agent', (row) => row.userAgent],
  ['http.request.method', (row) => row.clientRequestHTTPMethodName],
  ['http.request.uri.path', (row) => row.clientRequestPath],
  ['http.request.timestamp.sec', (row) => String(Math.floor(row.time / SECOND))],
]);

function isSame(value: string, literal: string): boolean {
  if (!ipaddr.isValidCIDR(literal) || !ipaddr.isValid(value)) return value === literal;
  const [address, range] = [ipaddr.parse(value), ipaddr.parseCIDR(literal)];
  return address.kind() === range[0].kind() && address.match(range);
}

const OPERATORS = new Map<string, (value: string, literal: string) => boolean>([
  ['eq', isSame],
  ['in', isSame],
  ['lt', (value, literal) => Number(value) < Number(literal)],
  ['contains', (value, literal) => value.includes(literal)],
  ['starts_with', (value, literal) => value.startsWith(literal)],
]);

class NotUnderstood extends Error {}

function comparison(field = '', operator = '', tokens: string[]): RuleTest {
  const [read, holds] = [FIELDS.get(field), OPERATORS.get(operator)];
  if (!read || !holds) throw new NotUnderstood();
  const literals = tokens.map((token) => (token[0] === '"' ? token.slice(1, -1).replaceAll(/\\(.)/g, '$1') : token));
  return (row) => literals.some((literal) => holds(read(row), literal));
}

export function ruleTest(expression: string): RuleTest | undefined {
  const tokens: string[] = expression.match(TOKEN) ?? [];
  const take = (token: string): boolean => tokens[0] === token && tokens.shift() === token;
  const takeUntil = (end: string): string[] => tokens.splice(0, tokens.indexOf(end) + 1).slice(0, -1);

  function joined(word: string, part: () => RuleTest): RuleTest {
    const parts = [part()];
    while (take(word)) parts.push(part());
    return (row) => parts[word === 'or' ? 'some' : 'every']((test) => test(row));
  }
  const whole = (): RuleTest => joined('or', () => joined('and', single));

  function single(): RuleTest {
    if (take('not')) {
      const test = single();
      return (row) => !test(row);
    }
    if (take('(')) {
      const test = whole();
      if (!take(')')) throw new NotUnderstood();
      return test;
    }
    const name = tokens.shift();
    if (take('(')) {
      const [field, , ...literals] = takeUntil(')');
      return comparison(field, name, literals);
    }
    return comparison(name, tokens.shift(), take('{') ? takeUntil('}') : tokens.splice(0, 1));
  }

  try {
    const test = whole();
    return tokens.length === 0 ? test : undefined;
  } catch (error) {
    if (error instanceof NotUnderstood) return undefined;
    throw error;
  }
}
