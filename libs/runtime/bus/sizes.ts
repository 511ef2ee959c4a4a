import type { JetStreamManager } from '@nats-io/jetstream';

const MAX_STREAM_BYTES = 256 * 2 ** 20;
/** The account may have other streams, and a later opsgate more queues. */
const SHARE_OF_ACCOUNT = 0.5;

/** The size for each of `streams` new streams. Undefined unless the account demands one, as managed accounts may. */
export async function requiredBytes(
  manager: JetStreamManager,
  streams: number,
  replicas: number,
): Promise<number | undefined> {
  const account = await manager.getAccountInfo();
  // An account has either one set of limits, or one for each number of replicas.
  const { limits } = Object.entries(account.tiers ?? {}).find(([tier]) => tier === `R${replicas}`)?.[1] ?? account;
  if (!limits.max_bytes_required) return undefined;
  const share = Math.floor((limits.max_storage * SHARE_OF_ACCOUNT) / (streams * replicas));
  // A limit that is not set is zero or negative.
  return Math.min(...[share, limits.storage_max_stream_bytes, MAX_STREAM_BYTES].filter((bytes) => bytes > 0));
}
