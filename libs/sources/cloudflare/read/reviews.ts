// Keeps what each review found, sealed in Redis, so that the next one can say what is new.
import type { ReaderOptions } from '#libs/sources/kit';
import { CloudflarePolicy } from '../catalog/policy.ts';
import { ZoneMemory, type Reviews } from '../catalog/review.ts';

/** Long enough for a review that is made once a year. */
const KEPT_DAYS = 400;

export function createReviews({
  redis,
  snapshot,
  policy,
}: Pick<ReaderOptions, 'redis' | 'snapshot' | 'policy'>): Reviews {
  const sealer = snapshot?.sealer;
  const keyOf = (name: string): string => `review:${name}`;
  return {
    accepted: CloudflarePolicy.parse(policy ?? {}).acceptedFindings,

    async recall(name) {
      const sealed = sealer && (await redis.getBuffer(keyOf(name)));
      if (!sealed) return undefined;
      try {
        return ZoneMemory.parse(sealer.open(sealed, keyOf(name)));
      } catch {
        // Its key has been retired, or a later release wrote it. The zone then starts afresh.
        return undefined;
      }
    },

    async remember(name, memory) {
      if (sealer) await redis.set(keyOf(name), sealer.seal(memory, keyOf(name)), 'EX', KEPT_DAYS * 86_400);
    },
  };
}
