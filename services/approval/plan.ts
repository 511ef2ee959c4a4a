// Three things are stored about one round of a change: the plan, how it was decided, and each attempt to send a step.
// The card that people see is computed from these three, so the card's state is never stored separately.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { Phrase } from '#libs/base';
import { Card, Decision, Preview, Provenance, Request, Step, StepId, type CardStep } from '#libs/messages';

/** A step as the approval service holds it. */
export const PlanStep = Step.extend({
  undoes: StepId.optional(),
  /** For a step that is planned again: where it was first planned. */
  retries: StepId.optional(),
  /** An earlier plan sent this step, and never learned whether it took effect. */
  inDoubt: z.boolean().optional(),
  /** For a step that starts or extends a timed change: the name of that change. */
  holds: z.string().optional(),
  /** For an extension by a fixed amount: the new end, in epoch milliseconds. `forMs` is then that amount. */
  until: z.number().optional(),
});
export type PlanStep = z.infer<typeof PlanStep>;

/** The proposed steps and the card that showed them. A plan never changes once it is stored. */
export const Plan = z.object({
  version: z.literal([1, 2]),
  request: Request,
  round: z.int(),
  steps: z.array(PlanStep),
  /** The card as it was first shown. A decision carries the hash of this card. */
  card: Card,
  provenance: Provenance,
  /** For a resume: the source's responses to the earlier plan's writes, keyed by the number of the program's call. */
  responses: z.record(z.string(), z.unknown()),
  /** For an undo: the id of the request to undo. */
  undoOf: z.string().optional(),
  /**
   * For an undo: the original change's plans that may have had an effect when the undo was planned. It maps each plan's
   * id to the id of its request.
   */
  covers: z.record(z.string(), z.string()).optional(),
  /** How many API calls it took to make the card. Checking the steps again takes the same number. */
  reads: z.int().optional(),
});
export type Plan = z.infer<typeof Plan>;

/**
 * How a plan was decided. Only the first resolution that is stored counts. `needless` means that the source was already
 * in the state that every step asks for.
 */
export const Resolution = z.object({
  kind: z.enum(['approve', 'reject', 'expire', 'needless']),
  at: z.iso.datetime(),
  decision: Decision.pick({ id: true, verdict: true, decider: true }).optional(),
});
export type Resolution = z.infer<typeof Resolution>;

/** A decision to send no more of an approved plan. `id` is the decision's. */
export const Stop = z.object({ id: z.string(), by: z.string(), at: z.iso.datetime() });
export type Stop = z.infer<typeof Stop>;

export const Inspected = z.object({
  preview: Preview,
  memo: z.unknown().optional(),
  /** The timed change that the step starts or extends. A renewal only moves that change's end, and writes nothing. */
  timed: z
    .object({ id: z.string(), isRenewal: z.literal(true).optional(), endsAt: z.iso.datetime().optional() })
    .optional(),
});
export type Inspected = z.infer<typeof Inspected>;

/** The state of one step. It is stored as `sending` before the write is sent, and replaced by the outcome afterwards. */
export const Attempt = z.discriminatedUnion('state', [
  z.object({ state: z.literal('sending'), sentAt: z.number(), inspection: Inspected }),
  z.object({
    state: z.literal('applied'),
    inspection: Inspected,
    response: z.unknown().optional(),
    proof: z.unknown().optional(),
    note: Phrase.optional(),
  }),
  z.object({ state: z.literal('in_place'), response: z.unknown().optional() }),
  /** A timed step whose outcome is unknown keeps its `inspection`, since it can still be read back and undone. */
  z.object({ state: z.enum(['failed', 'unknown']), note: Phrase, inspection: Inspected.optional() }),
]);
export type Attempt = z.infer<typeof Attempt>;
export type WriteIntent = Extract<Attempt, { state: 'sending' }>;
export type StepOutcome = Exclude<Attempt, WriteIntent>;

/** A plan together with its decision and the attempts to send its steps. */
export interface StoredPlan extends Plan {
  verdict: Resolution | undefined;
  stop?: Stop | undefined;
  attempts: (Attempt | undefined)[];
}

/**
 * Derives a plan's id, which is short enough to type. A redelivered proposal gets the same id, so it makes no second
 * plan.
 */
export function planIdFor(requestId: string, round: number): string {
  return hash('sha256', `${requestId}:${round}`).slice(0, 16);
}

/** Whether the step needs no more work: it was applied, or its result was there already. */
export function isDone(attempt: Attempt | undefined): attempt is Extract<Attempt, { state: 'applied' | 'in_place' }> {
  return attempt?.state === 'applied' || attempt?.state === 'in_place';
}

/** Returns the source's response to each write of the round so far, keyed by the number of the program's call. */
export function writeResponses({ steps, attempts, responses }: StoredPlan): Record<string, unknown> {
  const own = steps.flatMap(({ call }, index): [number, unknown][] => {
    const attempt = attempts[index];
    return call !== undefined && isDone(attempt) ? [[call, attempt.response]] : [];
  });
  return { ...responses, ...Object.fromEntries(own) };
}

/** Computes a plan's current card from its decision and from the outcomes of its steps. */
export function currentCard(plan: StoredPlan): Card {
  const { card, verdict, stop, attempts } = plan;
  const state = cardState(plan);
  const isOpen = state === 'pending' || state === 'applying';
  const steps = card.steps.map((step, index): CardStep => {
    const attempt = attempts[index];
    if (attempt && attempt.state !== 'sending') {
      const endsAt = 'inspection' in attempt ? attempt.inspection?.timed?.endsAt : undefined;
      return { ...step, state: attempt.state, note: 'note' in attempt ? attempt.note : undefined, endsAt };
    }
    return isOpen || step.state === 'in_place' ? step : { ...step, state: 'not_sent' };
  });
  const decision = verdict?.decision;
  const stopped = stop &&
    (state === 'partly_applied' || state === 'failed') && { stopped: { by: stop.by, at: stop.at } };
  return { ...card, state, steps, decidedBy: decision?.decider.id, decidedAt: decision && verdict.at, ...stopped };
}

function cardState({ verdict, attempts }: StoredPlan): Card['state'] {
  if (!verdict) return 'pending';
  if (verdict.kind === 'reject') return 'rejected';
  if (verdict.kind === 'expire') return 'expired';
  if (attempts.every(isDone)) return 'applied';
  const has = (state: Attempt['state']): boolean => attempts.some((attempt) => attempt?.state === state);
  if (has('unknown')) return 'partly_applied';
  if (has('failed')) return has('applied') ? 'partly_applied' : 'failed';
  return 'applying';
}
