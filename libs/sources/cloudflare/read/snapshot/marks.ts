// Makes opsgate's own writes count at once, though Cloudflare's audit log lags. The approval service marks what it
// writes to, and the query service can only read the marks.
import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { DAY_MS, LOG_LAG_MS } from './limits.ts';
import { reachOfWrite } from './reach.ts';

/** Holds a new value after each write. It outlives every reply that was kept before the write. */
const writtenKey = (id: string): string => `snapshot-mark:written:${id}`;
/** Exists while a write may yet be applied. If its outcome is never known, it lasts until the audit log can tell. */
const sendingKey = (id: string): string => `snapshot-mark:sending:${id}`;

/** Marks a write's zone, or its account if any zone may change. Call it before the write is sent, and again after. */
export async function markWrite(
  redis: Redis,
  { method, path }: { method: string; path: string },
  state: 'sending' | 'settled',
): Promise<void> {
  const id = path.split('/')[2];
  if (id === undefined || reachOfWrite(method, path) === 'none') return;
  await Promise.all([
    redis.set(writtenKey(id), randomUUID(), 'PX', DAY_MS),
    state === 'sending' ? redis.set(sendingKey(id), 1, 'PX', LOG_LAG_MS) : redis.unlink(sendingKey(id)),
  ]);
}

/** Returns a text that changes with each write to these zones or accounts, or undefined while one is being sent. */
export async function readMarks(redis: Redis, ids: string[]): Promise<string | undefined> {
  const marks = await redis.mget(...ids.map(sendingKey), ...ids.map(writtenKey));
  return marks.slice(0, ids.length).some(Boolean) ? undefined : marks.slice(ids.length).join();
}
