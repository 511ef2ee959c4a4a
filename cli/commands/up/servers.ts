// The NATS and Redis servers that `up` runs on the data directory.
import { join } from 'node:path';
import { prepareNats, prepareRedis, watchNats } from '#libs/runtime';
import { supervise, type Supervised } from './supervisor.ts';

export interface OwnServer extends Supervised {
  /** The server's address, without its password. */
  url: string;
}

const withoutPassword = (url: string): string => Object.assign(new URL(url), { password: '' }).href;

export async function runNats(dataDirectory: string, secret: string): Promise<OwnServer> {
  const directory = join(dataDirectory, 'nats');
  const server = await prepareNats(directory, secret);
  const running = await supervise('nats-server', () => server.start(console.error));
  function restart(fault: string): void {
    console.error(`nats-server cannot store messages (${fault}).`);
    running.restart();
  }
  const watch = await watchNats({ url: server.url, directory, restart }).catch(async (error: unknown) => {
    await running.stop();
    throw error;
  });
  return { url: withoutPassword(server.url), stop: () => watch.stop().then(() => running.stop()) };
}

export async function runRedis(dataDirectory: string, secret: string): Promise<OwnServer> {
  const server = await prepareRedis(join(dataDirectory, 'redis'), secret);
  const running = await supervise('redis-server', () => server.start(console.error));
  return { url: withoutPassword(server.url), stop: () => running.stop() };
}
