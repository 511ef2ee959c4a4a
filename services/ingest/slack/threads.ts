import type { Redis } from 'ioredis';
import { z } from 'zod';
import { isRefusal, type SlackApi } from './api.ts';
import type { Directory, Self } from './directory.ts';
import { messageWords } from './message-words.ts';
import type { Place } from './posts.ts';
import { RETENTION_SECONDS } from './retention.ts';
import { mentionOf, type Utterance } from './utterance.ts';

/** Slack's largest page. A longer thread needs a mention. */
const MAX_THREAD_MESSAGES = 1_000;

const Page = z.object({
  has_more: z.boolean().default(false),
  messages: z.array(
    z.looseObject({
      user: z.string().optional(),
      bot_id: z.string().nullish(),
      text: z.string().default(''),
      files: z.array(z.unknown()).nullish(),
    }),
  ),
});

interface Joined {
  conversation: string;
  context?: string | undefined;
  /** The question is asked under a file that a person posted. */
  isUnderFile?: boolean;
}

export interface Threads {
  /** A mention, a direct message, or a follow-up from the only person in a thread that we answer in. */
  isForUs(utterance: Utterance): Promise<boolean>;
  /** Takes up an admitted question: its conversation, and the thread's first message if that is not in the history. */
  join(utterance: Utterance): Promise<Joined>;
}

export function threadConversation({ team }: Self, { channel, threadTs }: Required<Place>): string {
  return `slack:${team}:${channel}:${threadTs}`;
}

export function createThreads(api: SlackApi, redis: Redis, self: Self, directory: Directory): Threads {
  const askerKey = ({ channel, threadTs }: Utterance): string => `slack:asker:${channel}:${threadTs}`;

  /** Up to the utterance, so that a late redelivery sees the thread as its writer did. */
  function read({ channel, threadTs, ts }: Utterance, limit: number): Promise<z.infer<typeof Page>> {
    return api('conversations.replies', async (client) =>
      Page.parse(await client.conversations.replies({ channel, ts: threadTs, latest: ts, inclusive: true, limit })),
    );
  }

  /** Replies go in threads, so people follow up there too. Under the newest question, that is the same conversation. */
  async function continuesDirectMessages({ channel, ts, threadTs }: Utterance): Promise<boolean> {
    const key = `slack:newest:${channel}`;
    if (ts !== threadTs) return Number(await redis.zscore(key, 'ts')) === Number(threadTs);
    await redis.multi().zadd(key, 'GT', ts, 'ts').expire(key, RETENTION_SECONDS).exec();
    return true;
  }

  /** Someone whom Slack will not describe counts as a bot, since a reply to a bot could be answered for ever. */
  async function isBot(user: string): Promise<boolean> {
    try {
      return (await directory.person(user)).isBot;
    } catch (error) {
      if (isRefusal(error)) return true;
      throw error;
    }
  }

  async function isFollowUp(utterance: Utterance): Promise<boolean> {
    const { mentions, text, hasFiles, ts, threadTs, user: asker } = utterance;
    if (mentions === 'others' || (text === '' && !hasFiles) || ts === threadTs) return false;
    if ((await redis.get(askerKey(utterance))) !== asker) return false;
    const { messages, has_more: isTooLong } = await read(utterance, MAX_THREAD_MESSAGES);
    if (isTooLong) return false;
    for (const { user, bot_id } of messages) {
      if (user && user !== asker && user !== self.user && !(bot_id && (await isBot(user)))) return false;
    }
    return true;
  }

  return {
    async isForUs(utterance) {
      const isAddressed = utterance.isDirect || utterance.mentions === 'us' || (await isFollowUp(utterance));
      return isAddressed && !(utterance.isThroughApp && (await isBot(utterance.user)));
    },

    async join(utterance) {
      if (utterance.isDirect && (await continuesDirectMessages(utterance))) {
        return { conversation: `slack:${self.team}:${utterance.channel}` };
      }
      // It leaves with the commands that hand the question in, and fails with them.
      redis.set(askerKey(utterance), utterance.user, 'EX', RETENTION_SECONDS).catch(() => undefined);
      const conversation = threadConversation(self, utterance);
      if (utterance.ts === utterance.threadTs) return { conversation };

      const [parent] = (await read(utterance, 1)).messages;
      const isInHistory = !utterance.isDirect && !parent?.bot_id && mentionOf(self).test(parent?.text ?? '');
      if (isInHistory) return { conversation, context: undefined };
      return { conversation, context: messageWords(parent), isUnderFile: !parent?.bot_id && !!parent?.files?.length };
    },
  };
}
