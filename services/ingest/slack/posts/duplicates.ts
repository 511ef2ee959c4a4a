import type { Redis } from 'ioredis';
import { isRefusal, MAX_PAUSE_MS, type SlackApi } from '../client/api.ts';
import type { PostStamp } from './state.ts';

/** How long a reported message is remembered. Slack can deliver an event up to a day late. */
const KEEP_SECONDS = 25 * 3_600;

export interface MessageRef {
  channel: string;
  ts: string;
}

/**
 * Deletes duplicate messages. Slack has no idempotency key, and may carry out a call long after we gave up and sent the
 * call again. No search can rule that out. So every message of ours is reported here as soon as it turns up in Slack's
 * response, a search or an event. The first copy to be reported is kept, and any other copy is deleted.
 */
export interface Duplicates {
  /** Returns the copy that is kept, if any copy has been reported. */
  first(stamp: PostStamp): Promise<MessageRef | undefined>;
  /** Reports a copy of a message, and deletes it unless it is the first. Returns the copy that is kept. */
  report(stamp: PostStamp, sent: MessageRef): Promise<MessageRef>;
  /** Deletes a message, unless it is gone or Slack forbids that. */
  remove(sent: MessageRef): Promise<void>;
  /**
   * Marks these file names as possible duplicates. Call this before searching for the files and sending them again.
   * `reportFile` checks only the names that were marked.
   */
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
