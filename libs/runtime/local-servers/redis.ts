import { existsSync, readFileSync } from 'node:fs';
import { glob, open } from 'node:fs/promises';
import { join } from 'node:path';
import { serverUser } from '../walls/identities.ts';
import { redisUsers } from '../walls/redis-users.ts';
import {
  setupUrl,
  claimAddress,
  configIn,
  HOST,
  launch,
  writeConfig,
  type LocalServer,
  type ServerProgram,
} from './launch.ts';

const REDIS: ServerProgram = { name: 'redis-server', ready: /Ready to accept connections/, error: /(?<=\d # ).+/ };
const BLOCK_BYTES = 4_096;

export async function prepareRedis(directory: string, secret?: string): Promise<LocalServer> {
  const { port, password } = await claimAddress(directory);
  const config = await writeConfig(directory, [
    `bind ${HOST}`,
    `port ${port}`,
    secret ? redisUsers(secret) : `requirepass ${password}`,
    `dir ${JSON.stringify(directory)}`,
    'appendonly yes',
    'appendfsync always',
    'maxmemory-policy noeviction',
    'save ""',
  ]);
  return {
    url: secret ? setupUrl('redis', port, secret) : `redis://:${password}@${HOST}:${port}`,
    async start(report) {
      for await (const file of glob('appendonlydir/*.incr.aof', { cwd: directory })) {
        const zeros = await trimZeros(join(directory, file));
        if (zeros > 0) report?.(`${REDIS.name}: Removed ${zeros} bytes of zeros from the end of ${file}.`);
      }
      return launch(REDIS, [config], report);
    },
  };
}

/**
 * Whether the users in Redis's last configuration were derived from one of these secrets. Undefined when Redis has not
 * run in this directory.
 */
export function hasRedisRunWith(directory: string, secrets: string[]): boolean | undefined {
  const signInOf = (users: string): string | undefined =>
    new RegExp(`${serverUser('setup')} on #\\w+`).exec(users)?.[0];
  const last = existsSync(configIn(directory)) ? signInOf(readFileSync(configIn(directory), 'utf8')) : undefined;
  return last === undefined ? undefined : secrets.some((secret) => signInOf(redisUsers(secret)) === last);
}

/**
 * Removes trailing zeros from an append-only file, and returns how many there were. A power cut during a write can
 * leave such zeros. Redis recovers from a last command that is cut short, but not from zeros. A whole command ends in a
 * line break, so no whole command is touched.
 */
async function trimZeros(path: string): Promise<number> {
  await using file = await open(path, 'r+');
  const { size } = await file.stat();
  let end = size;
  while (end > 0) {
    const start = Math.max(0, end - BLOCK_BYTES);
    const { buffer } = await file.read(Buffer.alloc(end - start), { position: start });
    end = start + buffer.findLastIndex((byte) => byte !== 0) + 1;
    if (end > start) break;
  }
  if (end < size) await file.truncate(end);
  return size - end;
}
