import { setTimeout as sleep } from 'node:timers/promises';
import type { ConsumerMessages, JsMsg } from '@nats-io/jetstream';
import type { Logger } from '#libs/base';

/** Lets a handler await a promise without counting towards `concurrency`, so that later messages start meanwhile. */
export type Aside = (wait: Promise<void>) => Promise<void>;

interface PullerOptions {
  concurrency: number;
  fetch: (count: number) => Promise<ConsumerMessages>;
  deliver: (message: JsMsg, aside: Aside) => Promise<void>;
  /** The pause after a fetch that failed. */
  refetchMs: number;
  log: Logger;
}

export interface Puller {
  /** Abandons the current fetch, which a restarted server has forgotten. */
  refetch(): void;
  /** Takes no more messages, and resolves when the messages in progress are done. */
  finish(): Promise<void>;
}

/** Starts fetching messages. It asks only for as many as it can start at once, leaving the rest to other replicas. */
export function startPuller({ concurrency, fetch, deliver, refetchMs, log }: PullerOptions): Puller {
  const inHand = new Set<Promise<void>>();
  let batch: ConsumerMessages | undefined;
  let slotFreed = Promise.withResolvers<void>();
  let finishing = false;
  let setAside = 0;

  const aside: Aside = (wait) => {
    setAside += 1;
    slotFreed.resolve();
    return wait.finally(() => void (setAside -= 1));
  };

  function start(message: JsMsg): void {
    const work = deliver(message, aside)
      .catch((err: unknown) => log.warn({ err }, 'message could not be settled'))
      .finally(() => {
        inHand.delete(work);
        slotFreed.resolve();
      });
    inHand.add(work);
  }

  async function pull(): Promise<void> {
    const room = concurrency - (inHand.size - setAside);
    if (room <= 0) {
      slotFreed = Promise.withResolvers();
      return slotFreed.promise;
    }
    batch = await fetch(room);
    if (finishing) batch.stop();
    for await (const message of batch) start(message);
  }

  const loop = (async () => {
    while (!finishing) {
      await pull().catch((err: unknown) => {
        log.debug({ err }, 'fetch failed');
        return sleep(refetchMs);
      });
    }
  })();

  return {
    refetch: () => batch?.stop(),
    async finish() {
      finishing = true;
      batch?.stop();
      await loop;
      await Promise.all(inHand);
    },
  };
}
