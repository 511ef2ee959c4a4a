import type { Redis } from 'ioredis';
import type { Sealer } from '#libs/base';

/** Replaces a field only if it is unchanged. So a field removed meanwhile, such as a revoked key, is not revived. */
const REPLACE = `
if redis.call('HGET', KEYS[1], ARGV[1]) == ARGV[2] then redis.call('HSET', KEYS[1], ARGV[1], ARGV[3]) end`;

/** Re-encrypts, under the current key, the fields of a never-expiring hash that were encrypted under a former key. */
export async function resealHash(redis: Redis, hash: string, sealer: Sealer, placePrefix = hash): Promise<void> {
  for (const [field, sealed] of Object.entries(await redis.hgetallBuffer(hash))) {
    const fresh = sealer.reseal(sealed, `${placePrefix}:${field}`);
    if (fresh) await redis.eval(REPLACE, 1, hash, field, sealed, fresh);
  }
}
