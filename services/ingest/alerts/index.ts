// Alerts from other systems. A webhook is stored before it is acknowledged, and told afterwards:
//   receivers, senders   the three endpoints, and their bodies as one shape
//   intake, merge        which thread an alert belongs to, by way of routing and rations, kept in the store
//   tell, storms         the thread's first message or a storm's summary, the timeline and the audit log
//   looks, look          what is read about an alert, and posted under it
//   mention              the same look, asked for under anyone's alert in Slack
import PQueue from 'p-queue';
import type { Service } from '#libs/runtime';
import type { Unasked } from '../bulletins/index.ts';
import { createAlertIntake } from './intake.ts';
import { createLooks } from './looks.ts';
import type { Delivery } from './senders.ts';
import { openGroupStore, RETRY_MS } from './store.ts';
import { openStorms } from './storms.ts';
import { createTeller } from './tell.ts';

const TOLD_AT_ONCE = 64;

export interface Alerts {
  /** Resolves once the delivery is durably stored. Throws `alerts_overloaded` if there is no room for it. */
  receive: (principal: string, delivery: Delivery) => Promise<void>;
  stop(): Promise<void>;
}

export function startAlerts(options: Service & Unasked): Alerts {
  const { redis, timings, now, log } = options;
  const store = openGroupStore(redis, options.sealer('conversations'), now);
  const storms = openStorms(options);
  const take = createAlertIntake({ ...options, store });
  const tell = createTeller({ ...options, store, storms, startLook: createLooks({ ...options, store }) });

  const queue = new PQueue({ concurrency: TOLD_AT_ONCE });
  const queued = new Set<string>();

  /** If this fails, or the replica dies, the group's timer has it tried again. */
  function tellSoon(id: string): void {
    if (queued.has(id) || queue.isPaused) return;
    queued.add(id);
    void queue.add(async () => {
      const isDone = await tell(id).catch((err: unknown) => {
        log.warn({ err, group: id }, 'an alert will be told later');
        return true;
      });
      queued.delete(id);
      if (!isDone) tellSoon(id);
    });
  }

  async function retry(id: string): Promise<void> {
    await store.untold.reschedule(id, now() + RETRY_MS);
    tellSoon(id);
  }

  const polling = { everyMs: timings.ingest.alertsMs, now, log };
  const timers = [store.untold.run({ ...polling, fire: retry }), storms.due.run({ ...polling, fire: storms.show })];

  return {
    async receive(principal, delivery) {
      for (const id of await take(principal, delivery)) tellSoon(id);
    },
    async stop() {
      for (const stop of timers) stop();
      queue.pause();
      queue.clear();
      await queue.onPendingZero();
    },
  };
}
