// The writes that opsgate has sent lately, for the timeline. The approval service adds to it, and the query service,
// which may not open plans, reads it. The audit log remains the lasting record.
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { Phrase, type Sealer, type Window } from '#libs/base';
import type { OwnWrite } from '#libs/sources/kit';

const HISTORY_DAYS = 30;
export const MAX_WRITES = 2_000;
/** A longer `before` or `after` is not kept. */
const MAX_STATE_CHARS = 2_000;
const HISTORY_MS = HISTORY_DAYS * 86_400_000;
const KEY = 'writes';

const Stored = z.object({
  version: z.literal(1),
  at: z.iso.datetime(),
  source: z.string(),
  action: z.string(),
  effect: z.enum(['create', 'update', 'delete']),
  path: z.string().optional(),
  title: Phrase,
  zone: z.string().optional(),
  before: z.unknown(),
  after: z.unknown(),
  confirmed: z.boolean(),
  asker: z.string(),
  request: z.object({ id: z.string(), approver: z.string(), undoOf: z.string().optional() }),
  timed: z
    .object({
      stage: z.enum(['applied', 'extended', 'lifted', 'undone']),
      title: Phrase,
      endsAt: z.iso.datetime().optional(),
      isRenewal: z.literal(true).optional(),
    })
    .optional(),
});

export interface WriteHistory {
  add(write: Omit<z.infer<typeof Stored>, 'version'>): Promise<void>;
  /** Newest first. `isCut` is set if the history is full and the window begins before its oldest write. */
  read(window: Window): Promise<{ writes: OwnWrite[]; isCut: boolean }>;
}

export function openWriteHistory(redis: Redis, sealer: Sealer): WriteHistory {
  const ifShort = (state: unknown): unknown => (JSON.stringify(state ?? null).length > MAX_STATE_CHARS ? {} : state);

  /** A write that was sealed under a secret since dropped, or by a later release, is passed over. */
  function open(sealed: Buffer): OwnWrite[] {
    try {
      return [Stored.parse(sealer.open(sealed, KEY))];
    } catch {
      return [];
    }
  }

  return {
    async add(write) {
      const at = Date.parse(write.at);
      const stored = { ...write, version: 1, before: ifShort(write.before), after: ifShort(write.after) };
      await Promise.all([
        redis.zadd(KEY, at, sealer.seal(stored, KEY)),
        redis.zremrangebyscore(KEY, '-inf', at - HISTORY_MS),
        redis.zremrangebyrank(KEY, 0, -MAX_WRITES - 1),
        redis.pexpire(KEY, HISTORY_MS),
      ]);
    },
    async read({ from, to }) {
      const [sealed, earlier, size] = await Promise.all([
        redis.zrangebyscoreBuffer(KEY, Date.parse(from), `(${Date.parse(to)}`),
        redis.zrangebyscoreBuffer(KEY, '-inf', Date.parse(from), 'LIMIT', 0, 1),
        redis.zcard(KEY),
      ]);
      return { writes: sealed.flatMap(open).toReversed(), isCut: size >= MAX_WRITES && earlier.length === 0 };
    },
  };
}
