import { z } from 'zod';
import { ForbiddenCall, REASONS } from '../forbidden.ts';
import { Id } from '../names.ts';
import { defineAction, type WriteRoute } from './definition.ts';
import { purgeScoped, refuseWholeHosts } from './purge-scoped.ts';

const MAX_URL_LENGTH = 4_096;

export const urlsPerPurge = (plan: string): number => (plan === 'enterprise' ? 500 : 100);

const URL_PARTS = /^(?<origin>https?:\/\/[^/?#\\]*)(?<rest>[/?][^#]*)?(?:#.*)?$/i;

/**
 * Normalizes a URL to purge. The path and query stay as typed, because the cache tells different spellings apart. Only
 * the parts that no request can carry are changed: the fragment is dropped, and non-ASCII letters are encoded.
 */
function exactUrl(text: string): string | undefined {
  const full = /^[a-z]+:\/\//i.test(text) ? text : `https://${text}`;
  const { origin = '', rest = '' } = URL_PARTS.exec(full)?.groups ?? {};
  const server = URL.parse(origin);
  if (!server || server.username || server.password) return undefined;
  if (/[\s*\p{Cc}\p{Cs}]/u.test(origin + rest)) return undefined;
  server.hostname = server.hostname.replace(/\.$/, '');
  return server.origin + (rest.startsWith('/') ? '' : '/') + rest.replaceAll(/\P{ASCII}+/gu, encodeURIComponent);
}

export const PurgedUrl = z
  .string()
  .trim()
  .max(MAX_URL_LENGTH)
  .transform((text) => exactUrl(text) ?? '')
  .pipe(z.string().min(1, 'Expected one exact URL, such as https://example.com/app.js').max(MAX_URL_LENGTH));

/** One cached variant of a URL. The headers select the variant when they are part of the URL's cache key. */
const Variant = z.strictObject({
  url: PurgedUrl,
  headers: z.record(z.string().max(100), z.string().max(1_000)).optional(),
});

export const purgeUrls = defineAction({
  name: 'cache:purgeUrls',
  summary: { en: 'Purge named URLs from the cache', ko: '지정한 URL의 캐시 퍼지' },
  optIn: false,
  args: z.strictObject({
    zoneId: Id,
    purge: z.strictObject({
      files: z
        .array(z.union([PurgedUrl, Variant]))
        .min(1)
        .max(urlsPerPurge('enterprise'))
        .transform((files) => [...new Set(files)]),
    }),
  }),
  footprint: ({ zoneId, purge }) => ({ target: `purge ${zoneId} ${JSON.stringify(purge)}`, affects: [], result: {} }),
});

/** Refuses a URL that contains `*`. Cloudflare takes `*` literally, so the purge would succeed and clear nothing. */
export function refuseWildcards(files: unknown): void {
  const urls = z.array(z.union([z.string(), z.object({ url: z.string() }).transform(({ url }) => url)]));
  if (urls.safeParse(files).data?.some((url) => url.includes('*'))) throw new ForbiddenCall(REASONS.purge);
}

export const purgeRoute: WriteRoute = {
  method: 'POST',
  path: 'Z/purge_cache',
  async recognize({ ids: [zoneId], body }, lookup) {
    if ('purge_everything' in body || 'hosts' in body) throw new ForbiddenCall(REASONS.purge);
    refuseWildcards(body.files);
    refuseWholeHosts(body.prefixes);
    const { account } = await lookup.zoneById(zoneId);
    const action = 'tags' in body || 'prefixes' in body ? purgeScoped : purgeUrls;
    return { action, account, args: { zoneId, purge: body } };
  },
};
