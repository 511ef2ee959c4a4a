import type { Redis } from 'ioredis';
import { z } from 'zod';
import { CardState } from '#libs/messages';

/** Longer than ten rounds of a day each, and the seven days of undo that follow. */
export const POST_RETENTION_SECONDS = 30 * 24 * 60 * 60;

/** What became of the full text of a plan that its card cannot hold. */
const FullPlanStatus = z.enum(['attached', 'posted', 'missing']);
export type FullPlanStatus = z.infer<typeof FullPlanStatus>;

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
      /** `posted`: its files are still to be uploaded. `told`: it says that the upload failed. */
      stage: z.enum(['posted', 'told', 'done']),
      /** Set when the message only says that the reply went by direct message, or that Slack refused that. */
      privately: z.enum(['sent', 'refused']).optional(),
      card: z.object({ state: CardState, digest: z.string() }).optional(),
    })
    .optional(),
  /** The full plan is sent up to twice, under the names `plan` and `outcome`. */
  handouts: z.record(z.string(), FullPlanStatus).optional(),
});
export type PostState = z.infer<typeof PostState>;
export type Shown = NonNullable<PostState['shown']>;

/**
 * Identifies a post or an edit. It is sent as the message's metadata, and comes back in Slack's events and histories.
 */
export const PostStamp = z.object({ id: z.string(), generation: z.int(), edit: z.int() });
export type PostStamp = z.infer<typeof PostStamp>;

export const postKey = (id: string): string => `slack:post:${id}`;

export async function readPostState(redis: Redis, id: string): Promise<PostState> {
  return PostState.parse(JSON.parse((await redis.get(postKey(id))) ?? '{}'));
}
