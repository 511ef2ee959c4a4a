import type { Redis } from 'ioredis';
import { isRefusal, MAX_PAUSE_MS, type SlackApi } from '../client/api.ts';
import type { PostStamp } from './state.ts';

/** Slack can deliver an event for a day. */
const KEEP_SECONDS = 25 * 3_600;

export interface MessageRef {
  channel: string;
  ts: string;
}

/**
 * Slack has no idempotency key, and may carry out a call long after we gave up on it and sent it again. No search
 * can rule that out. So every message is reported here by whoever learns of it, from Slack's answer, a search or an
 * event. The first one to be reported stays, and any other is deleted.
 */
export interface Duplicates {
  /** The message that stays, if one has been reported. */
  first(stamp: PostStamp): Promise<MessageRef | undefined>;
  /** Returns the message that stays. */
  report(stamp: PostStamp, sent: MessageRef): Promise<MessageRef>;
  /** Deletes a message, unless it is gone or Slack forbids that. */
  remove(sent: MessageRef): Promise<void>;
  /** Call before files are searched for and sent again. Only those are compared, by name. */
  expectFiles(names: string[]): Promise<void>;
  reportFile(file: { id: string; name: string }): Promise<void>;
}

export function createDuplicates(api: SlackApi, redis: Redis): Duplicates {
  const messageKey = ({ id, generation }: PostStamp): string => `slack:first:${id}:${generation}`;
  const resentKey = (name: string): string => `slack:resent:${name}`;

  async function keepFirst(key: string, candidate: string): Promise<string> {
    return (await redis.set(key, candidate, 'EX', KEEP_SECONDS, 'NX', 'GET')) ?? candidate;
  }

  async function remove(sent: MessageRef): Promise<void> {
    await api('chat.delete', ({ chat }) => chat.delete(sent), MAX_PAUSE_MS).catch(ignoreRefusal);
  }

  return {
    remove,

    async first(stamp) {
      const stored = await redis.get(messageKey(stamp));
      return stored === null ? undefined : parseMessageRef(stored);
    },

    async report(stamp, sent) {
      const first = parseMessageRef(await keepFirst(messageKey(stamp), `${sent.channel} ${sent.ts}`));
      if (first.ts !== sent.ts) await remove(sent);
      return first;
    },

    async expectFiles(names) {
      await Promise.all(names.map((name) => redis.set(resentKey(name), 1, 'EX', KEEP_SECONDS)));
    },

    async reportFile({ id, name }) {
      if (!(await redis.exists(resentKey(name))) || (await keepFirst(`slack:first:file:${name}`, id)) === id) return;
      await api('files.delete', ({ files }) => files.delete({ file: id }), MAX_PAUSE_MS).catch(ignoreRefusal);
    },
  };
}

function parseMessageRef(stored: string): MessageRef {
  const [channel = '', ts = ''] = stored.split(' ');
  return { channel, ts };
}

function ignoreRefusal(error: unknown): void {
  if (!isRefusal(error)) throw error;
}
