import { hash } from 'node:crypto';
import type { Redis } from 'ioredis';
import { UNDO_SECONDS } from '#libs/changes';
import type { Request } from '#libs/messages';
import { claim } from './claims.ts';
import type { Results } from './results.ts';
import type { Clicker } from './surface.ts';

/** A press whose replica dies before it has a reply stands in the way for no longer than this. */
const OPEN_WITHIN_MS = 15_000;

/** The Slack thread, or the key. Whoever shares it sees the same cards. */
export function placeOf({ origin, conversation }: Pick<Request, 'origin' | 'conversation'>): string {
  if (origin.surface === 'slack') return `${origin.channel} ${origin.threadTs}`;
  return conversation.slice(0, conversation.lastIndexOf(':') + 1);
}

/**
 * Calls `open` for the clicker's request, unless the same was asked in the same place and has not ended.
 * Gives the id of the request that answers.
 */
export async function revisitOnce(
  { redis, results }: { redis: Redis; results: Pick<Results, 'summary'> },
  clicker: Clicker,
  { id, to }: NonNullable<Request['revisits']>,
  open: () => Promise<void>,
): Promise<string> {
  const key = `changes:${to}:${id}:${hash('sha256', placeOf(clicker))}`;
  const take = (ended = ''): Promise<string> => claim(redis, key, clicker.id, ended, OPEN_WITHIN_MS);

  let holder = await take();
  if (holder !== clicker.id) {
    const [reply, leftMs] = await Promise.all([results.summary(holder), redis.pttl(key)]);
    const isOpen = reply ? ['working', 'awaiting_approval'].includes(reply.status) : leftMs <= OPEN_WITHIN_MS;
    if (!isOpen) holder = await take(holder);
    if (holder !== clicker.id) return holder;
  }
  await open().catch(async (error: unknown) => {
    await redis.del(key);
    throw error;
  });
  await redis.expire(key, UNDO_SECONDS);
  return holder;
}
