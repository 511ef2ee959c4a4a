// Keeps plans in Redis. Each plan is one hash, and every change of a step's state is one Lua script, so replicas that
// work on the same plan cannot both send a step.
import { hash } from 'node:crypto';
import type { Redis } from 'ioredis';
import type { z } from 'zod';
import { OpsError, type Sealer } from '#libs/base';
import { FROZEN_KEY, UNDO_SECONDS } from '#libs/changes';
import type { StepId } from '#libs/messages';
import { openTimers, type Timers } from '#libs/runtime';
import {
  Attempt,
  Plan,
  planIdFor,
  Resolution,
  Stop,
  type StoredPlan,
  type WriteIntent,
  type StepOutcome,
} from '../plan.ts';

/** The Redis key for the timers of open plans. A plan is open until its end has been reported. */
const OPEN = 'plans:open';

/** Stores a plan and sets its timer. Returns 0 if its requester has too many open plans. */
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

/** Marks a step as `sending`, unless it has a state, the plan is stopped, changes are frozen or the lease is lost. */
const beginScript = (alongside = 'return 1'): string => `
local function alongside(KEYS, ARGV) ${alongside} end
local id, index, sentAt, sealed, holder, heedsFreeze, targetCount = unpack(ARGV, 1, 7)
local plan, frozen, targets = KEYS[1], KEYS[2], { unpack(KEYS, 3, 2 + targetCount) }
if redis.call('HGET', plan, 'state:' .. index) then return 'taken' end
if redis.call('HGET', plan, 'stop') then return 'stopped' end
if heedsFreeze == '1' and redis.call('EXISTS', frozen) == 1 then return 'frozen' end
for _, target in ipairs(targets) do
  if redis.call('HGET', target, 'holder') ~= holder then return 'overtaken' end
end
if alongside({ unpack(KEYS, 3 + targetCount) }, { unpack(ARGV, 8) }) ~= 1 then return 'overtaken' end
for _, target in ipairs(targets) do redis.call('HSET', target, 'sent', id .. ':' .. index) end
redis.call('HSET', plan, 'state:' .. index, 'sending', 'attempt:' .. index, sealed, 'intent:' .. index, sentAt)
return 'stored'`;

/** Compares and sets a step's state. The empty string stands for a step that has not begun. */
const ADVANCE = `
local plan = KEYS[1]
local index, from, sentAt, to, sealed = unpack(ARGV)
if (redis.call('HGET', plan, 'state:' .. index) or '') ~= from then return 0 end
if sentAt ~= '' and (redis.call('HGET', plan, 'intent:' .. index) or sentAt) ~= sentAt then return 0 end
if to == '' then redis.call('HDEL', plan, 'state:' .. index, 'attempt:' .. index)
else redis.call('HSET', plan, 'state:' .. index, to, 'attempt:' .. index, sealed) end
return 1`;

/**
 * `taken` means that another replica began the step, `frozen` that an approver has stopped all changes, and
 * `overtaken` that this plan has lost its lease.
 */
type BeginResult = 'stored' | 'taken' | 'stopped' | 'frozen' | 'overtaken';

/** A Lua script with its keys and values. It returns 1, or else changes nothing. */
export interface Script {
  lua: string;
  keys: string[];
  values: (string | number | Buffer)[];
}

interface BeginOptions {
  /** Runs in the same step as storing the intent. If it declines, nothing is stored and the result is `overtaken`. */
  alongside?: Script | undefined;
  despiteFreeze?: boolean | undefined;
}

/** Stores plans, encrypted with a key that only this service has. Reading an altered plan throws `plan_altered`. */
export interface PlanStore {
  /**
   * Stores a plan. Returns false when the requester already has `limit` open plans. An existing plan with the same id
   * is kept. Pass `inPlace` when no step needs to be sent: the plan is then stored as needing no decision.
   */
  create(plan: Plan, limit: number, inPlace?: { response: unknown }[]): Promise<boolean>;
  read(id: string): Promise<StoredPlan | undefined>;
  has(id: string): Promise<boolean>;
  /** A request's plans, from its first round up to `rounds`. */
  readRounds(requestId: string, rounds?: number): Promise<StoredPlan[]>;
  /** Stores how a plan was decided. Returns false when the plan was decided already. */
  decide(id: string, verdict: Resolution): Promise<boolean>;
  /** Keeps any further step from beginning. Returns false when the plan was stopped already. */
  stop(id: string, stop: Stop): Promise<boolean>;
  readStop(id: string): Promise<Stop | undefined>;
  /**
   * Records that a step's write is about to be sent, so that no replica sends it again, even after a crash. The caller
   * may send the write only if this returns `stored`.
   *
   * `lease` is the plan's lock on the things that it changes, such as a zone. The caller takes it first, and then reads
   * the source to confirm that it still matches the card. If another plan has taken the lock since, that read may be
   * out of date, so nothing is recorded and the result is `overtaken`.
   */
  begin(
    id: string,
    index: number,
    intent: WriteIntent,
    lease: { keys: string[]; holder?: string },
    options?: BeginOptions,
  ): Promise<BeginResult>;
  /** Stores an outcome if the step is still in the state `from`, and its stored intent still has this `sentAt`. */
  advance(id: string, index: number, from: 'sending' | '', outcome: StepOutcome, sentAt?: number): Promise<boolean>;
  /**
   * Removes the intent of a write that a rate limit refused, so that the step can begin again. Returns false if the
   * step already has an outcome.
   */
  withdraw(id: string, index: number, intent: WriteIntent): Promise<boolean>;
  isSending(step: StepId): Promise<boolean>;
  attempt(id: string, index: number): Promise<Attempt | undefined>;
  /** Lets the attempts expire that are stored under an id with no plan, as those of a lifting are. */
  expireAttempts(id: string): Promise<unknown>;
  /** Counts one more refused decision, and returns the total. The total orders the updates of a pending card. */
  countDenial(id: string): Promise<number>;

  /** Gives the plan `by` the sole right to undo or retry an earlier step. False if another plan has that right. */
  claim(original: StepId, by: string): Promise<boolean>;
  release(original: StepId, by: string): Promise<void>;
  /** The id of the plan that has claimed the step. */
  claimant(original: StepId): Promise<string | undefined>;

  /** Records that the request `by` resumes the earlier request `requestId`. */
  addResumption(requestId: string, by: string): Promise<unknown>;
  readResumptions(requestId: string): Promise<string[]>;

  /** `create` sets a plan's timer to its deadline, and `close` cancels it. */
  timers: Timers;
  /** Stops counting a plan as open. Call it only after the final reply is on the bus. */
  close(id: string, person?: string): Promise<unknown>;
}

export const planKey = (id: string): string => `plan:${id}`;
const resumptionsKey = (requestId: string): string => `plans:resumed:${requestId}`;
const claimKey = ({ planId, index }: StepId): string => `claim:${planId}:${index}`;
const openPlansKey = (person: string): string => `${OPEN}:${hash('sha256', person)}`;

export function createPlanStore(redis: Redis, sealer: Sealer, now: () => number = Date.now): PlanStore {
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

  const store: PlanStore = {
    async create(plan, limit, inPlace) {
      const { id, person, expiresAt } = plan.card;
      const settled = inPlace && {
        verdict: { kind: 'needless', at: new Date(now()).toISOString() } satisfies Resolution,
        ...Object.fromEntries(inPlace.map((answer, index) => [`attempt:${index}`, { state: 'in_place', ...answer }])),
      };
      const fields = Object.entries({ plan, ...settled }).flatMap(([field, value]) => [field, seal(id, field, value)]);
      const values = [id, now(), Date.parse(expiresAt), limit, UNDO_SECONDS, ...fields];
      return (await redis.eval(CREATE, 3, planKey(id), timers.key, openPlansKey(person), ...values)) === 1;
    },
    async read(id) {
      const fields = await redis.hgetallBuffer(planKey(id));
      const plan = open(id, 'plan', Plan, fields.plan);
      if (!plan) return undefined;
      const attempts = plan.steps.map((_, index) => open(id, `attempt:${index}`, Attempt, fields[`attempt:${index}`]));
      return {
        ...plan,
        attempts,
        verdict: open(id, 'verdict', Resolution, fields.verdict),
        stop: open(id, 'stop', Stop, fields.stop),
      };
    },
    has: async (id) => (await redis.exists(planKey(id))) === 1,
    async readRounds(requestId, rounds = Infinity) {
      const found: StoredPlan[] = [];
      while (found.length < rounds) {
        const plan = await store.read(planIdFor(requestId, found.length + 1));
        if (!plan) break;
        found.push(plan);
      }
      return found;
    },
    decide: async (id, verdict) => (await redis.hsetnx(planKey(id), 'verdict', seal(id, 'verdict', verdict))) === 1,
    stop: async (id, stop) => (await redis.hsetnx(planKey(id), 'stop', seal(id, 'stop', stop))) === 1,
    readStop: async (id) => open(id, 'stop', Stop, await redis.hgetBuffer(planKey(id), 'stop')),
    async begin(id, index, intent, { keys: targets, holder = '' }, { alongside, despiteFreeze } = {}) {
      const keys = [planKey(id), FROZEN_KEY, ...targets, ...(alongside?.keys ?? [])];
      const sealed = seal(id, `attempt:${index}`, intent);
      const own = [id, index, intent.sentAt, sealed, holder, despiteFreeze ? 0 : 1, targets.length];
      const values = [...own, ...(alongside?.values ?? [])];
      return (await redis.eval(beginScript(alongside?.lua), keys.length, ...keys, ...values)) as BeginResult;
    },
    async advance(id, index, from, outcome, sentAt) {
      const values = [index, from, sentAt ?? '', outcome.state, seal(id, `attempt:${index}`, outcome)];
      return (await redis.eval(ADVANCE, 1, planKey(id), ...values)) === 1;
    },
    withdraw: async (id, index, { sentAt }) =>
      (await redis.eval(ADVANCE, 1, planKey(id), index, 'sending', sentAt, '')) === 1,
    isSending: async ({ planId, index }) => (await redis.hget(planKey(planId), `state:${index}`)) === 'sending',
    attempt: async (id, index) =>
      open(id, `attempt:${index}`, Attempt, await redis.hgetBuffer(planKey(id), `attempt:${index}`)),
    expireAttempts: (id) => redis.expire(planKey(id), UNDO_SECONDS),
    countDenial: (id) => redis.hincrby(planKey(id), 'denials', 1),

    async claim(original, by) {
      const holder = await redis.set(claimKey(original), by, 'EX', 2 * UNDO_SECONDS, 'NX', 'GET');
      return holder === null || holder === by;
    },
    async release(original, by) {
      const claim = claimKey(original);
      if ((await redis.get(claim)) === by) await redis.del(claim);
    },
    claimant: async (original) => (await redis.get(claimKey(original))) ?? undefined,

    addResumption: (requestId, by) =>
      Promise.all([
        redis.zadd(resumptionsKey(requestId), now(), by),
        redis.expire(resumptionsKey(requestId), 2 * UNDO_SECONDS),
      ]),
    readResumptions: (requestId) => redis.zrangebyscore(resumptionsKey(requestId), 0, '+inf'),

    timers,
    close: (id, person = '') => Promise.all([timers.cancel(id), redis.zrem(openPlansKey(person), id)]),
  };
  return store;
}
