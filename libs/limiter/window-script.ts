// The limiter's Lua scripts. Each runs atomically in Redis, so two replicas cannot both take a quota's last call.

const NOW = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)`;

/**
 * Works out how long calls must wait, and logs a call if there is room for it. It keeps a sliding log of calls, because
 * a token bucket that allows a burst of N lets nearly 2N through in one window. It uses Redis's clock, so replicas need
 * not agree on the time.
 *
 * KEYS, for each quota: the log of all calls, the person's own log, the pause for all calls, the pause for this kind of
 * call, and the bookings. A booking is `<person> <calls left>`, scored by the time when it ends.
 * ARGV: the number of calls, the id to log if there is room ('' logs nothing), the person, and then each quota's window
 * and ceilings.
 * Returns three times in milliseconds: the wait until the last of the calls may be made, the time left of a pause for
 * all calls, and the length of the longest window that is full.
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

/**
 * Replaces a person's booking. KEYS: a quota's bookings. ARGV: the person, the number of calls (0 cancels the booking),
 * and how many milliseconds the booking lasts.
 */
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

/** Starts or extends a pause, and never shortens it. KEYS: the pause. ARGV: its length in milliseconds. */
export const PAUSE_SCRIPT = `
if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end
`;
