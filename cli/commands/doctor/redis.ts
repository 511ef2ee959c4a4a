import { existsSync, mkdtempSync, readdirSync, statSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { messageOf, type Logger } from '#libs/base';
import type { Environment } from '#libs/config';
import { prepareRedis, reachRedis, serverUser, type ServiceName } from '#libs/runtime';
import { fault, ok, unproven, warning, type Finding, type Findings } from '#libs/sources/kit';
import { redisDirectory, removeAtExit } from '../../data-directory/files.ts';
import { runningSystem } from '../../data-directory/lock.ts';
import type { Part } from './part.ts';
import { asIdentity, checkProgram, checkUsers, checkVersion, type Server, type UserAccess } from './servers.ts';

const REDIS: Server = { title: 'Redis', name: 'redis', oldest: '7.0' };
const DURABLE = 'Set "appendonly yes" and "appendfsync always".';
const MANAGED =
  'Turn on the provider\'s persistence of every write. Where it has none, as on ElastiCache, add a replica with automatic failover, and run "opsgate backup" often.';
const AT_THE_PRIMARY = 'Give REDIS_URL an address that always leads to the primary.';

const REDIS_LOG_FOLDER = 'appendonlydir';
const MAX_COPY_MB = 200;

const Setting = z.tuple([z.string(), z.string()]);

type Info = Record<string, string | undefined>;

export function redisPart(given: Environment, log: Logger): Part {
  return {
    name: REDIS.title,
    async *probe(signal): Findings {
      const env = { ...given, REDIS_URL: given.REDIS_URL ?? runningSystem(given)?.redisUrl };
      if (!env.REDIS_URL) {
        yield await checkProgram(REDIS, signal);
        return yield* checkRedisFiles(redisDirectory(env));
      }
      const redis = await reachRedis(asIdentity(REDIS, env, 'setup'), log);

      async function tryAs(service: ServiceName): Promise<UserAccess> {
        const own = await reachRedis(asIdentity(REDIS, env, service), log).catch(() => undefined);
        own?.disconnect();
        if (!own) return 'refused';
        const dryRun = await redis.call('ACL', 'DRYRUN', serverUser(service), 'GET', 'a-key-of-no-service');
        return dryRun === 'OK' ? 'unconfined' : 'confined';
      }

      try {
        const lines = (await redis.info()).matchAll(/^(\w+):(.*)$/gm);
        const info: Info = Object.fromEntries(lines.map(([, name = '', value]) => [name, value]));
        yield checkVersion(REDIS, info.redis_version ?? '0', 'answers');
        if (info.redis_mode === 'sentinel')
          return yield fault('It is a Sentinel, which holds no data.', AT_THE_PRIMARY);
        if (info.cluster_enabled === '1') yield fault('It is a Redis Cluster.', 'Use a server with cluster mode off.');
        if (info.role === 'slave') yield fault('It is a replica, which takes no writes.', AT_THE_PRIMARY);
        yield await checkDurability(redis, info);
        yield checkEviction(info);
        yield* await checkUsers(REDIS, env, tryAs);
      } finally {
        redis.disconnect();
      }
    },
  };
}

async function checkDurability(redis: Redis, info: Info): Promise<Finding> {
  const setting = Setting.safeParse(await redis.call('CONFIG', 'GET', 'appendfsync').catch(() => undefined)).data?.[1];
  if (info.aof_enabled === '0') {
    // A provider that hides the settings from CONFIG GET does not allow CONFIG SET either, so the remedy differs.
    const isManaged = setting === undefined;
    return isManaged && Number(info.connected_slaves) > 0
      ? warning(
          'Only its replicas keep its data, so a failover can lose the record of a write that was sent.',
          'Freeze changes before a planned failover, and run "opsgate backup" often.',
        )
      : fault(
          'appendonly is off, so a restart forgets API keys, plans and which writes were sent.',
          isManaged ? MANAGED : DURABLE,
        );
  }
  if (setting === undefined) return unproven('The server does not show its settings. See that appendfsync is always.');
  return setting === 'always'
    ? ok('Every write reaches the disk before it is acknowledged.')
    : warning(`appendfsync is ${setting}, so a power cut can lose the record of a write that was sent.`, DURABLE);
}

function checkEviction({ maxmemory_policy: policy, maxmemory: limit }: Info): Finding {
  if (policy === undefined)
    return unproven('The server does not show its maxmemory-policy. See that it is noeviction.');
  if (policy === 'noeviction') return ok('No key is evicted.');
  return (limit === '0' ? warning : fault)(
    `maxmemory-policy is ${policy}, so plans and API keys can be evicted${limit === '0' ? ' once maxmemory is set' : ''}.`,
    'Set "maxmemory-policy noeviction".',
  );
}

/** Checks that the stopped Redis would start again. It tries a copy of the files, because a start may change them. */
async function* checkRedisFiles(directory: string): Findings {
  const files = join(directory, REDIS_LOG_FOLDER);
  if (!existsSync(files)) return;
  const bytes = readdirSync(files).reduce((sum, name) => sum + statSync(join(files, name)).size, 0);
  if (bytes > MAX_COPY_MB * 1_000_000)
    return yield unproven(`Its files are over ${MAX_COPY_MB} MB, and were not tried.`);

  const copy = mkdtempSync(join(tmpdir(), 'opsgate-doctor-'));
  removeAtExit(copy);
  await cp(files, join(copy, REDIS_LOG_FOLDER), { recursive: true });
  try {
    (await (await prepareRedis(copy)).start()).kill('SIGKILL');
    yield ok(`It starts on the data in ${directory}.`);
  } catch (error) {
    yield fault(`On the data in ${directory}, ${messageOf(error)}`, 'Mend the files as it says, or restore a backup.');
  }
}
