// Looks through a channel or thread for a message of ours, after a call whose outcome Slack left unclear.
import { z } from 'zod';
import { isRefusal, type SlackApi } from '../client/api.ts';
import { isSelf, type Self } from '../client/directory.ts';
import type { PostTarget } from './posts.ts';

const CLOCK_SKEW_SECONDS = 600;

const Found = z.object({
  ts: z.string(),
  user: z.string().optional(),
  bot_id: z.string().nullish(),
  metadata: z
    .object({
      event_payload: z.object({ id: z.unknown().optional(), generation: z.unknown().default(0) }).optional(),
    })
    .optional(),
  files: z.array(z.object({ name: z.string().optional() })).default([]),
});
type Found = z.infer<typeof Found>;
const Page = z.object({ messages: z.array(Found) });

/**
 * Finds a message of ours that matches, and returns its timestamp. Outside a thread, the search goes back to `sentAt`,
 * which is in Unix seconds.
 */
export type FindPost = (
  target: PostTarget,
  matches: (message: Found) => boolean,
  sentAt?: number,
) => Promise<string | undefined>;

export function createPostSearch(api: SlackApi, self: Self): FindPost {
  return async ({ channel, threadTs }, matches, sentAt = 0) => {
    const method = threadTs === undefined ? 'conversations.history' : 'conversations.replies';
    const range = threadTs === undefined ? { oldest: String(sentAt - CLOCK_SKEW_SECONDS) } : { ts: threadTs };
    try {
      return await api(method, async (client) => {
        for await (const page of client.paginate(method, { channel, ...range, include_all_metadata: true })) {
          const found = Page.parse(page).messages.find((message) => isSelf(self, message) && matches(message));
          if (found) return found.ts;
        }
        return undefined;
      });
    } catch (error) {
      // When Slack will not let us look, posting twice is better than not posting.
      if (isRefusal(error)) return undefined;
      throw error;
    }
  };
}
