// The fake Slack's people, channels and messages.
import { wordsIn } from './blocks.ts';

/** Ids and credentials of the fake workspace. */
export const SLACK = {
  team: 'T0HOME',
  botUser: 'U0OPSGATE',
  bot: 'B0OPSGATE',
  botToken: 'xoxb-fake-bot',
  appToken: 'xapp-fake-app',
  signingSecret: 'fake-signing-secret',
};

export interface Message {
  channel: string;
  ts: string;
  thread_ts?: string;
  user?: string;
  bot_id?: string;
  subtype?: string;
  text: string;
  blocks?: unknown[];
  attachments?: unknown[];
  metadata?: unknown;
  /** `url` is for a file that is said to be somewhere other than Slack's file host. */
  files?: { id?: string; name: string; content: string; url?: string }[];
  /** What it showed before each edit. */
  earlier?: string[];
}

type Channel = Partial<
  Record<'isPrivate' | 'isGroupMessage' | 'isSharedExternally' | 'isLeft' | 'isArchived', boolean>
>;

export type Workspace = ReturnType<typeof createWorkspace>;

export function createWorkspace() {
  const messages: Message[] = [];
  let lastMicros = 0;

  return {
    messages,
    /** Set it to put the workspace on Enterprise Grid. */
    organization: undefined as string | undefined,
    /** What was shown to one person alone. */
    ephemerals: [] as Omit<Message, 'ts'>[],
    /** What `users.info` knows. A test may add or change people. */
    users: new Map<string, object>([
      ['U0ALICE', { tz: 'Asia/Seoul', real_name: 'Alice' }],
      ['U0BOB', { tz: 'America/New_York', real_name: 'Bob' }],
      ['U0CAROL', {}],
      ['U0ALERTS', { is_bot: true }],
      ['U0GUEST', { is_restricted: true }],
      ['U0OUTSIDER', { team_id: 'T0OTHER' }],
    ]),
    groups: new Map([['S0ONCALL', ['U0BOB']]]),
    /** The conversations that the app is in, besides direct messages. */
    channels: new Map<string, Channel>([
      ['C0OPS', {}],
      ['C0RANDOM', {}],
      ['C0APPROVALS', {}],
      ['C0PRIVATE', { isPrivate: true }],
      ['C0TRIO', { isGroupMessage: true }],
      ['C0SHARED', { isSharedExternally: true }],
    ]),

    add(message: Omit<Message, 'ts'>): Message {
      lastMicros = Math.max(lastMicros + 1, Date.now() * 1000);
      const stored = { ...message, ts: String(lastMicros).replace(/\d{6}$/, '.$&') };
      messages.push(stored);
      return stored;
    },

    /** The parent first. */
    thread(channel: string, ts: string): Message[] {
      return messages.filter((message) => message.channel === channel && [message.ts, message.thread_ts].includes(ts));
    },
  };
}

/** The id of a person's direct messages with the app. */
export function directChannel(user: string): string {
  return `D${user.slice(1)}`;
}

export function kindOf(
  { channels, users }: Workspace,
  channel: string,
): 'channel' | 'group' | 'im' | 'mpim' | undefined {
  if ([...users.keys()].map(directChannel).includes(channel)) return 'im';
  if (!channels.has(channel)) return undefined;
  if (channels.get(channel)?.isGroupMessage) return 'mpim';
  return channels.get(channel)?.isPrivate ? 'group' : 'channel';
}

/** What a reader sees: the blocks, or the text when there are none. */
export function shownText({ text, blocks }: Pick<Message, 'text' | 'blocks'>): string {
  return blocks?.length ? wordsIn(blocks).join('\n') : text;
}

/** Rewrites typed text as Slack does: entities, then links, addresses and `@opsgate` or `@U0BOB` as mentions. */
export function asReceived(typed: string): string {
  const linkable = /https?:\/\/[!-~]+|[\w.]+@[\w.]+\.[a-z]+|@opsgate|@U0\w+|\b(?:[a-z\d-]+\.)+(?:com|org|net)\b/gi;
  return typed
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(linkable, (word) => {
      if (word.startsWith('@')) return `<@${word === '@opsgate' ? SLACK.botUser : word.slice(1)}>`;
      if (word.includes('://')) return `<${word}>`;
      return `<${word.includes('@') ? 'mailto:' : 'http://'}${word}|${word}>`;
    });
}
