import { execFileSync } from 'node:child_process';
import { Redis } from 'ioredis';
import pMap from 'p-map';
import { KEY_PREFIX } from '#libs/messages';
import { readQueues, type Queues } from '../deployment/queues.ts';
import type { Replica } from '../deployment/replica.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { heldMegabytes } from './heap.ts';

/** For these prefixes, the second part of a key belongs to its family name too, as in `slack:post`. */
const TWO_WORD_FAMILIES = /^(slack|plans|changes):[a-z-]+/;
const COUNTERS: Record<string, string> = { hash: 'hlen', list: 'llen', set: 'scard', zset: 'zcard' };

/** Totals for the Redis keys that share a prefix. */
export interface KeyFamily {
  keys: number;
  bytes: number;
  /** The longest TTL among them. */
  ttlSeconds: number;
  /** How many members are held by keys that never expire. */
  persistent: number;
}

export interface Sample {
  minutes: number;
  /** How many have been sent so far. */
  requests: number;
  /** Resident memory, by replica. The number of sandbox processes varies, so only the largest of them is listed. */
  megabytes: Record<string, number>;
  /** What each replica still holds after a full collection. */
  held: Record<string, number>;
  families: Record<string, KeyFamily>;
  queues: Queues;
}

export async function measure({
  replicas,
  redis,
  env,
}: Pick<Deployment, 'replicas' | 'redis' | 'env'>): Promise<Omit<Sample, 'minutes' | 'requests'>> {
  return {
    megabytes: Object.fromEntries(replicas.flatMap((replica) => residentRows(replica.name, replica.pids()))),
    held: Object.fromEntries(await pMap(replicas, heldBy, { concurrency: 1 })),
    families: await familiesIn(redis.url),
    queues: await readQueues(env),
  };
}

async function heldBy(replica: Replica): Promise<[string, number]> {
  const [pid] = replica.pids();
  if (pid === undefined) throw new Error(`${replica.name} is not running`);
  return [replica.name, await heldMegabytes(pid, () => replica.logs())];
}

function residentRows(name: string, [own, ...children]: number[]): [string, number][] {
  const lines: [string, number][] = [[name, largestResidentMb([own ?? 0])]];
  return children.length > 0 ? [...lines, [`${name}, sandbox`, largestResidentMb(children)]] : lines;
}

function largestResidentMb(pids: number[]): number {
  const kilobytes = execFileSync('ps', ['-o', 'rss=', '-p', pids.join()], { encoding: 'utf8' }).trim().split(/\s+/);
  return Math.round(Math.max(...kilobytes.map(Number)) / 1024);
}

async function familiesIn(url: string): Promise<Sample['families']> {
  const redis = new Redis(url, { enableAutoPipelining: true });
  const families: Sample['families'] = {};

  async function count(key: string): Promise<void> {
    const [bytes, ttl, type] = await Promise.all([redis.memory('USAGE', key), redis.ttl(key), redis.type(key)]);
    const counter = COUNTERS[type];
    const persistent = ttl !== -1 ? 0 : counter ? Number(await redis.call(counter, key)) : 1;
    const name = key.slice(KEY_PREFIX.length);
    const familyName = TWO_WORD_FAMILIES.exec(name)?.[0] ?? name.replace(/:.*/, '');
    const family = (families[familyName] ??= { keys: 0, bytes: 0, ttlSeconds: 0, persistent: 0 });
    family.keys++;
    family.bytes += bytes ?? 0;
    family.persistent += persistent;
    family.ttlSeconds = Math.max(family.ttlSeconds, ttl);
  }

  await pMap(await redis.keys('*'), count, { concurrency: 100 }).finally(() => redis.disconnect());
  return families;
}
