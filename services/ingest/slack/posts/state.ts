import type { Redis } from 'ioredis';
import { z } from 'zod';
import { CardState } from '#libs/messages';

/**
 * How long a message's state is kept. This covers ten rounds of approval of a day each, and then seven days for undo.
 */
export const POST_RETENTION_SECONDS = 30 * 24 * 60 * 60;

/** How the full text of a plan was sent when it did not fit on its card: as a file, as messages, or not at all. */
const FullPlanStatus = z.enum(['attached', 'posted', 'missing']);
export type FullPlanStatus = z.infer<typeof FullPlanStatus>;

/** What Redis remembers of one message of ours. */
const PostState = z.object({
  ts: z.string().optional(),
  /** The channel that Slack put the message in. A post to a member id goes to that person's direct messages. */
  channel: z.string().optional(),
  /** When the message was sent, in Unix seconds. Set only while it is unknown whether Slack posted the message. */
  sentAt: z.number().optional(),
  /** Goes up by one each time that Slack refuses to edit the message and a new message replaces it. */
  generation: z.int().default(0),
  /** The timestamp of the message that was replaced, kept until that message has been deleted. */
  replaced: z.string().optional(),
  /** The number of the latest edit. */
  edit: z.int().default(0),
  /** The edits whose result is not known, which Slack may yet carry out. */
  unclearEdits: z.array(z.int()).default([]),
  /**
   * The name of the first file in the latest upload. If the upload's result is unknown, a retry searches for this name.
   */
  uploading: z.string().optional(),
  /** What the message shows, and whether anything remains to be done for it. */
  shown: z
    .object({
      sequence: z.int(),
      isPlain: z.boolean(),
      /** `posted` means that files are still to be uploaded. `told` means that the message reports a failed upload. */
      stage: z.enum(['posted', 'told', 'done']),
      /** Set when the message is only a note: the reply went by direct message, or Slack refused the direct message. */
      privately: z.enum(['sent', 'refused']).optional(),
      card: z.object({ state: CardState, digest: z.string() }).optional(),
    })
    .optional(),
  /** How the full plan was sent. It is sent up to twice: as `plan` before the decision, and as `outcome` afterwards. */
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
