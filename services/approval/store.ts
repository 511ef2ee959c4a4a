import { hash } from 'node:crypto';
import type { Redis } from 'ioredis';
import type { z } from 'zod';
import { OpsError, type Sealer } from '#libs/base';
import { FROZEN_KEY, UNDO_SECONDS } from '#libs/changes';
import type { StepId } from '#libs/messages';
import { openTimers, type Timers } from '#libs/runtime';
import { Attempt, Plan, planIdOf, Verdict, type Dossier, type Intent, type Outcome } from './plan.ts';

/** The timers of the plans whose end has not been reported. */
const OPEN = 'plans:open';

const CREATE = `
local plan, open, persons = KEYS[1], KEYS[2], KEYS[3]
local id, now, deadline, limit, keep = unpack(ARGV)
if redis.call('EXISTS', plan) == 1 then return 1 end
redis.call('ZREMRANGEBYSCORE', persons, 0, now)
if redis.call('ZCARD', persons) >= tonumber(limit) then return 0 end
redis.call('HSET', plan, unpack(ARGV, 6))
redis.call('PEXPIREAT', plan, deadline + keep * 1000)
redis.call('ZADD', open, deadline, id)
redis.call('ZADD', persons, deadline, id)
redis.call('EXPIRE', persons, keep)
return 1`;

const BEGIN = `
local plan, frozen, targets = KEYS[1], KEYS[2], { unpack(KEYS, 3) }
local id, index, sentAt, sealed, holder = unpack(ARGV)
if redis.call('HGET', plan, 'state:' .. index) then return 'taken' end
if redis.call('EXISTS', frozen) == 1 then return 'frozen' end
for _, target in ipairs(targets) do
  if redis.call('HGET', target, 'holder') ~= holder then return 'overtaken' end
end
for _, target in ipairs(targets) do redis.call('HSET', target, 'sent', id .. ':' .. index) end
redis.call('HSET', plan, 'state:' .. index, 'sending', 'attempt:' .. index, sealed, 'intent:' .. index, sentAt)
return 'stored'`;

const ADVANCE = `
local plan = KEYS[1]
local index, from, sentAt, to, sealed = unpack(ARGV)
if (redis.call('HGET', plan, 'state:' .. index) or '') ~= from then return 0 end
if sentAt ~= '' and (redis.call('HGET', plan, 'intent:' .. index) or sentAt) ~= sentAt then return 0 end
if to == '' then redis.call('HDEL', plan, 'state:' .. index, 'attempt:' .. index)
else redis.call('HSET', plan, 'state:' .. index, to, 'attempt:' .. index, sealed) end
return 1`;

/** `taken`: another replica has the step. `overtaken`: another plan has had a target since the check. */
type Licence = 'stored' | 'taken' | 'frozen' | 'overtaken';

/** Plans in Redis, encrypted with a key that only this service has: one that was altered does not open. */
export interface Store {
  /**
   * Keeps the plan that is already stored under its id, if any. False when its requester has too many open.
   * With `inPlace` answers for all its steps, it is stored as settled.
   */
  create(plan: Plan, limit: number, inPlace?: { response: unknown }[]): Promise<boolean>;
  read(id: string): Promise<Dossier | undefined>;
  /** A request's plans, from its first round up to `rounds`. */
  roundsOf(requestId: string, rounds?: number): Promise<Dossier[]>;
  /** False when the plan was decided already. */
  decide(id: string, verdict: Verdict): Promise<boolean>;
  /** Storing a step's intent is the one licence to send it. `lease` must have been held since the step's check. */
  begin(id: string, index: number, intent: Intent, lease: { keys: string[]; holder?: string }): Promise<Licence>;
  /** False unless the step is in the state `from`, and by the intent of `sentAt` where that is given. */
  advance(id: string, index: number, from: 'sending' | '', outcome: Outcome, sentAt?: number): Promise<boolean>;
  /** For a send that the source turned away untouched: the step may begin again. False when it has an outcome. */
  withdraw(id: string, index: number, intent: Intent): Promise<boolean>;
  isSending(step: StepId): Promise<boolean>;
  attempt(id: string, index: number): Promise<Attempt | undefined>;
  countDenial(id: string): Promise<number>;

  /** Whether the plan `by` now holds the sole right to take that step back, or to try it again. */
  claim(original: StepId, by: string): Promise<boolean>;
  release(original: StepId, by: string): Promise<void>;
  /** The id of the plan that holds it. */
  claimant(original: StepId): Promise<string | undefined>;

  /** Notes that the request `by` plans the rest of an earlier one again. */
  addResumption(requestId: string, by: string): Promise<unknown>;
  resumptionsOf(requestId: string): Promise<string[]>;

  /** `create` sets a plan's timer to its deadline, and `close` cancels it. */
  timers: Timers;
  /** Call once a plan's end is on the bus. */
  close(id: string, person?: string): Promise<unknown>;
}

const keyOf = (id: string): string => `plan:${id}`;
const resumedOf = (requestId: string): string => `plans:resumed:${requestId}`;
const openOf = (person: string): string => `${OPEN}:${hash('sha256', person)}`;

export function createStore(redis: Redis, sealer: Sealer, now: () => number = Date.now): Store {
  const timers = openTimers(redis, OPEN);
  const seal = (id: string, field: string, value: unknown): Buffer => sealer.seal(value, `${id}:${field}`);

  function open<Value>(
    id: string,
    field: string,
    schema: z.ZodType<Value>,
    sealed: Buffer | null | undefined,
  ): Value | undefined {
    try {
      return sealed ? schema.parse(sealer.open(sealed, `${id}:${field}`)) : undefined;
    } catch (cause) {
      throw new OpsError(`The stored plan ${id} was altered.`, { code: 'plan_altered', cause });
    }
  }

  const store: Store = {
    async create(plan, limit, inPlace) {
      const { id, person, expiresAt } = plan.card;
      const settled = inPlace && {
        verdict: { kind: 'needless', at: new Date(now()).toISOString() } satisfies Verdict,
        ...Object.fromEntries(inPlace.map((answer, index) => [`attempt:${index}`, { state: 'in_place', ...answer }])),
      };
      const fields = Object.entries({ plan, ...settled }).flatMap(([field, value]) => [field, seal(id, field, value)]);
      const values = [id, now(), Date.parse(expiresAt), limit, UNDO_SECONDS, ...fields];
      return (await redis.eval(CREATE, 3, keyOf(id), timers.key, openOf(person), ...values)) === 1;
    },
    async read(id) {
      const fields = await redis.hgetallBuffer(keyOf(id));
      const plan = open(id, 'plan', Plan, fields.plan);
      if (!plan) return undefined;
      const attempts = plan.steps.map((_, index) => open(id, `attempt:${index}`, Attempt, fields[`attempt:${index}`]));
      return { ...plan, attempts, verdict: open(id, 'verdict', Verdict, fields.verdict) };
    },
    async roundsOf(requestId, rounds = Infinity) {
      const found: Dossier[] = [];
      while (found.length < rounds) {
        const dossier = await store.read(planIdOf(requestId, found.length + 1));
        if (!dossier) break;
        found.push(dossier);
      }
      return found;
    },
    decide: async (id, verdict) => (await redis.hsetnx(keyOf(id), 'verdict', seal(id, 'verdict', verdict))) === 1,
    async begin(id, index, intent, { keys, holder = '' }) {
      const values = [id, index, intent.sentAt, seal(id, `attempt:${index}`, intent), holder];
      return (await redis.eval(BEGIN, 2 + keys.length, keyOf(id), FROZEN_KEY, ...keys, ...values)) as Licence;
    },
    async advance(id, index, from, outcome, sentAt) {
      const values = [index, from, sentAt ?? '', outcome.state, seal(id, `attempt:${index}`, outcome)];
      return (await redis.eval(ADVANCE, 1, keyOf(id), ...values)) === 1;
    },
    withdraw: async (id, index, { sentAt }) =>
      (await redis.eval(ADVANCE, 1, keyOf(id), index, 'sending', sentAt, '')) === 1,
    isSending: async ({ planId, index }) => (await redis.hget(keyOf(planId), `state:${index}`)) === 'sending',
    attempt: async (id, index) =>
      open(id, `attempt:${index}`, Attempt, await redis.hgetBuffer(keyOf(id), `attempt:${index}`)),
    countDenial: (id) => redis.hincrby(keyOf(id), 'denials', 1),

    async claim({ planId, index }, by) {
      const holder = await redis.set(`claim:${planId}:${index}`, by, 'EX', 2 * UNDO_SECONDS, 'NX', 'GET');
      return holder === null || holder === by;
    },
    async release({ planId, index }, by) {
      const claim = `claim:${planId}:${index}`;
      if ((await redis.get(claim)) === by) await redis.del(claim);
    },
    claimant: async ({ planId, index }) => (await redis.get(`claim:${planId}:${index}`)) ?? undefined,

    addResumption: (requestId, by) =>
      Promise.all([redis.zadd(resumedOf(requestId), now(), by), redis.expire(resumedOf(requestId), 2 * UNDO_SECONDS)]),
    resumptionsOf: (requestId) => redis.zrangebyscore(resumedOf(requestId), 0, '+inf'),

    timers,
    close: (id, person = '') => Promise.all([timers.cancel(id), redis.zrem(openOf(person), id)]),
  };
  return store;
}
