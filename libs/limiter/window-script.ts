// The limiter's Lua scripts. Each runs atomically in Redis, so replicas cannot both take the last place.

const NOW = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)`;

/**
 * A sliding log, not a bucket: a bucket that allows a burst of N lets nearly 2N through in one window.
 * It runs on Redis's clock, so replicas need not agree on the time.
 *
 * KEYS: for each quota its log, the person's own log, its pause for all calls, the pause for this kind of call, and
 * its bookings, each `<person> <calls left>` by when it ends.
 * ARGV: the number of calls, an id to log if there is room ('' only asks), the person, then each quota's window and ceilings.
 * Returns milliseconds: until the last of the calls may go, left of a pause for all calls, and of the longest
 * window that is full.
 */
export const WINDOW_SCRIPT = `${NOW}
local calls, id, person, quotas = tonumber(ARGV[1]), ARGV[2], ARGV[3], #KEYS / 5
local wait, paused, full = 0, 0, 0

-- A call may go one window after the call that is 'ceiling' places before it.
local function waitUnder(log, ceiling, window, ahead)
  local used, limit = redis.call('ZCARD', log), tonumber(ceiling)
  local place, start, windows = used + (ahead or 0) + calls - 1, now, 0
  while place >= used and place >= limit do place, windows = place - limit, windows + 1 end
  if place < used then start = redis.call('ZRANGE', log, place, place, 'WITHSCORES')[2] end
  return start + windows * window - now
end

-- The calls that are booked ahead of this person's, and their own booking with its end.
local function booked(bookings)
  local ahead, found = 0, redis.call('ZRANGE', bookings, now, '+inf', 'BYSCORE', 'WITHSCORES')
  for at = 1, #found, 2 do
    local whose, left = string.match(found[at], '(%w+) (%d+)')
    if whose == person then return ahead, tonumber(left), found[at + 1] end
    ahead = ahead + left
  end
  return ahead
end

for q = 1, quotas do
  local log, ownLog, pause, kindPause, bookings = unpack(KEYS, 5 * q - 4, 5 * q)
  local window, anyone, modest, own = tonumber(ARGV[4 * q]), unpack(ARGV, 4 * q + 1, 4 * q + 3)
  redis.call('ZREMRANGEBYSCORE', log, '-inf', now - window)
  redis.call('ZREMRANGEBYSCORE', ownLog, '-inf', now - window)

  local room = waitUnder(log, anyone, window, (booked(bookings)))
  if room > 0 then room = math.min(room, math.max(waitUnder(log, modest, window), waitUnder(ownLog, own, window))) end
  if room > 0 then full = math.max(full, window) end
  paused = math.max(paused, redis.call('PTTL', pause))
  wait = math.max(wait, room, paused, redis.call('PTTL', kindPause))
end

if wait == 0 and id ~= '' then
  for q = 1, quotas do
    for log = 5 * q - 4, 5 * q - 3 do
      redis.call('ZADD', KEYS[log], now, id)
      redis.call('PEXPIRE', KEYS[log], ARGV[4 * q])
    end
    -- A booking never drops below one call, so work that needs a few more keeps its place.
    local _, left, ends = booked(KEYS[5 * q])
    if left and left > 1 then
      redis.call('ZADD', KEYS[5 * q], ends, person .. ' ' .. (left - 1))
      redis.call('ZREM', KEYS[5 * q], person .. ' ' .. left)
    end
  end
end
return { wait, paused, full }
`;

/** KEYS: a quota's bookings. ARGV: the person, their calls (0 cancels), and for how long. */
export const BOOK_SCRIPT = `${NOW}
local bookings, person, calls, ms = KEYS[1], ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
redis.call('ZREMRANGEBYSCORE', bookings, '-inf', now)
for _, booking in ipairs(redis.call('ZRANGE', bookings, 0, -1)) do
  if string.match(booking, '%w+') == person then redis.call('ZREM', bookings, booking) end
end
if calls == 0 then return end
redis.call('ZADD', bookings, now + ms, person .. ' ' .. calls)
if redis.call('PTTL', bookings) < ms then redis.call('PEXPIRE', bookings, ms) end
`;

/** KEYS: a pause. ARGV: its length. A pause is only ever extended. */
export const PAUSE_SCRIPT = `
if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end
`;
