import { hash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { counted, OpsError } from '#libs/base';
import { callCeilings, type Quota } from './quota.ts';
import { createWaitQueues, MAX_WAITING_REQUESTS } from './wait-queues.ts';
import { BOOK_SCRIPT, PAUSE_SCRIPT, WINDOW_SCRIPT } from './window-script.ts';

/**
 * The longest that a call waits, unless it is part of a bulk scan. No call of either kind waits for a pause longer than
 * this. The call fails instead, and the asker is told when to ask again.
 */
const MAX_WAIT_MS = 30_000;
/** A quota whose window is at most this long only spaces calls out. A quota with a longer window can run out. */
const PACING_MS = 1_000;

/** What one call asks of the limiter. */
export interface QuotaClaim {
  /** The call counts against all of these quotas or, if any of them has no room, against none. */
  quotas: Quota[];
  /** The person whose share of the quotas the call uses. */
  person: string;
  /** Whether the call is one of many in a scan. Such calls leave room for small questions. */
  bulk: boolean;
  /** How many windows a bulk call may wait for room. Defaults to one. */
  patience?: number;
}

/** Calls that are set aside for work which should not stop half way. */
export interface Booking {
  /**
   * How long until all the booked calls can be made without a break. It is zero if that wait would be a whole window or
   * more, and the work then starts at once.
   */
  startInMs: number;
  /** How long until the last booked call can be made. */
  endInMs: number;
  cancel(): Promise<unknown>;
}

interface Limiter {
  /**
   * Resolves when the call may be made, which takes one round trip to Redis if there is room. Throws `rate_limited`
   * rather than wait too long. `signal` must be the signal of the whole request.
   */
  acquire(claim: QuotaClaim, signal: AbortSignal, onWait?: (waitMs: number) => void): Promise<void>;
  /** Milliseconds until the last of `calls` could go, if nobody else called meanwhile. */
  estimate(claim: QuotaClaim, calls: number): Promise<number>;
  /**
   * Books the person's next `calls` ahead of everyone else's, and replaces the person's earlier booking. Only calls
   * that use the quota's reserve (see `Quota`), and bookings that end sooner, still come first.
   */
  book(quota: Quota, person: string, calls: number, forMs: number): Promise<Booking>;
  /** Holds back calls on every replica, for when the API has asked opsgate to wait. */
  pause(quota: Quota, whom: 'all' | 'bulk', pauseMs: number): Promise<void>;
}

const Availability = z.tuple([z.number(), z.number(), z.number()]).transform(([waitMs, pausedMs, fullWindowMs]) => ({
  waitMs,
  pausedMs,
  isLongWait: fullWindowMs > PACING_MS || waitMs > MAX_WAIT_MS,
}));
type Availability = z.infer<typeof Availability>;

/** Hashes a credential or a person's name, so that neither is stored in Redis. */
const digest = (text: string): string => hash('sha256', text).slice(0, 32);

/** Limiters with the same credential share their quotas, whichever process they are in. */
export function createLimiter(redis: Redis, credential: string): Limiter {
  const prefix = `limiter:${digest(credential)}`;
  const key = (quota: Quota, part: string): string => `${prefix}:${quota.name}:${part}`;
  const waiting = createWaitQueues();

  async function ask({ quotas, person, bulk }: QuotaClaim, calls: number, id = ''): Promise<Availability> {
    const parts = ['log', `log:${digest(person)}`, 'all', bulk ? 'bulk' : 'all', 'booked'];
    const keys = quotas.flatMap((quota) => parts.map((part) => key(quota, part)));
    const limits = quotas.flatMap((quota) => {
      const { anyone, modest, own } = callCeilings(quota, bulk);
      return [quota.windowMs, anyone, modest, own];
    });
    return Availability.parse(
      await redis.eval(WINDOW_SCRIPT, keys.length, ...keys, calls, id, digest(person), ...limits),
    );
  }

  /**
   * Waits in a queue until `take` succeeds. Each person has separate queues for short and for long waits. Returns early
   * when a short wait turns out to be long, so that the call moves to the other queue.
   */
  async function waitOut(
    first: Availability,
    claim: QuotaClaim,
    signal: AbortSignal,
    take: () => Promise<Availability>,
  ): Promise<Availability> {
    const { person, bulk, quotas } = claim;
    using slot = first.isLongWait ? waiting.slot(person, signal) : undefined;
    if (first.isLongWait && !slot) throw tooManyWaiting(first.waitMs);

    const queue = JSON.stringify([person, bulk, first.isLongWait, quotas.map(({ name }) => name)]);
    const due = performance.now() + first.waitMs;
    return await waiting.inQueue(queue, signal, async () => {
      for (let waitMs = due - performance.now(); ;) {
        if (waitMs > 0) await sleep(waitMs, undefined, { signal });
        const availability = await take();
        if (availability.waitMs === 0 || (availability.isLongWait && !slot)) return availability;
        waitMs = availability.waitMs;
      }
    });
  }

  return {
    async acquire(claim, signal, onWait) {
      signal.throwIfAborted();
      const id = randomUUID();
      const longestWindowMs = Math.max(...claim.quotas.map(({ windowMs }) => windowMs));
      const deadline = performance.now() + MAX_WAIT_MS + (claim.bulk ? longestWindowMs * (claim.patience ?? 1) : 0);

      async function take(): Promise<Availability> {
        const availability = await ask(claim, 1, id);
        const { waitMs, pausedMs } = availability;
        if (waitMs === 0) return availability;
        if (pausedMs > MAX_WAIT_MS || performance.now() + waitMs > deadline) throw rateLimited(waitMs);
        onWait?.(waitMs);
        return availability;
      }

      let availability = await take();
      while (availability.waitMs > 0) availability = await waitOut(availability, claim, signal, take);
    },

    estimate: async (claim, calls) => (calls > 0 ? (await ask(claim, calls)).waitMs : 0),

    async book(quota, person, calls, forMs) {
      const set = (count: number): Promise<unknown> =>
        redis.eval(BOOK_SCRIPT, 1, key(quota, 'booked'), digest(person), count, Math.ceil(forMs));
      const [, { waitMs }] = await Promise.all([set(calls), ask({ quotas: [quota], person, bulk: false }, calls)]);
      return { startInMs: waitMs < quota.windowMs ? waitMs : 0, endInMs: waitMs, cancel: () => set(0) };
    },

    async pause(quota, whom, pauseMs) {
      if (pauseMs > 0) await redis.eval(PAUSE_SCRIPT, 1, key(quota, whom), Math.ceil(pauseMs));
    },
  };
}

function rateLimited(waitMs: number): OpsError {
  const minutes = Math.ceil(waitMs / 60_000);
  return new OpsError(
    {
      en: `The API rate limit leaves no room for more of your calls. Ask again in about ${counted(minutes, 'minute')}.`,
      ko: `지금 쓸 수 있는 API 호출 한도를 모두 사용했습니다. 약 ${minutes}분 뒤에 다시 요청해 주세요.`,
    },
    { code: 'rate_limited', retryAfterMs: waitMs },
  );
}

function tooManyWaiting(waitMs: number): OpsError {
  return new OpsError(
    {
      en: `${MAX_WAITING_REQUESTS} of your requests are already waiting for the API rate limit. Ask again when they are done.`,
      ko: `이미 요청 ${MAX_WAITING_REQUESTS}건이 API 호출 한도 때문에 대기 중입니다. 그 요청이 끝난 뒤 다시 요청해 주세요.`,
    },
    { code: 'rate_limited', retryAfterMs: waitMs },
  );
}
