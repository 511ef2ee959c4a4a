import { z } from 'zod';
import { Phrase } from '#libs/base';
import { Place } from './place.ts';

/** A moment at which an alert fired or resolved, or a watch found something. */
export const Signal = z.object({
  /** When it happened, which can be well before opsgate was told. */
  at: z.iso.datetime(),
  kind: z.enum(['alert_fired', 'alert_resolved', 'watch_breached', 'watch_recovered', 'watch_changed']),
  /** Names the alert or the watch, with any figure. It is plain text, with personal data as tokens. */
  title: Phrase,
  /** The zone or host name that it is about, if any. A timeline of one zone goes by it. */
  about: z.string().optional(),
  /** The sources whose data the title holds. */
  sources: z.array(z.string()),
  place: Place,
});
export type Signal = z.infer<typeof Signal>;
