import { setMaxListeners } from 'node:events';
import type { Redis } from 'ioredis';
import { createLimiter, type Booking, type QuotaClaim, type Quota } from '#libs/limiter';
import type { Allowance } from '#libs/messages';
import type { Run } from '#libs/sources/kit';
import type { CloudflarePolicy } from '../../catalog/policy.ts';
import { QUOTA_NAMES, watchShare } from '../../catalog/rules/cost.ts';
import type { Read } from '../../catalog/rules/index.ts';

const FIVE_MINUTES_MS = 300_000;
const BULK_SHARE = 0.85;
/** The limit on calls in one second. Cloudflare allows each IP address 200 calls a second. */
const BURST = { limit: 195, reserve: 15 };
/**
 * When Cloudflare reports less than this share of the quota left, other clients are using the quota too. Scans pause
 * below the `bulk` share, and all REST calls pause below the `all` share.
 */
const LOW_SHARE = { bulk: 0.2, all: 0.05 };
const DEFAULT_PAUSE_MS = 2_000;
const MAX_PAUSE_MS = 2 * FIVE_MINUTES_MS;
/** How many windows the call of an unhurried watch may wait. */
const PATIENCE = 3;

type CallKind = Read['kind'];

/** Cloudflare's rate limits for one user or account-owned token, shared by every replica. */
export interface Quotas {
  acquire(run: Run, kind: CallKind, bulk: boolean, onWait?: (waitMs: number) => void): Promise<void>;
  /** How long a scan of this size would wait. */
  estimateMs(run: Run, calls: { rest?: number; graphql?: number }): Promise<number>;
  /** Sets REST calls aside for an approved plan. */
  book(run: Run, calls: number, forMs: number): Promise<Booking>;
  /** How long until this many calls of a scan can go without a break. Zero if a whole window would not hold them. */
  roomInMs(run: Run, calls: number): Promise<number>;
  /** Slows calls down when a reply's headers say that little quota is left. Only then does it use Redis. */
  observeHeaders(headers: Headers): Promise<void>;
  /** Pauses calls of this kind after Cloudflare has refused a call for exceeding the rate limit. */
  backOff(kind: CallKind, headers: Headers): Promise<void>;
}

export function createQuotas(redis: Redis, token: string, policy: CloudflarePolicy): Quotas {
  const limiter = createLimiter(redis, token);
  const quotas = {
    burst: burstQuota(policy.requestsPer5Minutes),
    rest: fiveMinuteQuota('rest', policy.requestsPer5Minutes),
    graphql: fiveMinuteQuota('graphql', policy.graphqlPer5Minutes),
  };
  // A GraphQL query counts as an API call as well.
  const claim = ({ person }: Run, kind: CallKind, bulk: boolean): QuotaClaim => ({
    quotas: kind === 'rest' ? [quotas.burst, quotas.rest] : [quotas.burst, quotas.rest, quotas.graphql],
    person,
    bulk,
  });

  /** A watch's call counts against the share of watches as well. Only the most frequent may use all of that. */
  function watchClaim({ pace, reserved }: Allowance, kind: CallKind): QuotaClaim {
    const kinds = kind === 'rest' ? [kind] : (['rest', kind] as const);
    const counted = kinds.flatMap((name) => {
      const share = watchShare(policy)[QUOTA_NAMES[name]] ?? 0;
      const left = Math.max(1, Math.floor(share - (reserved[QUOTA_NAMES[name]] ?? 0)));
      const own = pace === 'prompt' ? [] : [plainQuota(`unhurried-${name}`, left)];
      return [quotas[name], plainQuota(`watched-${name}`, share), ...own];
    });
    const patience = pace === 'unhurried' ? PATIENCE : 1;
    return { quotas: [quotas.burst, ...counted], person: `watches:${pace}`, bulk: pace !== 'trial', patience };
  }
  // The limiter lets few requests of one person wait, and tells requests apart by their signals. Watches count as one.
  const allWatches = new AbortController().signal;
  setMaxListeners(0, allWatches);

  return {
    acquire: (run, kind, bulk, onWait) =>
      run.allowance
        ? limiter.acquire(watchClaim(run.allowance, kind), allWatches)
        : limiter.acquire(claim(run, kind, bulk), run.signal, onWait),

    async estimateMs(run, { rest = 0, graphql = 0 }) {
      const waits = [
        limiter.estimate(claim(run, 'rest', true), Math.ceil(rest + graphql)),
        limiter.estimate(claim(run, 'graphql', true), Math.ceil(graphql)),
      ];
      return Math.max(...(await Promise.all(waits)));
    },

    book: ({ person }, calls, forMs) => limiter.book(quotas.rest, person, calls, forMs),

    async roomInMs({ person }, calls) {
      const waitMs = await limiter.estimate({ quotas: [quotas.rest], person, bulk: true }, calls);
      return waitMs < FIVE_MINUTES_MS ? waitMs : 0;
    },

    async observeHeaders(headers) {
      const { r: left, t: secondsUntilFull = Infinity } = defaultBucket(headers.get('ratelimit'));
      const { q: size = 1_200, w: seconds = 300 } = defaultBucket(headers.get('ratelimit-policy'));
      if (left === undefined) return;
      for (const whom of ['bulk', 'all'] as const) {
        const refillSeconds = ((size * LOW_SHARE[whom] - left) * seconds) / size;
        await limiter.pause(quotas.rest, whom, Math.min(1_000 * refillSeconds, 1_000 * secondsUntilFull, MAX_PAUSE_MS));
      }
    },

    backOff: (kind, headers) => limiter.pause(quotas[kind], 'all', Math.min(retryAfterMs(headers), MAX_PAUSE_MS)),
  };
}

/** The limit for one second. It grows with the five-minute quota, for accounts that Cloudflare allows more. */
function burstQuota(requestsPer5Minutes: number): Quota {
  const limit = Math.max(BURST.limit, Math.ceil((requestsPer5Minutes * 1_000) / FIVE_MINUTES_MS));
  return { name: 'burst', limit, bulkLimit: limit - BURST.reserve, windowMs: 1_000 };
}

function plainQuota(name: string, limit: number): Quota {
  return { name, limit, bulkLimit: limit, windowMs: FIVE_MINUTES_MS };
}

function fiveMinuteQuota(name: string, limit: number): Quota {
  return { name, limit, bulkLimit: Math.floor(limit * BULK_SHARE), windowMs: FIVE_MINUTES_MS };
}

/**
 * Parses the default bucket of a rate limit header, such as `"default";r=1147;t=14`. Other buckets apply to single
 * routes, and must not pause calls to other routes.
 */
function defaultBucket(header: string | null): Record<string, number | undefined> {
  const bucket = header?.split(',').find((item) => /^\s*"?default"?\s*;/.test(item)) ?? '';
  return Object.fromEntries(bucket.matchAll(/;\s*(\w)=(\d+)/g).map(([, name = '', value]) => [name, Number(value)]));
}

export function retryAfterMs(headers: Headers): number {
  const header = headers.get('retry-after') ?? '';
  const waitMs = /^[\d.]+$/.test(header) ? Number(header) * 1_000 : Date.parse(header) - Date.now();
  return Number.isNaN(waitMs) ? DEFAULT_PAUSE_MS : waitMs;
}
