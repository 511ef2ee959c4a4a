// A change with a time limit is lifted by the approval service when its time is up. These are the shapes in which that
// service tells people about one.
import { z } from 'zod';
import { Phrase } from '#libs/base';
import { Amendments, StepId } from './card.ts';
import { Request } from './request.ts';

/** A timed change that stands now. */
export const ActiveChange = z.object({
  version: z.literal(1),
  /** The request that made the change, or that last extended it. An undo or an extension names this request. */
  request: Request,
  /** That request's step, by where it was first planned. */
  step: StepId,
  source: z.string(),
  action: z.string(),
  title: Phrase,
  zone: z.string().optional(),
  approver: z.string(),
  /** When the change first took effect. An extension does not move it. */
  startedAt: z.iso.datetime(),
  endsAt: z.iso.datetime(),
  /** Why the change still stands after its end, if it does. */
  trouble: Phrase.optional(),
});
export type ActiveChange = z.infer<typeof ActiveChange>;

/** Later news of a change, for the conversation that asked for it. */
export const Notice = z.object({
  /** The same news always has the same id, so that it is posted once. */
  id: z.string(),
  request: Request,
  at: z.iso.datetime(),
  kind: z.enum(['approved_alone', 'effect', 'ending', 'lifted', 'not_lifted']),
  text: Phrase,
  /** The steps of the request that the news is about, by where they were first planned. */
  steps: z.array(StepId).optional(),
  /** What the news changes on earlier cards, by the id of their request, as in a reply. */
  amends: z.record(z.string(), Amendments).optional(),
});
export type Notice = z.infer<typeof Notice>;

/** A notice as it is kept with its request's result. */
export const KeptNotice = Notice.omit({ request: true, amends: true });
export type KeptNotice = z.infer<typeof KeptNotice>;
