import { setTimeout as sleep } from 'node:timers/promises';
import { prepareNats, prepareRedis, watchNats } from '#libs/runtime';
import { fromPath, type TestServer } from '#test/servers';
import { mountSmallDisk } from '#test/small-disk';

const DISK_MEGABYTES = 256;
const MAX_STARTS = 120;
const RESTART_AFTER_MS = 500;

/** Something that can be made to fail, and then to work again. */
export interface Breakable {
  kill(): Promise<unknown>;
  revive(): Promise<unknown>;
}

/** NATS and Redis on one small disk, restarted when they fail as `opsgate up` would. */
export interface Storage extends AsyncDisposable {
  nats: TestServer;
  redis: TestServer;
  /** Killing it fills it. Undefined where this user may not mount a disk. */
  disk: Breakable | undefined;
}

export async function startStorage(secret: string): Promise<Storage> {
  await using stack = new AsyncDisposableStack();
  const disk = stack.use(mountSmallDisk(DISK_MEGABYTES));
  const start = async (prepare: typeof prepareNats): Promise<Supervised> =>
    stack.adopt(supervised(await fromPath(prepare, secret, disk?.path)), (server) =>
      server.stop().then(() => undefined),
    );
  const [nats, redis] = [await start(prepareNats), await start(prepareRedis)];
  if (disk) stack.defer((await watchNats({ url: nats.url, directory: disk.path, restart: nats.restart })).stop);

  const held = stack.move();
  return {
    nats,
    redis,
    disk: disk && {
      kill: async () => disk.fill(),
      revive() {
        disk.free();
        // Redis exits when it cannot append.
        return redis.restart();
      },
    },
    [Symbol.asyncDispose]: () => held.disposeAsync(),
  };
}

interface Supervised extends TestServer {
  /** Does nothing to a server that was killed on purpose and is still meant to be down. */
  restart: () => Promise<unknown>;
}

function supervised(server: TestServer): Supervised {
  let isHeldDown = false;
  let last: Promise<unknown> = Promise.resolve();
  const inTurn = (act: () => Promise<unknown>): Promise<unknown> => (last = last.then(act));

  async function start(): Promise<unknown> {
    for (let tries = 1; ; tries++) {
      try {
        return await server.revive();
      } catch (error) {
        // The disk may be full just now.
        if (tries === MAX_STARTS) throw error;
        await sleep(RESTART_AFTER_MS);
      }
    }
  }

  return {
    url: server.url,
    stop: () => server.stop(),
    kill: () => inTurn(() => ((isHeldDown = true), server.kill())),
    revive: () => inTurn(() => ((isHeldDown = false), start())),
    restart: () => inTurn(async () => isHeldDown || server.kill().then(start)),
  };
}
