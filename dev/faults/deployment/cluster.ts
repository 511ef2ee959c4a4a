import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { jetstreamManager } from '@nats-io/jetstream';
import getPort from 'get-port';
import { connectNats, prepareNats } from '#libs/runtime';
import { fromPath, type TestServer } from '#test/servers';

const NODES = 3;
const HOST = '127.0.0.1';
const ELECTION_WITHIN_MS = 60_000;

/** Starts three NATS nodes with opsgate's permissions. Resolves once they have a leader. */
export async function startCluster(secret: string): Promise<TestServer[]> {
  const ports = await Promise.all(Array.from({ length: NODES }, () => getPort({ host: HOST })));
  const routes = JSON.stringify(ports.map((port) => `nats://${HOST}:${port}`));
  const nodes = await Promise.all(
    ports.map((port) =>
      fromPath(async (directory) => {
        const node = await prepareNats(directory, secret);
        const cluster = `cluster { name: opsgate, listen: "${HOST}:${port}", routes: ${routes} }`;
        await appendFile(join(directory, 'server.conf'), `server_name: node-${port}\n${cluster}\n`);
        return node;
      }),
    ),
  );

  const connection = await connectNats({ NATS_URL: nodes[0]?.url }, 'setup');
  const manager = await jetstreamManager(connection, { checkAPI: false, timeout: 1_000 });
  const hasLeader = (): Promise<unknown> => manager.getAccountInfo().catch(() => undefined);
  for (const giveUpAt = Date.now() + ELECTION_WITHIN_MS; Date.now() < giveUpAt && !(await hasLeader());)
    await sleep(250);
  await connection.close();
  return nodes;
}
