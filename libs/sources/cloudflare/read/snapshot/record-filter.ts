// Applies Cloudflare's filters for DNS records, so that a zone's whole list serves every question about it.
import { isRecord } from '#libs/base';
import type { Query } from '../../catalog/api.ts';

type Test = [field: string, holds: (value: string, wanted: string) => boolean];

const equals: Test[1] = (value, wanted) => value === wanted;
const contains: Test[1] = (value, wanted) => value.includes(wanted);

/** The filters on content are left out on purpose: a search by content is always live. */
const TESTS = new Map<string, Test>([
  ['type', ['type', equals]],
  ['proxied', ['proxied', equals]],
  ['name.exact', ['name', equals]],
  ['name.contains', ['name', contains]],
  ['name.startswith', ['name', (value, wanted) => value.startsWith(wanted)]],
  ['name.endswith', ['name', (value, wanted) => value.endsWith(wanted)]],
  ['comment.contains', ['comment', contains]],
]);

const UNSET: Query = { proxied: false };

/** Returns undefined for a query that only Cloudflare can answer. */
export function recordFilter({ match, ...filters }: Query = {}): ((record: unknown) => boolean) | undefined {
  const tests: ((record: unknown) => boolean)[] = [];
  for (const [name, given] of Object.entries(filters)) {
    if (given === undefined) continue;
    const [field, holds] = TESTS.get(name) ?? [];
    const wanted = textOf(given);
    // Cloudflare may match an international name in either of its spellings.
    if (!field || !holds || !/^[ -~]+$/.test(wanted) || wanted.includes('xn--')) return undefined;
    tests.push((record) => isRecord(record) && holds(textOf(record[field] ?? UNSET[field]), wanted));
  }
  const quantifier = match === 'any' && tests.length > 0 ? 'some' : 'every';
  return (record) => tests[quantifier]((test) => test(record));
}

const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'boolean' ? String(value).toLowerCase() : '';
