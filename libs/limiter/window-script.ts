/**
 * A sliding log, not a bucket: a bucket that allows a burst of N lets nearly 2N through in one window.
 * It runs on Redis's clock, so replicas need not agree on the time.
 *
 * KEYS: for each quota its log, the person's own log, its pause for all calls, and the pause for this kind of call.
 * ARGV: the number of calls, an id to log if there is room ('' only asks), then each quota's window and ceilings.
 * Returns milliseconds: until the last of the calls may go, left of a pause for all calls, and of the longest
 * window that is full.
 */
export const WINDOW_SCRIPT = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local calls, id, quotas = tonumber(ARGV[1]), ARGV[2], #KEYS / 4
local wait, paused, full = 0, 0, 0

-- A call may go one window after the call that is 'ceiling' places before it.
local function waitUnder(log, ceiling, window)
  local used, limit = redis.call('ZCARD', log), tonumber(ceiling)
  local place, start, windows = used + calls - 1, now, 0
  while place >= used and place >= limit do place, windows = place - limit, windows + 1 end
  if place < used then start = redis.call('ZRANGE', log, place, place, 'WITHSCORES')[2] end
  return start + windows * window - now
end

for q = 1, quotas do
  local log, ownLog, pause, kindPause = unpack(KEYS, 4 * q - 3, 4 * q)
  local window, anyone, modest, own = tonumber(ARGV[4 * q - 1]), unpack(ARGV, 4 * q, 4 * q + 2)
  redis.call('ZREMRANGEBYSCORE', log, '-inf', now - window)
  redis.call('ZREMRANGEBYSCORE', ownLog, '-inf', now - window)

  local room = waitUnder(log, anyone, window)
  if room > 0 then room = math.min(room, math.max(waitUnder(log, modest, window), waitUnder(ownLog, own, window))) end
  if room > 0 then full = math.max(full, window) end
  paused = math.max(paused, redis.call('PTTL', pause))
  wait = math.max(wait, room, paused, redis.call('PTTL', kindPause))
end

if wait == 0 and id ~= '' then
  for q = 1, quotas do
    for log = 4 * q - 3, 4 * q - 2 do
      redis.call('ZADD', KEYS[log], now, id)
      redis.call('PEXPIRE', KEYS[log], ARGV[4 * q - 1])
    end
  end
end
return { wait, paused, full }
`;

/** KEYS: a pause. ARGV: its length. A pause is only ever extended. */
export const PAUSE_SCRIPT = `
if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end
`;
