// What is kept about a group of alerts. Each time that the group fires is a thread, and each time that one of its alerts
// fires is an episode in that thread.
import { z } from 'zod';
import { Place } from '#libs/messages';
import { Sender } from './senders.ts';

const Pairs = z.array(z.tuple([z.string(), z.string()]));
export type Pairs = z.infer<typeof Pairs>;

/** Its text is cut to size, and has personal data as tokens. */
export const Episode = z.object({
  fingerprint: z.string(),
  name: z.string(),
  labels: Pairs,
  annotations: Pairs,
  /** What its labels `host` and `zone` name, if they are domain names. */
  host: z.string().optional(),
  zone: z.string().optional(),
  startsAt: z.iso.datetime(),
  /**
   * `unreported` means that the sender stopped listing it and never said that it was resolved, as after a silence.
   * `heardAt` is when opsgate learned of the end.
   */
  end: z.object({ kind: z.enum(['resolved', 'unreported']), at: z.iso.datetime(), heardAt: z.number() }).optional(),
  /** The group's revision when it last changed. */
  revision: z.int(),
});
export type Episode = z.infer<typeof Episode>;

/** How a thread is told: in messages of its own, with or without a look, or as a line in the summary of a storm. */
export const Telling = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['look', 'diagnosis', 'rationed', 'plain', 'test']) }),
  z.object({ kind: z.literal('storm'), storm: z.string() }),
]);
export type Telling = z.infer<typeof Telling>;

export const Thread = z.object({
  id: z.string(),
  telling: Telling,
  episodes: z.array(Episode),
  /** How many alerts of the latest report are not kept, because the sender or opsgate left them out. */
  unlisted: z.int(),
  heardAt: z.number(),
  /** The group's revisions when it was opened, and when it last changed. */
  opened: z.int(),
  revision: z.int(),
});
export type Thread = z.infer<typeof Thread>;

export const Group = z.object({
  version: z.literal(1),
  id: z.string(),
  revision: z.int(),
  sender: Sender,
  /** The asker id of the sender's key, and when that key last delivered. */
  principal: z.string(),
  since: z.iso.datetime(),
  place: Place,
  /** Newest first. Earlier ones are kept so that a late copy of their reports opens nothing. */
  threads: z.array(Thread),
});
export type Group = z.infer<typeof Group>;

export const firingIn = ({ episodes }: Pick<Thread, 'episodes'>): Episode[] => episodes.filter(({ end }) => !end);

/** A group's tokens are those of its looks, so a value reads the same throughout a thread. */
export const conversationOf = (groupId: string): { conversation: string } => ({ conversation: `alert:${groupId}` });
