import { z } from 'zod';
import { Phrase } from '#libs/base';

/** What one step would do, as read from the source just now. */
export const Preview = z.object({
  /** One line, such as "Add the A record www.example.com". */
  title: Phrase,
  /** Set by a source that has zones, and shown in the API and the audit log. What it means is that source's business. */
  zone: z.string().optional(),
  /** JSON. Null is nothing: `before` for a creation, `after` for a removal. */
  before: z.unknown(),
  after: z.unknown(),
  warnings: z.array(Phrase),
  highRisk: z.boolean(),
  /** Why it could not be undone. Absent when it can. */
  irreversible: Phrase.optional(),
});
export type Preview = z.infer<typeof Preview>;

export const StepState = z.enum([
  'waiting',
  /** Nothing needed doing. */
  'in_place',
  'applied',
  /** Certainly not applied. */
  'failed',
  /** It was sent, and neither an answer nor reading back told what became of it. */
  'unknown',
  /** Never tried, because the plan stopped or was not approved. */
  'not_sent',
  /** It was applied, and a later undo took it back. */
  'undone',
]);
export type StepState = z.infer<typeof StepState>;

/** One step of a stored plan. */
export const StepId = z.object({ planId: z.string(), index: z.int() });
export type StepId = z.infer<typeof StepId>;

export const CardStep = Preview.extend({
  action: z.string(),
  instance: z.string(),
  state: StepState,
  /** Why it failed, or how its outcome was learnt. */
  note: Phrase.optional(),
  undoes: StepId.optional(),
  /** For a step that is planned again: where it was first planned. */
  retries: StepId.optional(),
  /** The later plan that sent it, when this one did not. `state` is then what became of it there. */
  sentIn: z.string().optional(),
});
export type CardStep = z.infer<typeof CardStep>;

export const CardState = z.enum(['pending', 'applying', 'applied', 'partly_applied', 'failed', 'rejected', 'expired']);
export type CardState = z.infer<typeof CardState>;

/** One plan as people see it, before and after the decision. Only the approval service makes one. */
export const Card = z.object({
  id: z.string(),
  kind: z.enum(['change', 'undo']),
  /** `slack:<user id>` or `key:<name>`. */
  requester: z.string(),
  /** The requester's `person`, who may not approve it when `needsSecondPerson`. */
  person: z.string(),
  words: z.string(),
  expiresAt: z.iso.datetime(),
  highRisk: z.boolean(),
  needsSecondPerson: z.boolean(),
  /** About the plan as a whole. */
  warnings: z.array(Phrase),
  steps: z.array(CardStep),
  /** For an undo: how many of the original changes it cannot take back. `warnings` says why. */
  leavesBehind: z.int().optional(),
  state: CardState,
  decidedBy: z.string().optional(),
  decidedAt: z.iso.datetime().optional(),
  /** The later plan that went on with what this one left. */
  resumedAs: z.string().optional(),
  /** The plans that took some of it back. */
  undoneIn: z.array(z.string()).optional(),
});
export type Card = z.infer<typeof Card>;

/** What later plans did to a request's cards. Each key names a fact, such as an undone step, and its value is the plan's id. */
export const Amendments = z.record(z.string(), z.string());
export type Amendments = z.infer<typeof Amendments>;
