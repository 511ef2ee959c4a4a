import { hash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { counted, OpsError } from '#libs/base';
import { ceilingsOf, type Quota } from './quota.ts';
import { openWaitingRoom, SEATS_PER_PERSON } from './waiting-room.ts';
import { BOOK_SCRIPT, PAUSE_SCRIPT, WINDOW_SCRIPT } from './window-script.ts';

/** Nobody should watch a small question hang, or wait out a lock-out: they are told when to ask again. */
const MAX_WAIT_MS = 30_000;
/** A quota with a window this short only paces calls. One with a longer window runs out. */
const PACING_MS = 1_000;

export interface Claim {
  /** The call counts against all of these, or against none. */
  quotas: Quota[];
  /** Whose share it is taken from. */
  person: string;
  bulk: boolean;
}

/** Calls that are set aside for work which should not stop half way. */
export interface Booking {
  /** Until they can all go in one stretch. Zero when they cannot be waited for, being a whole window away or more. */
  startInMs: number;
  /** Until the last of them can go. */
  endInMs: number;
  cancel(): Promise<unknown>;
}

export interface Limiter {
  /**
   * Resolves when the call may go: one round trip if there is room. Throws `rate_limited` rather than wait too long.
   * `signal` is that of the whole request.
   */
  acquire(claim: Claim, signal: AbortSignal, onWait?: (waitMs: number) => void): Promise<void>;
  /** Milliseconds until the last of `calls` could go, if nobody else called meanwhile. */
  estimate(claim: Claim, calls: number): Promise<number>;
  /**
   * Puts the person's next `calls` ahead of everyone else's, and replaces what they had booked. Only the reserve,
   * and bookings that end sooner, still come first.
   */
  book(quota: Quota, person: string, calls: number, forMs: number): Promise<Booking>;
  /** Holds back calls on every replica, because the other side asked for it. */
  pause(quota: Quota, whom: 'all' | 'bulk', pauseMs: number): Promise<void>;
}

const Room = z.tuple([z.number(), z.number(), z.number()]).transform(([waitMs, pausedMs, fullWindowMs]) => ({
  waitMs,
  pausedMs,
  isScarce: fullWindowMs > PACING_MS || waitMs > MAX_WAIT_MS,
}));
type Room = z.infer<typeof Room>;

/** Neither a credential nor a person's name is stored. */
const digest = (text: string): string => hash('sha256', text).slice(0, 32);

/** Limiters with the same credential share their quotas, whichever process they are in. */
export function createLimiter(redis: Redis, credential: string): Limiter {
  const prefix = `limiter:${digest(credential)}`;
  const key = (quota: Quota, part: string): string => `${prefix}:${quota.name}:${part}`;
  const waiting = openWaitingRoom();

  async function ask({ quotas, person, bulk }: Claim, calls: number, id = ''): Promise<Room> {
    const parts = ['log', `log:${digest(person)}`, 'all', bulk ? 'bulk' : 'all', 'booked'];
    const keys = quotas.flatMap((quota) => parts.map((part) => key(quota, part)));
    const limits = quotas.flatMap((quota) => {
      const { anyone, modest, own } = ceilingsOf(quota, bulk);
      return [quota.windowMs, anyone, modest, own];
    });
    return Room.parse(await redis.eval(WINDOW_SCRIPT, keys.length, ...keys, calls, id, digest(person), ...limits));
  }

  /** Each person has lines of their own. A call whose wait turns out to be a long one leaves the quick line. */
  async function waitOut(first: Room, claim: Claim, signal: AbortSignal, take: () => Promise<Room>): Promise<Room> {
    const { person, bulk, quotas } = claim;
    using seat = first.isScarce ? waiting.seat(person, signal) : undefined;
    if (first.isScarce && !seat) throw tooManyWaiting(first.waitMs);

    const line = JSON.stringify([person, bulk, first.isScarce, quotas.map(({ name }) => name)]);
    const due = performance.now() + first.waitMs;
    return await waiting.inLine(line, signal, async () => {
      for (let waitMs = due - performance.now(); ;) {
        if (waitMs > 0) await sleep(waitMs, undefined, { signal });
        const room = await take();
        if (room.waitMs === 0 || (room.isScarce && !seat)) return room;
        waitMs = room.waitMs;
      }
    });
  }

  return {
    async acquire(claim, signal, onWait) {
      signal.throwIfAborted();
      const id = randomUUID();
      const longestWindowMs = Math.max(...claim.quotas.map(({ windowMs }) => windowMs));
      const deadline = performance.now() + MAX_WAIT_MS + (claim.bulk ? longestWindowMs : 0);

      async function take(): Promise<Room> {
        const room = await ask(claim, 1, id);
        const { waitMs, pausedMs } = room;
        if (waitMs === 0) return room;
        if (pausedMs > MAX_WAIT_MS || performance.now() + waitMs > deadline) throw rateLimited(waitMs);
        onWait?.(waitMs);
        return room;
      }

      let room = await take();
      while (room.waitMs > 0) room = await waitOut(room, claim, signal, take);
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
      en: `${SEATS_PER_PERSON} of your requests are already waiting for the API rate limit. Ask again when they are done.`,
      ko: `이미 요청 ${SEATS_PER_PERSON}건이 API 호출 한도 때문에 대기 중입니다. 그 요청이 끝난 뒤 다시 요청해 주세요.`,
    },
    { code: 'rate_limited', retryAfterMs: waitMs },
  );
}
