import type { Redis } from 'ioredis';
import type { Sealer } from '#libs/base';

/** A field that was removed or rewritten meanwhile, such as a revoked key, stays as it is. */
const REPLACE = `
if redis.call('HGET', KEYS[1], ARGV[1]) == ARGV[2] then redis.call('HSET', KEYS[1], ARGV[1], ARGV[3]) end`;

/** Moves the fields of a hash that never expires from a former key to the current one. */
export async function resealHash(redis: Redis, hash: string, sealer: Sealer, placePrefix = hash): Promise<void> {
  for (const [field, sealed] of Object.entries(await redis.hgetallBuffer(hash))) {
    const fresh = sealer.reseal(sealed, `${placePrefix}:${field}`);
    if (fresh) await redis.eval(REPLACE, 1, hash, field, sealed, fresh);
  }
}
