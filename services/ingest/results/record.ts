// How a result is laid out in Redis, and the script that stores one.
import { clip, type Sealer } from '#libs/base';
import { UNDO_SECONDS } from '#libs/changes';
import { isFinal, KEY_PREFIX, type Reply } from '#libs/messages';

export const KEEP_SECONDS = 24 * 3_600;
export const SETTLED = `${KEY_PREFIX}settled`;
export const MAX_TURNS = 6;
/** A reply larger than this is kept in a field of its own, so that listing results does not fetch it. */
const INLINE_BYTES = 32_000;
const MAX_LEAD_CHARS = 1_000;

/**
 * Stores a reply unless a later reply is already stored. In the same step the script sets or cancels the request's
 * deadline, adds the turn to its conversation, and wakes the callers that are waiting for the reply.
 *
 * A result is a hash. In version 1, the field `reply` holds the whole reply. In version 2, a large reply is in `whole`
 * and its size in `bytes`, and `reply` then holds a summary of its cards, if it has any.
 *
 * Each person has a share of storage: a sorted set of `<bytes> <field> <key>`, oldest first. When a new reply does not
 * fit in the share, the oldest fields are deleted.
 */
export const STORE = `
local result, deadlines, turns, share, used = unpack(KEYS)
local id, sequence, rank, reply, whole, keep, deadline, turn, replica, counted, limit, now = unpack(ARGV)
local held, entry = unpack(redis.call('HMGET', result, 'sequence', 'entry'))
if tonumber(held or -1) >= tonumber(sequence) then return 0 end
redis.call('DEL', result)
redis.call('HSET', result, 'version', 2, 'sequence', rank)
if reply ~= '' then redis.call('HSET', result, 'reply', reply) end
if whole ~= '' then redis.call('HSET', result, 'whole', whole, 'bytes', #whole) end
redis.call('EXPIRE', result, keep)

if entry or counted ~= '' then
  local total = tonumber(redis.call('GET', used) or 0)
  local function uncount(old) total = total - redis.call('ZREM', share, old) * tonumber(old:match('^%d+')) end
  if entry then uncount(entry) end
  if counted ~= '' then
    local bytes = #(whole ~= '' and whole or reply)
    while total + bytes > tonumber(limit) do
      local oldest = redis.call('ZRANGE', share, 0, 0)[1]
      if not oldest then total = 0 break end
      local field, key = oldest:match('^%d+ (%a+) (.*)')
      redis.call('HDEL', key, field)
      uncount(oldest)
    end
    total, entry = total + bytes, bytes .. ' ' .. counted .. ' ' .. result
    redis.call('HSET', result, 'entry', entry)
    redis.call('ZADD', share, now, entry)
  end
  redis.call('SET', used, total, 'EX', ${UNDO_SECONDS})
  redis.call('EXPIRE', share, ${UNDO_SECONDS})
end

if deadline ~= '' then
  redis.call('ZADD', deadlines, deadline, id)
  return 1
end
redis.call('ZREM', deadlines, id)
if turn ~= '' then
  redis.call('RPUSH', turns, turn)
  redis.call('LTRIM', turns, -${MAX_TURNS}, -1)
  redis.call('EXPIRE', turns, ${KEEP_SECONDS})
end
redis.call('PUBLISH', '${SETTLED}', replica .. id)
return 1`;

interface Fields {
  inline: Buffer | '';
  whole: Buffer | '';
  /** The field that counts towards the asker's share of storage. It may be deleted when that share is exceeded. */
  counted: 'reply' | 'whole' | '';
}

/**
 * Encrypts a reply into the fields of its Redis hash. Cards and unfinished requests never count towards the asker's
 * share of storage, so they are never deleted to make room.
 */
export function recordFields(reply: Reply, sealer: Sealer, redisKey: string): Fields {
  const sealed = sealer.seal(reply, redisKey);
  const isLarge = sealed.length > INLINE_BYTES;
  if (isLarge && reply.cards)
    return { inline: sealer.seal(withoutData(reply), redisKey), whole: sealed, counted: 'whole' };
  if (reply.cards || !isFinal(reply)) return { inline: sealed, whole: '', counted: '' };
  return isLarge ? { inline: '', whole: sealed, counted: 'whole' } : { inline: sealed, whole: '', counted: 'reply' };
}

/** What a reply says about its change, without the data that its program read and returned. */
function withoutData({ data: _data, triage: _triage, programs: _programs, ...reply }: Reply): Reply {
  const { answer, evidence } = reply;
  // The first paragraph says why a request stopped. One call of each source is kept, because grants are checked against
  // the calls.
  const paragraphs = answer.paragraphs?.slice(0, 1).map((lead) => clip(lead, MAX_LEAD_CHARS));
  const calls = [...new Map(evidence.calls.map((call) => [call.source, call])).values()];
  return { ...reply, answer: { headline: answer.headline, paragraphs }, evidence: { ...evidence, calls } };
}
