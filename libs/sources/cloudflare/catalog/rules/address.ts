// Parses the path and query of a program's call, and describes them for the gate and the audit log.
import { z } from 'zod';
import { clip } from '#libs/base';
import { ForbiddenCall, malformed, REASONS } from '../forbidden.ts';
import { dnsName } from '../names.ts';

const MAX_ADDRESS_LENGTH = 8_000;
const MAX_SUMMARY_LENGTH = 300;

export type QueryValues = Record<string, string[]>;

export interface Address {
  segments: string[];
  query: QueryValues;
}

const Scalar = z.union([z.string(), z.number(), z.boolean()]);
const Value = z.union([Scalar, z.array(Scalar)]).nullish();
const Query = z.record(z.string(), z.union([Value, z.record(z.string(), Value)])).nullish();

/** Splits a program's path into its parts. A path that would need resolving or decoding is refused. */
export function readAddress(text: string, query: unknown): Address {
  if (text.length > MAX_ADDRESS_LENGTH) throw malformed(`A path has at most ${MAX_ADDRESS_LENGTH} characters.`);
  const [path = '', ...search] = text.trim().split('?');
  if (text.includes('#') || /^\/\/|^[a-z]+:|[%\\;\p{Cc}]|\.\.|(?:^|\/)\.(?:\/|$)/iu.test(path)) {
    throw new ForbiddenCall(REASONS.address);
  }

  const segments = path
    .replace(/^\/?client\/v4(?=\/)/, '')
    .replaceAll(/^\/|\/$/g, '')
    .split('/');
  if (segments.some((segment) => ['', 'undefined', 'null', '[object Object]'].includes(segment))) {
    throw malformed('The path has a missing id. Check the value that was put into it.');
  }
  return { segments, query: readQuery(search.join('?'), query) };
}

/**
 * Merges the path's query string with the `query` argument, which takes precedence. In that argument, `{name:
 * {contains: 'a'}}` and `{'name.contains': 'a'}` mean the same.
 */
function readQuery(search: string, given: unknown): QueryValues {
  const parsed = Query.safeParse(given);
  if (!parsed.success) throw malformed('query must be an object of strings, numbers, booleans or arrays of them.');

  const inPath = Map.groupBy(new URLSearchParams(search), ([name]) => name);
  const values = new Map([...inPath].map(([name, pairs]) => [name, pairs.map(([, value]) => value)]));
  const add = (name: string, value: z.infer<typeof Value>): void => {
    if (value !== undefined && value !== null) values.set(name, [value].flat().map(String));
  };
  for (const [name, value] of Object.entries(parsed.data ?? {})) {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) add(name, value);
    else for (const [part, inner] of Object.entries(value)) add(`${name}.${part}`, inner);
  }

  const query = Object.fromEntries(values);
  if (!Object.keys(query).every((name) => /^[a-z][\w.[\]-]*$/i.test(name))) {
    throw malformed('A query parameter has a name that Cloudflare does not use.');
  }
  if (queryText(query).length > MAX_ADDRESS_LENGTH) {
    throw malformed(`A query has at most ${MAX_ADDRESS_LENGTH} characters.`);
  }
  return query;
}

/** Formats a query for people to read. The text is not URL-encoded, so personal data in it can still be recognized. */
export function queryText(query: QueryValues): string {
  const pairs = Object.entries(query).map(([name, values]) => `${name}=${values.join(',')}`);
  return pairs.length === 0 ? '' : `?${pairs.join('&')}`;
}

/** The argument of `cloudflare.request`. */
export const CallArgument = z.object({
  method: z.string().trim().toUpperCase().default('GET'),
  path: z.string(),
  query: z.unknown().optional(),
  body: z.unknown().optional(),
});

export function summarize(text: string): string {
  return clip(text, MAX_SUMMARY_LENGTH).replaceAll(/\p{Cc}/gu, ' ');
}

/**
 * Names what a read returns, so that the gate can tell whether a planned write would change it. It is the path, then
 * any exact filters on a list of zones or records, as in `/zones/…/dns_records name=www.example.com type=A`.
 */
export function resourceKey(path: string, query: QueryValues): string {
  const isRecords = path.endsWith('/dns_records');
  if ((!isRecords && path !== '/zones') || query.match?.includes('any')) return path;
  const name = dnsName((query['name.exact'] ?? query.name)?.join() ?? '');
  const type = isRecords && query.type?.join().toUpperCase();
  return [path, name && `name=${name}`, type && /^\w+$/.test(type) && `type=${type}`].filter(Boolean).join(' ');
}
