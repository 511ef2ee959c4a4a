// The inbox is the bulletins as one API key may see them. The console and the HTTP API both read it.
import { keyAsker, type ApiKey } from '#libs/access';
import type { ChannelRecord } from '#libs/signals';
import { isBulletinId, type KeptBulletin } from './bulletin.ts';
import type { BulletinStore } from './store.ts';

const THREADS_PER_PAGE = 20;
/** A page looks at no more threads than this, however few of them the reader may see. */
const MAX_SCANNED = 500;

export interface Thread {
  first: KeptBulletin;
  /** Oldest first. */
  replies: KeptBulletin[];
  /** How many earlier replies are not listed. */
  earlier: number;
}

export interface Inbox {
  /** Newest first. A thread's `cursor` rises with each new bulletin in it. `next` is the `before` of the next page. */
  page(before?: number): Promise<{ threads: (Thread & { cursor: number })[]; next: number | undefined }>;
  thread(id: string): Promise<Thread | undefined>;
  bulletin(id: string): Promise<KeptBulletin | undefined>;
}

export type OpenInbox = (key: ApiKey) => Promise<Inbox>;

export function createInbox(store: BulletinStore, channels: Pick<ChannelRecord, 'mayRead'>): OpenInbox {
  return async (key) => {
    const mayRead = await channels.mayRead({ asker: keyAsker(key), origin: { surface: 'http' } });

    function isVisible(kept: KeptBulletin): boolean {
      // A key does not inherit what was meant for an earlier key of its name.
      const isInherited = kept.place.kind === 'console' && kept.place.owner !== undefined && kept.at < key.createdAt;
      return mayRead(kept) && !isInherited;
    }

    async function bulletin(id: string): Promise<KeptBulletin | undefined> {
      const kept = isBulletinId(id) ? await store.read(id) : undefined;
      return kept && isVisible(kept) ? kept : undefined;
    }

    async function thread(id: string): Promise<Thread | undefined> {
      const first = await bulletin(id);
      if (!first) return undefined;
      const { replies, earlier } = await store.replies(id);
      return { first, replies: replies.filter(isVisible), earlier };
    }

    return {
      bulletin,
      thread,
      async page(before) {
        const listed = await store.threads(MAX_SCANNED + 1, before);
        const threads: (Thread & { cursor: number })[] = [];
        let scanned = 0;
        while (scanned < Math.min(listed.length, MAX_SCANNED) && threads.length < THREADS_PER_PAGE) {
          const batch = listed.slice(scanned, Math.min(scanned + THREADS_PER_PAGE - threads.length, MAX_SCANNED));
          const found = await Promise.all(batch.map(({ id }) => thread(id)));
          threads.push(...batch.flatMap(({ cursor }, index) => (found[index] ? [{ ...found[index], cursor }] : [])));
          scanned += batch.length;
        }
        return { threads, next: scanned < listed.length ? listed[scanned - 1]?.cursor : undefined };
      },
    };
  };
}
