// Decides whether a message is meant for opsgate, and which conversation it belongs to.
import type { Redis } from 'ioredis';
import { z } from 'zod';
import type { SlackThread } from '#libs/messages';
import { typedText } from '#libs/understanding';
import { isRefusal, type SlackApi } from '../client/api.ts';
import type { Directory, Self } from '../client/directory.ts';
import { SlackFile } from '../client/downloads.ts';
import { messageText } from './thread-context.ts';
import { mentionPattern, type UserMessage } from './user-message.ts';

/** How long Redis remembers a question or a thread. Slack can redeliver an event for a day, and threads live longer. */
export const RETENTION_SECONDS = 7 * 24 * 60 * 60;

/** The most messages that Slack returns in one page. In a longer thread, a follow-up must mention the app. */
const MAX_THREAD_MESSAGES = 1_000;

const Page = z.object({
  has_more: z.boolean().default(false),
  messages: z.array(
    z.looseObject({
      user: z.string().optional(),
      bot_id: z.string().nullish(),
      text: z.string().default(''),
      files: z.array(SlackFile).nullish(),
    }),
  ),
});

export interface FirstMessage extends Pick<UserMessage, 'text' | 'files'> {
  /** Whether it was itself a question, whose reply has said what became of its files. */
  isInHistory: boolean;
}

interface ThreadContext {
  conversation: string;
  context?: string | undefined;
  /** The thread's first message, if a person wrote it. */
  first?: FirstMessage | undefined;
}

export interface Threads {
  /**
   * Whether the message is meant for opsgate. It must be a mention, a direct message, or a follow-up from the only
   * person in a thread that opsgate answers in.
   */
  isForUs(message: UserMessage): Promise<boolean>;
  /**
   * Records the asker as the thread's owner. Returns the question's conversation. Also returns the thread's first
   * message as context, unless that message is already in the conversation's history.
   */
  join(message: UserMessage): Promise<ThreadContext>;
}

export function threadConversation({ team }: Self, { channel, threadTs }: SlackThread): string {
  return `slack:${team}:${channel}:${threadTs}`;
}

export function createThreads(api: SlackApi, redis: Redis, self: Self, directory: Directory): Threads {
  const askerKey = ({ channel, threadTs }: UserMessage): string => `slack:asker:${channel}:${threadTs}`;

  /** Reads the thread only up to this message, so that a late redelivery sees the thread as the sender saw it. */
  function read({ channel, threadTs, ts }: UserMessage, limit: number): Promise<z.infer<typeof Page>> {
    return api('conversations.replies', async (client) =>
      Page.parse(await client.conversations.replies({ channel, ts: threadTs, latest: ts, inclusive: true, limit })),
    );
  }

  /**
   * Whether the message continues the one conversation that a person's direct messages form. A top-level message does.
   * Replies go in threads, so a follow-up in the thread of the newest question does too.
   */
  async function continuesDirectMessages({ channel, ts, threadTs }: UserMessage): Promise<boolean> {
    const key = `slack:newest:${channel}`;
    if (ts !== threadTs) return Number(await redis.zscore(key, 'ts')) === Number(threadTs);
    await redis.multi().zadd(key, 'GT', ts, 'ts').expire(key, RETENTION_SECONDS).exec();
    return true;
  }

  /** A user that Slack refuses to look up counts as a bot, because two bots could reply to each other for ever. */
  async function isBot(user: string): Promise<boolean> {
    try {
      return (await directory.person(user)).isBot;
    } catch (error) {
      if (isRefusal(error)) return true;
      throw error;
    }
  }

  async function isFollowUp(message: UserMessage): Promise<boolean> {
    const { mentions, text, files, ts, threadTs, user: asker } = message;
    if (mentions === 'others' || (text === '' && files.length === 0) || ts === threadTs) return false;
    if ((await redis.get(askerKey(message))) !== asker) return false;
    const { messages, has_more: isTooLong } = await read(message, MAX_THREAD_MESSAGES);
    if (isTooLong) return false;
    for (const { user, bot_id } of messages) {
      if (user && user !== asker && user !== self.user && !(bot_id && (await isBot(user)))) return false;
    }
    return true;
  }

  return {
    async isForUs(message) {
      const isAddressed = message.isDirect || message.mentions === 'us' || (await isFollowUp(message));
      return isAddressed && !(message.isThroughApp && (await isBot(message.user)));
    },

    async join(message) {
      if (message.isDirect && (await continuesDirectMessages(message))) {
        return { conversation: `slack:${self.team}:${message.channel}` };
      }
      // This write is not awaited. It goes to Redis with the commands that submit the question, and fails if they fail.
      redis.set(askerKey(message), message.user, 'EX', RETENTION_SECONDS).catch(() => undefined);
      const conversation = threadConversation(self, message);
      if (message.ts === message.threadTs) return { conversation };

      const [parent] = (await read(message, 1)).messages;
      const isInHistory = !message.isDirect && !parent?.bot_id && mentionPattern(self).test(parent?.text ?? '');
      const text = typedText((parent?.text ?? '').replace(mentionPattern(self), ''));
      const first = parent?.bot_id ? undefined : { text, files: parent?.files ?? [], isInHistory };
      return { conversation, context: isInHistory ? undefined : messageText(parent), first };
    },
  };
}
