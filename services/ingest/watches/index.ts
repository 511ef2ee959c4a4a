// Watches: reads that are kept, run on a schedule and judged. manage.ts makes and changes them, after a trial (trial.ts)
// and a check of the quota (quota.ts). runner.ts runs them, judging/ says what a result means, and tell.ts posts it.
import type { Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import type { Unasked } from '../bulletins/index.ts';
import type { Results } from '../results/results.ts';
import { createConclude } from './conclude.ts';
import { manageWatches } from './manage.ts';
import { createReads } from './reads.ts';
import { createRunner } from './runner.ts';
import { openWatchStore } from './store.ts';
import { createTell } from './tell.ts';
import { createTrial } from './trial.ts';
import type { Watches } from './watches.ts';

export type { Confirmation, Watches } from './watches.ts';
export { sayRule } from './judging/wording.ts';

export interface WatchService extends Watches {
  reseal(): Promise<void>;
  /** Starts running the watches that fall due. Returns a function that stops it. */
  start(): () => void;
}

export function createWatches(options: Service & Unasked & { results: Results }): WatchService {
  const { redis, sealer, policy, unattended, timings, log, now } = options;
  const store = openWatchStore(redis, sealer('watches'), log);
  const reads = createReads({ ...options, store });
  const tell = createTell(options);
  const conclude = createConclude(reads, tell, now);
  const advance = createRunner({ ...options, store, reads, conclude, tell });
  const share = Object.fromEntries(catalogs.flatMap(({ watchShare }) => Object.entries(watchShare?.(policy) ?? {})));

  unattended.onReply('watch', async (reply, { of }) => {
    const record = (await store.read(of))?.record;
    if (record) await (record.run?.id === reply.request.id ? advance(of) : conclude.showLook(record.watch, reply));
  });

  return {
    ...manageWatches({ ...options, store, reads, share, trial: createTrial({ ...options, reads }) }),
    reseal: () => store.reseal(),
    start: () => store.timers.run({ fire: advance, everyMs: timings.ingest.watchesMs, sideBySide: true, now, log }),
  };
}
