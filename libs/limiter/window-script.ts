/**
 * A sliding log, not a bucket: a bucket that allows a burst of N lets nearly 2N through in one window.
 * It runs on Redis's clock, so replicas need not agree on the time.
 *
 * KEYS: for each quota its log, its pause for all calls, and the pause for this kind of call.
 * ARGV: the number of calls, an id to log if there is room ('' only asks), then each quota's limit and window.
 * Returns the milliseconds until the last of the calls may go, and those left of a pause for all calls.
 */
export const WINDOW_SCRIPT = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local calls, id, quotas = tonumber(ARGV[1]), ARGV[2], #KEYS / 3
local wait, paused = 0, 0

for q = 1, quotas do
  local log, limit, window = KEYS[3 * q - 2], tonumber(ARGV[2 * q + 1]), tonumber(ARGV[2 * q + 2])
  redis.call('ZREMRANGEBYSCORE', log, '-inf', now - window)
  local used = redis.call('ZCARD', log)

  -- A call may go one window after the call that is 'limit' places before it.
  local place, start, windows = used + calls - 1, now, 0
  while place >= used and place >= limit do place, windows = place - limit, windows + 1 end
  if place < used then start = redis.call('ZRANGE', log, place, place, 'WITHSCORES')[2] end

  paused = math.max(paused, redis.call('PTTL', KEYS[3 * q - 1]))
  wait = math.max(wait, paused, redis.call('PTTL', KEYS[3 * q]), start + windows * window - now)
end

if wait == 0 and id ~= '' then
  for q = 1, quotas do
    redis.call('ZADD', KEYS[3 * q - 2], now, id)
    redis.call('PEXPIRE', KEYS[3 * q - 2], ARGV[2 * q + 2])
  end
end
return { wait, paused }
`;

/** KEYS: a pause. ARGV: its length. A pause is only ever extended. */
export const PAUSE_SCRIPT = `
if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end
`;
