import { createHash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { aborted } from 'node:util';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { OpsError } from '#libs/errors';
import { counted } from '#libs/language';
import { PAUSE_SCRIPT, WINDOW_SCRIPT } from './window-script.ts';

/** Nobody should watch a small question hang, or wait out a lock-out: they are told when to ask again. */
const MAX_WAIT_MS = 30_000;

/** No span of `windowMs` holds more than `limit` calls. Bulk calls stop at `bulkLimit`, so others go ahead of them. */
export interface Quota {
  name: string;
  limit: number;
  bulkLimit: number;
  windowMs: number;
}

export interface Claim {
  /** The call counts against all of these, or against none. */
  quotas: Quota[];
  bulk: boolean;
}

export interface Limiter {
  /** Resolves when the call may go: one round trip if there is room. Throws `rate_limited` rather than wait too long. */
  acquire(claim: Claim, signal: AbortSignal, onWait?: (waitMs: number) => void): Promise<void>;
  /** Milliseconds until the last of `calls` could go, if nobody else called meanwhile. */
  estimate(claim: Claim, calls: number): Promise<number>;
  /** Holds back calls on every replica, because the other side asked for it. */
  pause(quota: Quota, whom: 'all' | 'bulk', pauseMs: number): Promise<void>;
}

const Room = z.tuple([z.number(), z.number()]).transform(([waitMs, pausedMs]) => ({ waitMs, pausedMs }));
type Room = z.infer<typeof Room>;

/** Limiters with the same credential share their quotas, whichever process they are in. */
export function createLimiter(redis: Redis, credential: string): Limiter {
  const prefix = `limiter:${createHash('sha256').update(credential).digest('hex').slice(0, 32)}`;
  const key = (quota: Quota, part: 'log' | 'all' | 'bulk'): string => `${prefix}:${quota.name}:${part}`;
  const lines = new Map<string, Promise<unknown>>();

  async function ask({ quotas, bulk }: Claim, calls: number, id = ''): Promise<Room> {
    const keys = quotas.flatMap((quota) => [key(quota, 'log'), key(quota, 'all'), key(quota, bulk ? 'bulk' : 'all')]);
    const limits = quotas.flatMap((quota) => [bulk ? quota.bulkLimit : quota.limit, quota.windowMs]);
    return Room.parse(await redis.eval(WINDOW_SCRIPT, keys.length, ...keys, calls, id, ...limits));
  }

  /** Only the first in a line asks Redis again; otherwise each freed place would wake every waiting call. */
  async function inLine(claim: Claim, signal: AbortSignal, wait: () => Promise<void>): Promise<void> {
    const line = [claim.bulk, ...claim.quotas.map(({ name }) => name)].join();
    const ahead = lines.get(line) ?? Promise.resolve();
    const turn = Promise.withResolvers<void>();
    lines.set(
      line,
      ahead.then(() => turn.promise),
    );
    try {
      await Promise.race([ahead, aborted(signal, turn)]);
      signal.throwIfAborted();
      await wait();
    } finally {
      turn.resolve();
    }
  }

  return {
    async acquire(claim, signal, onWait) {
      signal.throwIfAborted();
      const id = randomUUID();
      const longestWindowMs = Math.max(...claim.quotas.map(({ windowMs }) => windowMs));
      const deadline = performance.now() + MAX_WAIT_MS + (claim.bulk ? longestWindowMs : 0);

      async function take(): Promise<number> {
        const { waitMs, pausedMs } = await ask(claim, 1, id);
        if (waitMs === 0) return 0;
        if (pausedMs > MAX_WAIT_MS || performance.now() + waitMs > deadline) throw rateLimited(waitMs);
        onWait?.(waitMs);
        return waitMs;
      }

      const firstWaitMs = await take();
      if (firstWaitMs === 0) return;
      const due = performance.now() + firstWaitMs;
      await inLine(claim, signal, async () => {
        let waitMs = due - performance.now();
        do {
          if (waitMs > 0) await sleep(waitMs, undefined, { signal });
          waitMs = await take();
        } while (waitMs > 0);
      });
    },

    estimate: async (claim, calls) => (calls > 0 ? (await ask(claim, calls)).waitMs : 0),

    async pause(quota, whom, pauseMs) {
      if (pauseMs > 0) await redis.eval(PAUSE_SCRIPT, 1, key(quota, whom), Math.ceil(pauseMs));
    },
  };
}

function rateLimited(waitMs: number): OpsError {
  const minutes = Math.ceil(waitMs / 60_000);
  return new OpsError(
    {
      en: `The API rate limit is used up. Ask again in about ${counted(minutes, 'minute')}.`,
      ko: `API 호출 한도를 모두 사용했습니다. 약 ${minutes}분 뒤에 다시 요청해 주세요.`,
    },
    { code: 'rate_limited', retryAfterMs: waitMs },
  );
}
