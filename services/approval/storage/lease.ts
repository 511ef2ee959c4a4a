// A lease keeps two plans from changing the same thing at once. Otherwise one plan's write could make the other plan's
// check of the source out of date.
import { hash, randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { APPLY_WITHIN_MS } from '#libs/changes';
import type { PlanStore } from './store.ts';

/** How long a target's record is kept. After this, every plan that has used it is too old to send anything. */
const KEEP_MS = 2 * APPLY_WITHIN_MS;

/**
 * Starts both scripts below. Each target is a Redis hash: `holder` has the lease, `until` is when the lease ends, and
 * `sent` is the last step that was sent to the target.
 */
const PRELUDE = `
local time = redis.call('TIME')
local now, holder, ms = time[1] * 1000 + math.floor(time[2] / 1000), ARGV[1], ARGV[2]`;

const TAKE = `${PRELUDE}
local sent = {}
for _, target in ipairs(KEYS) do
  if tonumber(redis.call('HGET', target, 'until') or 0) > now then return nil end
  sent[#sent + 1] = redis.call('HGET', target, 'sent') or nil
end
for _, target in ipairs(KEYS) do
  redis.call('HSET', target, 'holder', holder, 'until', now + ms)
  redis.call('PEXPIRE', target, ${KEEP_MS})
end
return sent`;

const SET_END = `${PRELUDE}
for _, target in ipairs(KEYS) do
  if redis.call('HGET', target, 'holder') == holder then redis.call('HSET', target, 'until', now + ms) end
end`;

/**
 * The sole right to check and write all the targets of one plan. It runs out when its replica dies or stalls, so
 * `PlanStore.begin` checks it again in the same script that stores an intent.
 */
export interface Lease {
  keys: string[];
  /** The lease's token. It is set while this replica believes that it has the lease. */
  readonly holder: string | undefined;
  /**
   * Takes all targets or none. Returns false while another plan holds any of the targets, or awaits the outcome of a
   * write to any of them.
   */
  take(): Promise<boolean>;
  release(): Promise<void>;
}

export function openLease(
  redis: Redis,
  store: Pick<PlanStore, 'isSending'>,
  planId: string,
  targets: string[],
  leaseMs: number,
): Lease {
  const keys = [...new Set(targets)].map((target) => `plans:target:${hash('sha256', target)}`);
  let holder: string | undefined;
  let renewal: NodeJS.Timeout | undefined;

  /** Makes the lease end in `ms` milliseconds. A failure is ignored, because the lease then runs out by itself. */
  const endIn = (ms: number, token: string): Promise<unknown> =>
    redis.eval(SET_END, keys.length, ...keys, token, ms).catch(() => undefined);

  async function isUnsettled(sent: string): Promise<boolean> {
    const [id = '', index] = sent.split(':');
    return id !== planId && (await store.isSending({ planId: id, index: Number(index) }));
  }

  async function release(): Promise<void> {
    const token = holder;
    holder = undefined;
    clearInterval(renewal);
    if (token) await endIn(0, token);
  }

  return {
    keys,
    get holder() {
      return holder;
    },
    async take() {
      const token = randomUUID();
      const sent = (await redis.eval(TAKE, keys.length, ...keys, token, leaseMs)) as string[] | null;
      if (!sent) return false;
      holder = token;
      renewal = setInterval(() => void endIn(leaseMs, token), leaseMs / 4).unref();
      const isClear = !(await Promise.all([...new Set(sent)].map(isUnsettled))).includes(true);
      if (!isClear) await release();
      return isClear;
    },
    release,
  };
}
