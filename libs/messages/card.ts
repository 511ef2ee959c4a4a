import { z } from 'zod';
import { Phrase } from '#libs/base';

/** How long a change stands before it is lifted, in milliseconds. The time starts when the write is sent. */
export const TimeLimit = z
  .int()
  .min(60_000)
  .max(7 * 24 * 3_600_000);

/** The traffic that a step would have met. The approval service reads it once, for the card. */
export const Impact = z.object({
  /** The figures as a sentence, or why they could not be read. */
  text: Phrase,
  /** Each reason why the step is wide. It is empty when the step is not. */
  wide: z.array(Phrase),
});
export type Impact = z.infer<typeof Impact>;

/** What one step would do, as read from the source just now. */
export const Preview = z.object({
  /** One line, such as "Add the A record www.example.com". */
  title: Phrase,
  /** The domain that a Cloudflare step changes, for the API and the audit log. Other sources leave it out. */
  zone: z.string().optional(),
  /** The state before and after the step, as JSON. `before` is null for a creation, and `after` for a removal. */
  before: z.unknown(),
  after: z.unknown(),
  warnings: z.array(Phrase),
  highRisk: z.boolean(),
  /** Why the step cannot be undone. Absent when it can be undone. */
  irreversible: Phrase.optional(),
});
export type Preview = z.infer<typeof Preview>;

export const StepState = z.enum([
  'waiting',
  /** The source was already in the wanted state, so nothing was sent. */
  'in_place',
  'applied',
  /** The step was certainly not applied. */
  'failed',
  /** The write was sent, but neither a response nor reading the source again showed whether it took effect. */
  'unknown',
  /** The step was never tried, because the plan stopped or was not approved. */
  'not_sent',
  /** The step was applied, and was later undone. */
  'undone',
]);
export type StepState = z.infer<typeof StepState>;

/** Identifies one step of a stored plan. */
export const StepId = z.object({ planId: z.string(), index: z.int() });
export type StepId = z.infer<typeof StepId>;

export const CardStep = Preview.extend({
  action: z.string(),
  instance: z.string(),
  state: StepState,
  forMs: TimeLimit.optional(),
  /**
   * For a step that extends a timed change: when that change began, and when it would have ended. With `until` the new
   * end is fixed, and `forMs` is how far it moves.
   */
  extends: z
    .object({ startedAt: z.iso.datetime(), endsAt: z.iso.datetime(), until: z.iso.datetime().optional() })
    .optional(),
  /** For a timed step that was sent: when it is due to be lifted, unless a later plan extends it. */
  endsAt: z.iso.datetime().optional(),
  /** The step is `undone` because its time ran out, and not by a person. */
  isLifted: z.literal(true).optional(),
  impact: Impact.optional(),
  /** Why the step failed, or how its outcome was found out. */
  note: Phrase.optional(),
  undoes: StepId.optional(),
  /** For a step that is planned again: where it was first planned. */
  retries: StepId.optional(),
  /** The id of the later plan that sent this step, if any. `state` is then the step's outcome in that plan. */
  sentIn: z.string().optional(),
});
export type CardStep = z.infer<typeof CardStep>;

export const CardState = z.enum(['pending', 'applying', 'applied', 'partly_applied', 'failed', 'rejected', 'expired']);
export type CardState = z.infer<typeof CardState>;

/** One plan as people see it, before and after the decision. Only the approval service makes one. */
export const Card = z.object({
  id: z.string(),
  kind: z.enum(['change', 'undo']),
  /** Who asked for the change: `slack:<user id>` or `key:<name>`. */
  requester: z.string(),
  /** The person behind the requester (`Asker.person`), who may not approve the card if `needsSecondPerson` is set. */
  person: z.string(),
  words: z.string(),
  expiresAt: z.iso.datetime(),
  highRisk: z.boolean(),
  needsSecondPerson: z.boolean(),
  /** The card is a short and narrow mitigation, which an approver may approve alone although it is high risk. */
  mayBeAlone: z.literal(true).optional(),
  /** Warnings about the plan as a whole. */
  warnings: z.array(Phrase),
  steps: z.array(CardStep),
  /** For an undo: how many of the original changes it cannot take back. `warnings` says why. */
  leavesBehind: z.int().optional(),
  state: CardState,
  decidedBy: z.string().optional(),
  decidedAt: z.iso.datetime().optional(),
  /** Who stopped the plan after it was approved. */
  stopped: z.object({ by: z.string(), at: z.iso.datetime() }).optional(),
  /** The id of the later plan that resumed this plan's remaining steps. */
  resumedAs: z.string().optional(),
  /** The ids of the plans that undid steps of this plan. */
  undoneIn: z.array(z.string()).optional(),
});
export type Card = z.infer<typeof Card>;

/**
 * What later plans did to a request's cards. A key names a fact, such as that a step was undone. Its value is the id of
 * the later plan.
 */
export const Amendments = z.record(z.string(), z.string());
export type Amendments = z.infer<typeof Amendments>;
