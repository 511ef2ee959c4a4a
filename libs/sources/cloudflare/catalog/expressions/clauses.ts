// A zone's blocks share one rule, whose expression is their clauses joined by `or`. This file writes a clause from typed
// values, and reads it back. A part of the expression that it could not have written is someone else's.
import { isDeepStrictEqual } from 'node:util';
import { defined } from '../actions/definition.ts';
import type { BlockArgs } from '../actions/firewall.ts';
import { prefixOf, type Place } from '../actions/place.ts';
import { parseText } from './comparison.ts';
import { alternatives, parseExpression, parseTest, type Test } from './expression.ts';

export interface Clause extends Place, Pick<BlockArgs, 'by' | 'value'> {
  /** When Cloudflare stops applying the clause by itself, in epoch seconds. */
  endsAt?: number | undefined;
}

/** One alternative of the rule's expression, as it is written. It has no `clause` if it is someone else's. */
export interface Part {
  text: string;
  clause: Clause | undefined;
}

const HOST = 'http.host';
const PATH = 'http.request.uri.path';
export const REQUEST_TIME = 'http.request.timestamp.sec';
const VISITOR_FIELDS = { ip: 'ip.src', asn: 'ip.src.asnum', country: 'ip.src.country', userAgent: 'http.user_agent' };

/** These are the only two characters that have a meaning inside Cloudflare's quotes. */
const quoted = (text: string): string => `"${text.replaceAll(/["\\]/g, '\\$&')}"`;

function visitorTest({ by, value }: Clause): string {
  const field = VISITOR_FIELDS[by];
  if (by === 'userAgent') return `${field} contains ${quoted(value)}`;
  if (by === 'country') return `${field} eq ${quoted(value)}`;
  return value.includes('/') ? `${field} in {${value}}` : `${field} eq ${value}`;
}

/** Whether someone else's text names a clause's visitor, with any operator, in a set, or in another letter case. */
export function namesVisitor(text: string, { by, value }: Clause): boolean {
  const [within, name] = [text.toLowerCase(), value.toLowerCase()];
  if (by === 'userAgent') return within.includes(quoted(name).slice(1, -1));
  if (by === 'country') return within.includes(quoted(name));
  return new RegExp(`(?<![\\w:]|\\d\\.)${RegExp.escape(name)}(?![\\w:]|\\.\\d)`).test(within);
}

export function placeTests({ hosts = [], path }: Place): string[] {
  const names = hosts.map(quoted).join(' ');
  const prefix = path && prefixOf(path);
  return [
    hosts.length > 0 && (hosts.length === 1 ? `${HOST} eq ${names}` : `${HOST} in {${names}}`),
    path && (prefix ? `starts_with(${PATH}, ${quoted(prefix)})` : `${PATH} eq ${quoted(path)}`),
  ].filter((test) => typeof test === 'string');
}

/** Which requests a clause matches. Two clauses are the same block if this is equal, whatever their end times. */
export function clauseCondition(clause: Clause): string {
  return [visitorTest(clause), ...placeTests(clause)].join(' and ');
}

export function writeClause(clause: Clause): string {
  const end = clause.endsAt === undefined ? '' : ` and ${REQUEST_TIME} lt ${clause.endsAt}`;
  return `(${clauseCondition(clause)}${end})`;
}

export const readParts = (expression: string): Part[] =>
  alternatives(expression).map((text) => ({ text, clause: readClause(text) }));

export const joinParts = (parts: Pick<Part, 'text'>[]): string => parts.map(({ text }) => text).join(' or ');

/** Picks out the values that a clause would have, and accepts them only if writing them gives the same tests. */
function readClause(text: string): Clause | undefined {
  const expression = parseExpression(text);
  const tests = (expression.kind === 'and' ? expression.parts : [expression]).flatMap((part) =>
    part.kind === 'test' ? (parseTest(part.tokens) ?? []) : [],
  );
  const testOf = (wanted: string): Test | undefined => tests.find(({ field }) => field === wanted);
  const valuesOf = (field: string): string[] | undefined =>
    testOf(field)?.literals.map((literal) => parseText(literal) ?? literal);

  const by = (Object.keys(VISITOR_FIELDS) as Clause['by'][]).find((name) => testOf(VISITOR_FIELDS[name]));
  const [value] = (by && valuesOf(VISITOR_FIELDS[by])) ?? [];
  if (!by || value === undefined) return undefined;
  const [[path] = [], [end] = []] = [valuesOf(PATH), valuesOf(REQUEST_TIME)];
  const clause = defined({
    by,
    value,
    hosts: valuesOf(HOST),
    path: testOf(PATH)?.operator === 'starts_with' ? `${path}*` : path,
    endsAt: end === undefined ? undefined : Number(end),
  });
  return isDeepStrictEqual(parseExpression(writeClause(clause)), expression) ? clause : undefined;
}
