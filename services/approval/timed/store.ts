// Keeps timed changes in Redis. One script saves a record together with its timer and its line in the active list, so
// the three cannot disagree. The same script runs inside the one that stores a step's intent.
import type { Redis } from 'ioredis';
import { OpsError, type Sealer } from '#libs/base';
import { ACTIVE_KEY, sealActiveChange, UNDO_SECONDS } from '#libs/changes';
import { openTimers, type Timers } from '#libs/runtime';
import { planIdFor } from '../plan.ts';
import { planKey, type PlanStore, type Script } from '../storage/store.ts';
import { endOf, isBeingSent, liftAt, TimedChange, toActiveChange, type Term } from './change.ts';
import { NEWS_TIMERS, newsKey } from './news-store.ts';

export const CHANGE_PREFIX = 'timed:change:';
/** A hash from the name of each standing change to its id. */
const NAMES = 'timed:names';
const TIMERS = 'timed:timers';
/** A record and its plans are kept this long after its end. The extra day outlasts any card of those plans. */
const KEEP_MS = (UNDO_SECONDS + 86_400) * 1_000;

/** Returns 0, and saves nothing, unless the record is still `expected`. A new record expects nothing. */
const SAVE = `
local record, names, timers, active, newsTimers = unpack(KEYS, 1, 5)
local id, name, expected, sealed, listed, dueAt, keepUntil, now = unpack(ARGV, 1, 8)
if expected ~= '' and redis.call('GET', record) ~= expected then return 0 end
local named = redis.call('HGET', names, name)
redis.call('SET', record, sealed)
if dueAt == '' then
  redis.call('PEXPIREAT', record, keepUntil)
  redis.call('ZREM', timers, id)
  redis.call('HDEL', active, id)
  if named == id then redis.call('HDEL', names, name) end
else
  redis.call('ZADD', timers, dueAt, id)
  redis.call('HSET', active, id, listed)
  if expected == '' or not named then redis.call('HSET', names, name, id) end
  if expected == '' and named then redis.call('ZADD', timers, 'XX', now, named) end
end
local plans = #ARGV - 8
for index = 1, plans do
  redis.call('HSET', KEYS[5 + index], 'change:' .. id, 1)
  redis.call('HINCRBY', KEYS[5 + index], 'saves', 1)
  redis.call('ZADD', newsTimers, now, ARGV[8 + index])
  redis.call('PEXPIREAT', KEYS[5 + index], keepUntil, 'NX')
end
for index = 6, #KEYS do redis.call('PEXPIREAT', KEYS[index], keepUntil, 'GT') end
return 1`;

const REMOVE = `
local record, names, timers, active = unpack(KEYS)
local id, name, expected = unpack(ARGV)
if (redis.call('GET', record) or '') ~= expected then return 0 end
redis.call('DEL', record)
redis.call('ZREM', timers, id)
redis.call('HDEL', active, id)
if redis.call('HGET', names, name) == id then redis.call('HDEL', names, name) end
return 1`;

/** A change as it was read. It can be saved only as long as nobody else has saved it. */
export interface ReadChange {
  change: TimedChange;
  sealed: Buffer;
}

/** Reading a record that was altered, or sealed under a secret since dropped, throws `timed_unreadable`. */
export interface TimedStore {
  /** Reads a change, with the outcomes that its steps have reached. Undefined if none of them can have been applied. */
  read(id: string): Promise<ReadChange | undefined>;
  /** The id of the latest change of this name, until that change ends. */
  idNamed(name: string): Promise<string | undefined>;
  /** Reads that change. One that cannot be read counts as absent, so that it never keeps a new one from starting. */
  readNamed(name: string): Promise<ReadChange | undefined>;
  /** Saves a change in place of the one that was read. Returns false if someone else has saved it since. */
  save(change: TimedChange, read: ReadChange): Promise<boolean>;
  /** The script that saves a change, for `PlanStore.begin`. Without `read` it is a new change, and takes its name. */
  saving(change: TimedChange, read?: ReadChange): Script;
  /** Clears what is left of a change that `read` does not find. */
  forget(id: string): Promise<unknown>;
  /** Lets a record that cannot be read expire. Its timer then clears the rest. */
  expire(id: string): Promise<unknown>;
  /** A change has a timer until it ends. It is due when there is something to do, such as lifting it. */
  timers: Timers;
}

interface StoreOptions {
  redis: Redis;
  plans: Pick<PlanStore, 'attempt' | 'has'>;
  sealers: Record<'plans' | 'active', Sealer>;
  now: () => number;
}

export function createTimedStore({ redis, plans, sealers, now }: StoreOptions): TimedStore {
  const recordKey = (id: string): string => CHANGE_PREFIX + id;
  const run = async ({ lua, keys, values }: Script): Promise<boolean> =>
    (await redis.eval(lua, keys.length, ...keys, ...values)) === 1;

  function open(id: string, sealed: Buffer): TimedChange {
    try {
      return TimedChange.parse(sealers.plans.open(sealed, recordKey(id)));
    } catch (cause) {
      throw new OpsError(`The timed change ${id} cannot be read.`, { code: 'timed_unreadable', cause });
    }
  }

  /** Returns the term with its step's outcome, or nothing if the step was certainly not applied. */
  async function withOutcome(term: Term): Promise<Term[]> {
    if (term.outcome) return [term];
    const attempt = await plans.attempt(term.id.planId, term.id.index);
    if (attempt?.state === 'sending') return [term];
    if (attempt?.state === 'applied') return [{ ...term, outcome: 'applied', proof: attempt.proof }];
    // A step with no attempt was turned away by a rate limit, unless its whole plan has expired.
    const isUnknown = attempt ? attempt.state === 'unknown' : !(await plans.has(term.id.planId));
    return isUnknown ? [{ ...term, outcome: 'unknown' }] : [];
  }

  async function withOutcomes(change: TimedChange): Promise<TimedChange | undefined> {
    const [first, ...later] = (await Promise.all(change.terms.map(withOutcome))).flat();
    return first && { ...change, terms: [first, ...later] };
  }

  function saving(change: TimedChange, read?: ReadChange): Script {
    const { id, name, terms, end } = change;
    const planIds = [...new Set(terms.map((term) => term.id.planId))];
    // An undo reads a request's plans from its first round on, so the earlier rounds are kept too.
    const rounds = terms.flatMap(({ request, round }) =>
      Array.from({ length: round }, (_, before) => planKey(planIdFor(request.id, before + 1))),
    );
    const dueAt = isBeingSent(change) ? now() : liftAt(change);
    return {
      lua: SAVE,
      keys: [recordKey(id), NAMES, TIMERS, ACTIVE_KEY, NEWS_TIMERS, ...planIds.map(newsKey), ...new Set(rounds)],
      values: [
        id,
        name,
        read?.sealed ?? '',
        sealers.plans.seal(change, recordKey(id)),
        end ? '' : sealActiveChange(sealers.active, id, toActiveChange(change)),
        end ? '' : dueAt,
        Math.ceil(Math.max(endOf(change), now()) + KEEP_MS),
        now(),
        ...planIds,
      ],
    };
  }

  const store: TimedStore = {
    async read(id) {
      const sealed = await redis.getBuffer(recordKey(id));
      const change = sealed && (await withOutcomes(open(id, sealed)));
      return sealed && change ? { change, sealed } : undefined;
    },
    idNamed: async (name) => (await redis.hget(NAMES, name)) ?? undefined,
    async readNamed(name) {
      const id = await store.idNamed(name);
      return id === undefined ? undefined : store.read(id).catch(passOverUnreadable);
    },
    save: (change, read) => run(saving(change, read)),
    saving,
    async forget(id) {
      const sealed = await redis.getBuffer(recordKey(id));
      const change = sealed && open(id, sealed);
      // Its step may have begun again since it was read.
      if (change && (await withOutcomes(change))) return;
      const keys = [recordKey(id), NAMES, TIMERS, ACTIVE_KEY];
      await run({ lua: REMOVE, keys, values: [id, change?.name ?? '', sealed ?? ''] });
    },
    expire: (id) => redis.pexpire(recordKey(id), KEEP_MS, 'NX'),
    timers: openTimers(redis, TIMERS),
  };
  return store;
}

export function passOverUnreadable(error: unknown): undefined {
  if (error instanceof OpsError && error.code === 'timed_unreadable') return undefined;
  throw error;
}

/**
 * Makes every change due, so that the next start puts each back in the active list and lifts the overdue ones. A backup
 * reads its keys one after another, so it may hold a record without its timer or its line, or the other way round.
 */
export async function reviveTimedChanges(redis: Redis, ids: AsyncIterable<string[]>): Promise<void> {
  const revive = async (batch: string[]): Promise<unknown> =>
    batch.length > 0 && redis.zadd(TIMERS, ...batch.flatMap((id) => [0, id]));
  await revive(await redis.hkeys(ACTIVE_KEY));
  for await (const batch of ids) await revive(batch);
}
