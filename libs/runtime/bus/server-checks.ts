// Asks a NATS server whether it stores messages safely. The launcher and `opsgate doctor` use this.
import { jetstreamManager } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';
import { z } from 'zod';
import { messageOf } from '#libs/base';

const TIMEOUT_MS = 3_000;
const FIRST_TO_SYNC = '2.10';

/** The subjects on which a server reports its own health and settings. */
export const SERVER_REPORTS = { health: '$SYS.REQ.SERVER.PING.HEALTHZ', settings: '$SYS.REQ.SERVER.PING.VARZ' };

const Health = z.object({ data: z.object({ error: z.string().optional() }) });
const Settings = z.object({
  data: z.object({ jetstream: z.object({ config: z.object({ sync_always: z.boolean().default(false) }) }) }),
});

export const canSync = (version: string): boolean => version.localeCompare(FIRST_TO_SYNC, 'en', { numeric: true }) >= 0;

/** Whether a message is on disk before it is acknowledged. Undefined when the server does not tell this user. */
export async function syncsEveryMessage(connection: NatsConnection): Promise<boolean | undefined> {
  if (!canSync(connection.info?.version ?? '0')) return false;
  return Settings.safeParse(await requestReport(connection, 'settings')).data?.data.jetstream.config.sync_always;
}

/** Why the server cannot store messages, or undefined if it can. After a failed write, a server says so or hangs. */
export async function storageFault(connection: NatsConnection): Promise<string | undefined> {
  try {
    const { streams } = await jetstreamManager(connection, { checkAPI: false, timeout: TIMEOUT_MS });
    await streams.list().next();
  } catch (error) {
    return `its queues do not answer: ${messageOf(error)}`;
  }
  return Health.safeParse(await requestReport(connection, 'health')).data?.data.error;
}

/** Asks the server for a report. A server without opsgate's users answers only its system account. */
function requestReport(connection: NatsConnection, name: keyof typeof SERVER_REPORTS): Promise<unknown> {
  return connection
    .request(SERVER_REPORTS[name], '', { timeout: TIMEOUT_MS })
    .then((reply) => reply.json())
    .catch(() => undefined);
}
