// The timed changes that stand now. The approval service keeps this list in step with its own records, and the ingest
// service, which may not open those records, reads it.
import type { Redis } from 'ioredis';
import type { Sealer } from '#libs/base';
import { ActiveChange } from '#libs/messages';

/** A Redis hash with one field for each timed change. Its values are sealed with the key `active`. */
export const ACTIVE_KEY = 'active';

export function sealActiveChange(sealer: Sealer, id: string, change: ActiveChange): Buffer {
  return sealer.seal(change, `${ACTIVE_KEY}:${id}`);
}

/**
 * Lists the changes by their end, soonest first. There is one for each step, so several may share a request. `unread`
 * counts those that stand too, but were sealed under a secret since dropped, or by a later release.
 */
export async function readActiveChanges(
  redis: Redis,
  sealer: Sealer,
): Promise<{ changes: ActiveChange[]; unread: number }> {
  const stored = Object.entries(await redis.hgetallBuffer(ACTIVE_KEY));
  const changes = stored.flatMap(([id, sealed]) => {
    try {
      return ActiveChange.parse(sealer.open(sealed, `${ACTIVE_KEY}:${id}`));
    } catch {
      return [];
    }
  });
  changes.sort((a, b) => Date.parse(a.endsAt) - Date.parse(b.endsAt));
  return { changes, unread: stored.length - changes.length };
}
