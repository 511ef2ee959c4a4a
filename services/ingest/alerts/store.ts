// Keeps groups of alerts in Redis, encrypted. A group is written together with the timer that has it told, so an alert
// that was acknowledged is told even if this replica dies.
import type { Redis } from 'ioredis';
import type { Sealer } from '#libs/base';
import { KEY_PREFIX } from '#libs/messages';
import { openTimers, type Timers } from '#libs/runtime';
import { Group } from './group.ts';

const KEEP_DAYS = 30;
const KEEP_SECONDS = KEEP_DAYS * 86_400;
const MAX_GROUPS = 10_000;
const MAX_BYTES = 64_000_000;
/** How long the replica that took a delivery has to tell of it, before any replica tries. */
export const RETRY_MS = 5_000;

/** A hash of the sealed group, its revision, and the revision up to which it has been told. */
const groupKey = (id: string): string => `alerts:group:${id}`;
const BY_AGE = 'alerts:groups';
/** The size of each group, and their `total`. */
const SIZES = 'alerts:sizes';
const UNTOLD = 'alerts:untold';

/** To make room it drops the groups that were heard of longest ago, but never one that is still to be told. */
const WRITE = `
local group, byAge, sizes, untold = unpack(KEYS)
local id, revision, sealed, now = ARGV[1], tonumber(ARGV[2]), ARGV[3], tonumber(ARGV[4])
if tonumber(redis.call('HGET', group, 'revision') or 0) ~= revision - 1 then return 'changed' end
local function size(field) return tonumber(redis.call('HGET', sizes, field) or 0) end
while size('total') + #sealed - size(id) > ${MAX_BYTES} or redis.call('ZCARD', byAge) > ${MAX_GROUPS} do
  local oldest = redis.call('ZRANGE', byAge, 0, 0)[1]
  if not oldest or oldest == id then break end
  if redis.call('ZSCORE', untold, oldest) then return 'full' end
  redis.call('DEL', '${KEY_PREFIX}${groupKey('')}' .. oldest)
  redis.call('HSET', sizes, 'total', size('total') - size(oldest))
  redis.call('HDEL', sizes, oldest)
  redis.call('ZREM', byAge, oldest)
end
redis.call('HSET', sizes, 'total', size('total') + #sealed - size(id), id, #sealed)
redis.call('HSET', group, 'revision', revision, 'sealed', sealed)
redis.call('ZADD', byAge, now, id)
redis.call('ZADD', untold, 'NX', now + ${RETRY_MS}, id)
for _, key in ipairs(KEYS) do redis.call('EXPIRE', key, ${KEEP_SECONDS}) end
return 'written'`;

const MARK_TOLD = `
local group, untold = unpack(KEYS)
local id, told = ARGV[1], tonumber(ARGV[2])
local revision = tonumber(redis.call('HGET', group, 'revision') or 0)
if revision > 0 and told > tonumber(redis.call('HGET', group, 'told') or 0) then redis.call('HSET', group, 'told', told) end
if revision > told then return 0 end
redis.call('ZREM', untold, id)
return 1`;

export interface GroupStore {
  /** A group that was sealed under a secret since dropped, or by a later release, counts as missing. */
  read(id: string): Promise<{ group: Group | undefined; revision: number; told: number }>;
  /** Writes only over the revision before the group's own. */
  write(group: Group): Promise<'written' | 'changed' | 'full'>;
  /** Returns false if the group has changed since that revision. */
  markTold(id: string, revision: number): Promise<boolean>;
  untold: Timers;
}

export function openGroupStore(redis: Redis, sealer: Sealer, now: () => number): GroupStore {
  function open(id: string, sealed: Buffer | null | undefined): Group | undefined {
    try {
      return sealed ? Group.parse(sealer.open(sealed, groupKey(id))) : undefined;
    } catch {
      return undefined;
    }
  }

  return {
    untold: openTimers(redis, UNTOLD),

    async read(id) {
      const [sealed, revision, told] = await redis.hmgetBuffer(groupKey(id), 'sealed', 'revision', 'told');
      return { group: open(id, sealed), revision: Number(String(revision ?? 0)), told: Number(String(told ?? 0)) };
    },

    async write(group) {
      const { id, revision } = group;
      const keys = [groupKey(id), BY_AGE, SIZES, UNTOLD];
      const outcome = await redis.eval(WRITE, 4, ...keys, id, revision, sealer.seal(group, groupKey(id)), now());
      return outcome as 'written' | 'changed' | 'full';
    },

    markTold: async (id, revision) => (await redis.eval(MARK_TOLD, 2, groupKey(id), UNTOLD, id, revision)) === 1,
  };
}
