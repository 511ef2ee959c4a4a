import type { Redis } from 'ioredis';
import { z } from 'zod';
import { isSelf, type Self } from '../client/directory.ts';
import type { Duplicates } from './duplicates.ts';
import { readPostState, PostStamp } from './state.ts';
import type { WithPost } from './posts.ts';

const Message = z.object({
  ts: z.string(),
  user: z.string().optional(),
  bot_id: z.string().nullish(),
  metadata: z.object({ event_payload: PostStamp }).optional().catch(undefined),
  files: z.array(z.object({ id: z.string(), name: z.string() })).catch([]),
});
/** A Slack message event. For an edit, the edited message is in `event.message`. */
const Envelope = z.object({ event: Message.extend({ channel: z.string(), message: Message.optional() }) });

interface OwnMessageOptions {
  self: Self;
  duplicates: Duplicates;
  withPost: WithPost;
  /** Shows a request's latest reply. */
  redeliver: (requestId: string) => Promise<void>;
  redis: Redis;
}

/** Throws to have Slack deliver the event again. */
export type OwnMessageListener = (body: unknown) => Promise<void>;

/**
 * Listens for the app's own posts and edits, to notice any that Slack carried out after we had given up on the call.
 */
export function createOwnMessageListener(options: OwnMessageOptions): OwnMessageListener {
  const { self, duplicates, withPost, redeliver, redis } = options;

  /** Redraws the message if an edit that we had given up on may have overwritten a newer edit. */
  async function redrawIfOvertaken({ id, edit }: PostStamp): Promise<void> {
    const state = await readPostState(redis, id);
    if (edit === state.edit || !state.unclearEdits.includes(edit)) return;
    await withPost(id, (post) => post.record(undefined));
    // The id of every message about a request begins with the request's id.
    await redeliver(id.replace(/:.*/, ''));
  }

  return async (body) => {
    const event = Envelope.safeParse(body).data?.event;
    if (event === undefined || !isSelf(self, event.message ?? event)) return;
    const { ts, metadata, files } = event.message ?? event;
    const stamp = metadata?.event_payload;
    if (event.message) return stamp && redrawIfOvertaken(stamp);
    if (stamp) await duplicates.report(stamp, { channel: event.channel, ts });
    for (const file of files) await duplicates.reportFile(file);
  };
}
