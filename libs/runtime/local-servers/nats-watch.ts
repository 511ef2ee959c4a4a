import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '#libs/base';
import { connectNats } from '../bus/connect.ts';
import { storageFault } from '../bus/server-checks.ts';
import { freeBytesIn, LEAST_FREE_BYTES } from './launch.ts';

const EVERY_MS = 1_000;
/** A server that is only busy, or just starting, fails one check but not several in a row. */
const FAILURES_IN_A_ROW = 3;

interface Watched {
  /** The set-up identity's. */
  url: string;
  directory: string;
  /** Must use SIGKILL, since a server in this state may ignore anything milder. */
  restart: (fault: string) => unknown;
  everyMs?: number;
}

/** After one failed write, NATS stays up but stores nothing more in that queue. Only a restart mends that. */
export async function watchNats(watched: Watched): Promise<{ stop: () => Promise<void> }> {
  const { url, directory, restart, everyMs = EVERY_MS } = watched;
  const connection = await connectNats({ NATS_URL: url }, 'setup');
  const stopping = new AbortController();
  let failures = 0;

  async function check(): Promise<void> {
    const asked = connection.info?.server_id;
    const fault = await storageFault(connection);
    // A server that has started meanwhile does not answer for the one before it.
    failures = fault === undefined || connection.info?.server_id !== asked ? 0 : failures + 1;
    if (fault === undefined || failures < FAILURES_IN_A_ROW) return;
    // On a disk that is still full, it could not recover its queues.
    if ((await freeBytesIn(directory)) < LEAST_FREE_BYTES || stopping.signal.aborted) return;
    failures = 0;
    await restart(fault);
  }

  const watching = (async () => {
    while (await sleep(everyMs, true, { signal: stopping.signal }).catch(() => false))
      await check().catch((error: unknown) => console.error(`NATS could not be checked (${messageOf(error)}).`));
  })();

  return {
    async stop() {
      stopping.abort();
      await connection.close();
      await watching;
    },
  };
}
