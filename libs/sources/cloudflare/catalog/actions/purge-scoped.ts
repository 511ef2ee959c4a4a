// A purge by tag or by prefix can clear much of a zone's cache at once, so it is off until the policy allows it.
import { z } from 'zod';
import { ForbiddenCall, REASONS } from '../forbidden.ts';
import { dnsName, Id } from '../names.ts';
import { defineAction } from './definition.ts';

export const ITEMS_PER_PURGE = 100;

export const Tag = z
  .string()
  .trim()
  .regex(/^[!-+\--~]{1,1024}$/, 'Expected a cache tag: ASCII with no space or comma')
  .refine((tag) => !tag.includes('*'), 'A cache tag has no wildcard');

const PREFIX_PARTS = /^(?:https?:\/\/)?(?<host>[^/]*)(?<path>.*?)\*?$/is;

/** Whether a path begins with a real segment, and has nothing that Cloudflare could resolve back to the root. */
function isBelowRoot(path: string): boolean {
  return /^\/[^/]/.test(path) && !/\/(?:\.|%2e){1,2}(?:\/|$)|^\/%2f|\\|%5c/i.test(path);
}

function readPrefix(text: string): { host: string; path: string } {
  const { host = '', path = '' } = PREFIX_PARTS.exec(text.trim())?.groups ?? {};
  return { host, path };
}

/** A host and the start of a path, as Cloudflare takes it: with no scheme and no final `*`. */
export const Prefix = z
  .string()
  .max(4_096)
  .transform((text) => {
    const { host, path } = readPrefix(text);
    const name = dnsName(host);
    if (!name || !isBelowRoot(path) || /[\s*?#\p{Cc}\p{Cs}]/u.test(name + path)) return '';
    return name + path.replaceAll(/\P{ASCII}+/gu, encodeURIComponent);
  })
  .pipe(z.string().min(1, 'Expected a host and a path with no query, such as static.example.com/img/'));

const some = (item: z.ZodType<string>): z.ZodType<string[]> =>
  z
    .array(item)
    .min(1)
    .max(ITEMS_PER_PURGE)
    .transform((items) => [...new Set(items)]);

export const purgeScoped = defineAction({
  name: 'cache:purgeScoped',
  summary: { en: 'Purge the cache by tag or by path prefix', ko: '태그 또는 경로 접두사로 캐시 퍼지' },
  optIn: true,
  args: z.strictObject({
    zoneId: Id,
    purge: z
      .strictObject({ tags: some(Tag).optional(), prefixes: some(Prefix).optional() })
      .refine(({ tags, prefixes }) => !tags !== !prefixes, 'Give either tags or prefixes'),
  }),
  footprint: ({ zoneId, purge }) => ({ target: `purge ${zoneId} ${JSON.stringify(purge)}`, affects: [], result: {} }),
});

/** A prefix with no path segment is a purge by host, which no policy allows. */
export function refuseWholeHosts(prefixes: unknown): void {
  const given = z.array(z.string()).safeParse(prefixes).data ?? [];
  if (given.some((prefix) => !isBelowRoot(readPrefix(prefix).path))) throw new ForbiddenCall(REASONS.purge);
}
