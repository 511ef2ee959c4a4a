// Lets a test manage watches beside a running system, whose own ingest service runs them.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WatchDraft } from '#libs/messages';
import type { AuditSubject } from '#libs/runtime';
import { openBulletinStore } from '../../services/ingest/bulletins/store.ts';
import { createWatches } from '../../services/ingest/watches/index.ts';
import { openWatchStore } from '../../services/ingest/watches/store.ts';
import { openUnasked } from './unasked.ts';

const SETTLE_MS = 30_000;

export async function openWatches(system: Parameters<typeof openUnasked>[0], now = Date.now) {
  const unasked = await openUnasked(system, now);
  const { service } = unasked;
  const watches = createWatches({ ...service, ...unasked });
  const store = openWatchStore(service.redis, service.sealer('watches'), service.log);
  const bulletins = openBulletinStore(service.redis, service.sealer('conversations'), now);
  const seen = new Set<string>();

  /** A request of the key with this name. */
  const by = (name = 'admin'): AuditSubject => ({
    id: randomUUID(),
    asker: { id: `key:${name}`, sources: ['*'], person: name, memberships: [] },
    origin: { surface: 'http' },
    conversation: `key:${name}`,
  });

  /** Waits until no watch is due or running. */
  async function settle(withinMs = SETTLE_MS) {
    for (const deadline = Date.now() + withinMs; Date.now() < deadline; await sleep(50)) {
      if ((await store.all()).every(({ run, due = Infinity }) => !run && due > now())) return;
    }
    throw new Error('The watches did not settle');
  }

  return {
    ...watches,
    by,
    store,
    settle,
    make: (draft: Pick<WatchDraft, 'read' | 'rule'> & Partial<WatchDraft>, name = 'admin') =>
      watches.create(
        {
          words: 'watch it',
          language: 'en',
          timezone: 'UTC',
          place: { kind: 'console', owner: `key:${name}` },
          ...draft,
        },
        by(name),
      ),
    /** The bulletins that have come since the last call, oldest first in each thread. */
    async news() {
      const threads = (await bulletins.threads(5_000)).toReversed();
      const all = await Promise.all(
        threads.map(async ({ id }) => [(await bulletins.read(id)) ?? [], (await bulletins.replies(id)).replies].flat()),
      );
      const fresh = all.flat().filter(({ id }) => !seen.has(id));
      for (const { id } of fresh) seen.add(id);
      return fresh.map(({ shown, ...bulletin }) => ({ ...bulletin, ...shown.answer, request: shown.request }));
    },
    stop: () => unasked.stop(),
  };
}
