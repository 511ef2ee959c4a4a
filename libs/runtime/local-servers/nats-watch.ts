import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '#libs/base';
import { connectNats } from '../bus/connect.ts';
import { storageFault } from '../bus/server-checks.ts';
import { freeBytesIn, LEAST_FREE_BYTES } from './launch.ts';

const EVERY_MS = 1_000;
/** A server that is only busy, or just starting, fails one check but not several in a row. */
const FAILURES_IN_A_ROW = 3;

interface Watched {
  /** The server's address, with the set-up identity's credentials. */
  url: string;
  directory: string;
  /** Restarts the server. It must use SIGKILL, since a server that cannot store messages may ignore other signals. */
  restart: (fault: string) => unknown;
  everyMs?: number;
}

/**
 * Restarts NATS when it cannot store messages. After one failed write, NATS stays up but stores nothing more in that
 * queue, and only a restart fixes it.
 */
export async function watchNats(watched: Watched): Promise<{ stop: () => Promise<void> }> {
  const { url, directory, restart, everyMs = EVERY_MS } = watched;
  const connection = await connectNats({ NATS_URL: url }, 'setup');
  const stopping = new AbortController();
  let failures = 0;

  async function check(): Promise<void> {
    const asked = connection.info?.server_id;
    const fault = await storageFault(connection);
    // If the server restarted during the check, the failure is not counted against the new server.
    failures = fault === undefined || connection.info?.server_id !== asked ? 0 : failures + 1;
    if (fault === undefined || failures < FAILURES_IN_A_ROW) return;
    // A restart waits until the disk has room, because NATS cannot recover its queues on a full disk.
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
