// Decides how a new thread is told, so that many alerts at once use up neither people's attention nor an API's quota.
import type { Redis } from 'ioredis';
import { placeId, type Place } from '#libs/messages';
import type { Telling } from './group.ts';

/** A thread takes a message of its own, one for its look, and one for a diagnosis. */
const MAX_MESSAGES = 14;
const MESSAGES_WITHIN_MS = 60_000;
/** Counted in zones and hosts. A first look at one takes up to 7 of the 300 GraphQL calls that 5 minutes allow. */
const MAX_LOOKS = 20;
const LOOKS_WITHIN_MS = 5 * 60_000;
/** A storm is over after this long with no new group. */
export const CALM_MS = 60_000;
/** A longer storm gets another summary, since nobody notices an edit of an old message. */
const LONGEST_STORM_MS = 15 * 60_000;

/**
 * Threads that are refused count against the messages too, so a storm lasts for as long as its rate does. The thread's
 * id names what it takes, so asking again takes nothing more.
 */
const ADMIT = `
local messages, looks, storm = unpack(KEYS)
local id, now, wanted, names = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local function take(key, count, withinMs)
  redis.call('ZREMRANGEBYSCORE', key, '-inf', now - withinMs)
  for each = 1, count do redis.call('ZADD', key, 'NX', now, id .. each) end
  redis.call('PEXPIRE', key, withinMs)
  return redis.call('ZCARD', key)
end
if take(messages, wanted, ${MESSAGES_WITHIN_MS}) > ${MAX_MESSAGES} then
  local current, began, last = unpack(redis.call('HMGET', storm, 'id', 'began', 'last'))
  if not current or now - last > ${CALM_MS} or now - began > ${LONGEST_STORM_MS} then current, began = id, now end
  redis.call('HSET', storm, 'id', current, 'began', began, 'last', now)
  redis.call('PEXPIRE', storm, ${LONGEST_STORM_MS})
  return {'storm', current}
end
if take(looks, names, ${LOOKS_WITHIN_MS}) <= ${MAX_LOOKS} then return {'admitted'} end
for each = 1, names do redis.call('ZREM', looks, id .. each) end
return {'rationed'}`;

export interface Wish {
  thread: string;
  place: Place;
  kind: 'look' | 'diagnosis' | 'plain' | 'test';
  /** How many zones and hosts its look would examine. */
  names: number;
}

export async function admit(redis: Redis, { thread, place, kind, names }: Wish, now: number): Promise<Telling> {
  const messages = { plain: 1, test: 1, look: 2, diagnosis: 3 }[kind];
  // A diagnosis takes the first look again, and a look at no zone still reads the changes.
  const looks = (messages - 1) * Math.max(1, names);
  const keys = ['alerts:messages', 'alerts:looks', `alerts:storm-in:${placeId(place)}`];
  const [verdict, storm = ''] = (await redis.eval(ADMIT, 3, ...keys, `${thread}-`, now, messages, looks)) as string[];
  if (verdict === 'storm') return { kind: 'storm', storm };
  return { kind: verdict === 'rationed' ? verdict : kind };
}
