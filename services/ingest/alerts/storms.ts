// A storm is the threads that came too fast to be posted. Each is a row in a hash, and a timer turns the rows into one
// summary, so that hundreds of changes make a few edits.
import { clip } from '#libs/base';
import { placeId, type Place } from '#libs/messages';
import { openTimers, type Service, type Timers } from '#libs/runtime';
import type { Bulletins } from '../bulletins/index.ts';
import { firingIn, type Thread } from './group.ts';
import { CALM_MS } from './rations.ts';
import { isListedInSummary, stormList, StormRow, stormSummary } from './storm-wording.ts';
import { nameOf, sharedLabels } from './wording.ts';

const MAX_ROWS = 10_000;
const MAX_LABEL_CHARS = 200;
const DUE = 'alerts:storms';
/** Each place, by when a group last joined a storm there. */
const STORMING = 'alerts:storming';
/** A list and its file are two more messages in a channel, so a wider storm has only its summaries. */
const MAX_PLACES_LISTED = 2;
/** A storm is forgotten a week after its last change. */
const STORM_SECONDS = 7 * 86_400;

/** Holds the storm's `edition`, when a group last `joined`, and each row's revision. */
const stateKey = (id: string): string => `alerts:storm:${id}`;
const rowsKey = (id: string): string => `alerts:storm:${id}:rows`;

const PUT_ROW = `
local state, rows, due, storming = unpack(KEYS)
local timer, thread, revision, sealed, now, editMs, place = unpack(ARGV)
local held, edition = unpack(redis.call('HMGET', state, thread, 'edition'))
if held and tonumber(held) >= tonumber(revision) then return end
if not held and redis.call('HLEN', rows) >= ${MAX_ROWS} then return end
redis.call('HSET', rows, thread, sealed)
redis.call('HSET', state, thread, revision, 'edition', (edition or 0) + 1)
if not held then
  redis.call('HSET', state, 'joined', now)
  redis.call('ZADD', storming, now, place)
end
redis.call('ZADD', due, 'LT', now + (edition and editMs or 0), timer)
for _, key in ipairs(KEYS) do redis.call('EXPIRE', key, ${STORM_SECONDS}) end`;

/** Sets the timer for the next edit or for the list, and cancels it if neither is left to do. */
const SETTLE = `
local state, due = unpack(KEYS)
local timer, shown, nextEdit, listAt = unpack(ARGV)
if (redis.call('HGET', state, 'edition') or shown) ~= shown then return redis.call('ZADD', due, nextEdit, timer) end
if listAt ~= '' then return redis.call('ZADD', due, listAt, timer) end
redis.call('ZREM', due, timer)`;

export interface Storms {
  /** Adds a thread to a storm, or brings its row up to date. */
  put(storm: string, place: Place, thread: Thread): Promise<void>;
  /** Posts or edits the summary whose timer is due. */
  show: (timer: string) => Promise<void>;
  due: Timers;
}

interface StormOptions extends Pick<Service, 'redis' | 'policy' | 'timings' | 'sealer' | 'now'> {
  bulletins: Pick<Bulletins, 'post'>;
}

export function openStorms({ redis, policy, timings, now, bulletins, ...service }: StormOptions): Storms {
  const sealer = service.sealer('conversations');
  const { stormEditMs } = timings.ingest;
  const { language } = policy.alerts;

  function open(id: string, sealed: Buffer): StormRow[] {
    try {
      return [StormRow.parse(sealer.open(sealed, rowsKey(id)))];
    } catch {
      return [];
    }
  }

  return {
    due: openTimers(redis, DUE),

    async put(storm, place, thread) {
      const id = `${storm}${place.kind === 'channel' ? `@${place.channel}` : ''}`;
      const firing = firingIn(thread).length;
      const row: StormRow = {
        version: 1,
        name: nameOf(thread),
        labels: clip(sharedLabels(thread), MAX_LABEL_CHARS),
        startsAt: thread.episodes[0]?.startsAt ?? '',
        firing: firing > 0 ? firing + thread.unlisted : 0,
        alerts: thread.episodes.length + thread.unlisted,
      };
      const sealed = sealer.seal(row, rowsKey(id));
      const keys = [stateKey(id), rowsKey(id), DUE, STORMING];
      await redis.eval(PUT_ROW, 4, ...keys, id, thread.id, thread.revision, sealed, now(), stormEditMs, placeId(place));
    },

    async show(id) {
      const [, channel] = id.split('@');
      const place: Place = channel ? { kind: 'channel', channel } : { kind: 'console' };
      // The edition is read first, so the rows are at least as new as it says.
      const [edition, joined] = await redis.hmget(stateKey(id), 'edition', 'joined');
      const rows = (await redis.hvalsBuffer(rowsKey(id))).flatMap((sealed) => open(id, sealed));
      const listAt = Number(joined) + CALM_MS;
      const isCalm = now() >= listAt;
      if (rows.length > 0) {
        const at = new Date(now()).toISOString();
        const common = { kind: 'alert', place, at, language, timezone: policy.timezone } as const;
        const tone = rows.some(({ firing }) => firing > 0) ? 'trouble' : 'over';
        const summary = { id: `storm:${id}`, edition: Number(edition), answer: stormSummary(rows, language) };
        await bulletins.post({ ...common, ...summary, tone, sources: [] });
        const list = { id: `storm-list:${id}`, edition: 1, under: summary.id, answer: stormList(rows, language) };
        const places = await redis.zrangebyscore(STORMING, Number(joined) - CALM_MS, '+inf');
        const getsList = !isListedInSummary(rows) && places.length <= MAX_PLACES_LISTED;
        if (isCalm && getsList) await bulletins.post({ ...common, ...list, sources: [] });
      }
      await redis.eval(SETTLE, 2, stateKey(id), DUE, id, edition ?? '', now() + stormEditMs, isCalm ? '' : listAt);
    },
  };
}
