import type { Redis } from 'ioredis';
import { z } from 'zod';
import { CardState } from '#libs/messages';

/** What became of the full text of a plan that its card cannot hold. */
const Handout = z.enum(['attached', 'posted', 'missing']);
export type Handout = z.infer<typeof Handout>;

/** What Redis remembers of one message of ours. */
const PostState = z.object({
  ts: z.string().optional(),
  /** Where Slack put it. A post to a member id goes to that person's direct messages. */
  channel: z.string().optional(),
  /** When a post was sent whose result is not known, in Unix seconds. */
  sentAt: z.number().optional(),
  /** Goes up each time that Slack will not edit the message, and a new one takes its place. */
  generation: z.int().default(0),
  /** The message of the generation before, until it has been deleted. */
  replaced: z.string().optional(),
  /** The number of the latest edit. */
  edit: z.int().default(0),
  /** The edits whose result is not known, which Slack may yet carry out. */
  unclearEdits: z.array(z.int()).default([]),
  /** The file name that an upload with an unknown result can be recognized by. */
  uploading: z.string().optional(),
  /** What the message shows, and whether anything remains to be done for it. */
  shown: z
    .object({
      sequence: z.int(),
      isPlain: z.boolean(),
      stage: z.enum(['posted', 'told', 'done']),
      /** It is only a word that the reply went by direct message, or that Slack refused that. */
      privately: z.enum(['sent', 'refused']).optional(),
      card: z.object({ state: CardState, digest: z.string() }).optional(),
    })
    .optional(),
  handouts: z.record(z.string(), Handout).optional(),
});
export type PostState = z.infer<typeof PostState>;
export type Shown = NonNullable<PostState['shown']>;

/** Goes with every post and edit as its metadata, and comes back in Slack's events and histories. */
export const Stamp = z.object({ id: z.string(), generation: z.int(), edit: z.int() });
export type Stamp = z.infer<typeof Stamp>;

export const postKey = (id: string): string => `slack:post:${id}`;

export async function readPostState(redis: Redis, id: string): Promise<PostState> {
  return PostState.parse(JSON.parse((await redis.get(postKey(id))) ?? '{}'));
}
