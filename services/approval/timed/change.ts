// The record of one timed change, from its first write to its end. It holds all that a lifting needs, so a lifting
// depends on no plan, policy or right.
import { z } from 'zod';
import { Phrase } from '#libs/base';
import { stepAmendment } from '#libs/changes';
import { Asker, Request, Step, StepId, type ActiveChange, type Amendments } from '#libs/messages';
import { Inspected } from '../plan.ts';

/** One approved step of a timed change: the step that started it, or one that extended it. */
export const Term = z.object({
  id: StepId,
  /** Where the step was first planned, if it is a later plan that sent it. */
  retries: StepId.optional(),
  request: Request,
  round: z.int(),
  card: z.object({ requester: z.string(), person: z.string(), mayBeAlone: z.boolean() }),
  approver: Asker,
  step: Step,
  inspection: Inspected,
  sentAt: z.number(),
  /** Null for a step with no time limit, which makes the change permanent. */
  endsAt: z.number().nullable(),
  /** Absent while the step is being sent. A step that was certainly not applied is removed from the record. */
  outcome: z.enum(['applied', 'unknown']).optional(),
  proof: z.unknown().optional(),
});
export type Term = z.infer<typeof Term>;

export const TimedChange = z.object({
  version: z.literal(1),
  id: z.string(),
  /** Names what the change holds in force. At most one change of a name stands at a time. */
  name: z.string(),
  /** Oldest first. */
  terms: z.tuple([Term], Term),
  /** How many tries to lift it have ended. Each try is sent at most once, as a step is. */
  tries: z.int(),
  /** How many tries have failed since it was last extended, and when the next is due. */
  retry: z.object({ failures: z.int(), at: z.number() }).optional(),
  /** Why it still stands after its end. It is set once people should be told. */
  trouble: z.object({ reason: Phrase, isForeign: z.boolean(), since: z.number() }).optional(),
  end: z
    .object({
      /** `gone` means that it was no longer there, and `replaced` that a new change of its name has started since. */
      how: z.enum(['lifted', 'gone', 'replaced', 'undone', 'permanent', 'abandoned']),
      at: z.number(),
      /** For an undo: its plan, and the conversation that saw its card. */
      undo: z.object({ planId: z.string(), conversation: z.string() }).optional(),
    })
    .optional(),
});
export type TimedChange = z.infer<typeof TimedChange>;

/** An id has no colon, because a lease's record of its last write is split at one. */
export const changeIdOf = ({ planId, index }: StepId): string => `${planId}-${index}`;

/** The id under which the current try to lift the change is stored and audited, in place of a plan's id. */
export const liftingId = ({ id, tries }: TimedChange): string => `${id}-lift${tries + 1}`;

export const latestTerm = ({ terms }: TimedChange): Term => terms.at(-1) ?? terms[0];

export const startOf = ({ terms }: TimedChange): number => terms[0].sentAt;

/** No step ever shortens a change, so it ends with its longest term. */
export const endOf = ({ terms }: TimedChange): number => Math.max(...terms.map(({ endsAt }) => endsAt ?? 0));

/** When the next try to lift the change is due. */
export const liftAt = (change: TimedChange): number => Math.max(endOf(change), change.retry?.at ?? 0);

export const isBeingSent = ({ terms }: TimedChange): boolean => terms.some(({ outcome }) => !outcome);

/** Whether nothing of the change is left to take back. */
export const isOver = ({ end }: TimedChange): boolean =>
  end !== undefined && end.how !== 'permanent' && end.how !== 'abandoned';

export function toActiveChange(change: TimedChange): ActiveChange {
  const { id, retries, request, step, approver, inspection } = latestTerm(change);
  return {
    version: 1,
    request,
    step: retries ?? id,
    source: step.source,
    action: step.action,
    title: inspection.preview.title,
    zone: inspection.preview.zone,
    approver: approver.id,
    startedAt: new Date(startOf(change)).toISOString(),
    endsAt: new Date(endOf(change)).toISOString(),
    trouble: change.trouble?.reason,
  };
}

/** Adds the amendments that mark every card of a change that is over, keyed by the id of the card's request. */
export function amendCards(found: Record<string, Amendments>, change: TimedChange): void {
  const undo = change.end?.undo;
  for (const { id, request } of change.terms)
    (found[request.id] ??= {})[stepAmendment(undo ? 'undone' : 'lifted', id)] = undo?.planId ?? liftingId(change);
}
