import { z } from 'zod';
import { isDirectChannel } from '#libs/messages';
import { typedText } from '#libs/understanding';
import type { Sender } from '../access/access.ts';
import { isSelf, type Self } from '../client/directory.ts';
import { SlackFile } from '../client/downloads.ts';

/** A new message that a person wrote where the app can read it. */
export interface UserMessage extends Sender {
  /** This id is the same in every event that carries this message. */
  id: string;
  ts: string;
  /** The thread that a reply belongs in: `ts` itself, for a top-level message. */
  threadTs: string;
  /** The text as it was typed, without mentions of the app. */
  text: string;
  /** The id of each channel that the text links to, by its name. */
  channels: Record<string, string>;
  mentions: 'us' | 'others' | 'nobody';
  files: SlackFile[];
  /** Whether an app posted the message, for a person or as its own bot user. Only a lookup of the user tells which. */
  isThroughApp: boolean;
}

const CHANNEL_LINK = /<#(\w+)(?:\|([^<>]+)?)?>/g;

export const SlackId = z.string().regex(/^\w+$/);
export const Timestamp = z.string().regex(/^\d+\.\d+$/);

/**
 * Matches the event of a new message. It does not match edits, notices such as joins, or messages that have no user.
 */
const NewMessage = z.object({
  is_ext_shared_channel: z.boolean().default(false),
  event: z.object({
    type: z.enum(['message', 'app_mention']),
    subtype: z.enum(['file_share', 'thread_broadcast']).nullish(),
    bot_id: z.string().nullish(),
    edited: z.null().optional(),
    user: SlackId,
    user_team: z.string().optional(),
    channel: SlackId,
    ts: Timestamp,
    thread_ts: Timestamp.nullish(),
    text: z.string().default(''),
    files: z.array(SlackFile).nullish(),
  }),
});

export function readUserMessage(body: unknown, self: Self): UserMessage | undefined {
  const { data } = NewMessage.safeParse(body);
  if (data === undefined || isSelf(self, data.event) || data.event.user === 'USLACKBOT') return undefined;

  const { type, user, channel, ts, text } = data.event;
  const isForUs = type === 'app_mention' || mentionPattern(self).test(text);
  return {
    id: ['slack', self.team, channel, ...ts.split('.')].join('-'),
    user,
    team: data.event.user_team,
    channel,
    isDirect: isDirectChannel(channel),
    isSharedExternally: data.is_ext_shared_channel,
    ts,
    threadTs: data.event.thread_ts ?? ts,
    files: data.event.files ?? [],
    isThroughApp: Boolean(data.event.bot_id),
    text: typedText(text.replace(mentionPattern(self), '')),
    channels: Object.fromEntries([...text.matchAll(CHANNEL_LINK)].map(([, id = '', name = id]) => [name, id])),
    mentions: isForUs ? 'us' : /<(?:@|!(?:subteam|here|channel|everyone))/.test(text) ? 'others' : 'nobody',
  };
}

/** Matches a mention of the app, with any punctuation and spaces after it. */
export function mentionPattern({ user }: Self): RegExp {
  return new RegExp(`<@${user}(?:\\|[^<>]*)?>[:,]?[ \\u00a0]*`, 'g');
}
