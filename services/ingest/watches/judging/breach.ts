// Follows a figure from interval to interval, and finds where it breaches its limit and where it recovers.
import type { Threshold } from '#libs/messages';
import type { BreachMemory, Streak } from './memory.ts';
import { HOUR_MS, MINUTE_MS } from './time.ts';

/** A rate or a mean is believed once its streak has this many events. */
export const MIN_EVENTS = 20;
/** A rate is beyond its limit only with this many events against it. One failure in twenty is not an outage. */
const MIN_FAULTS = 5;
/** A streak does not reach across a longer time with no figure. */
export const MAX_GAP_MS = 15 * MINUTE_MS;
const CALM_MS = { least: 5 * MINUTE_MS, most: 2 * HOUR_MS };
/** A breach this soon after a recovery is a flap. Each flap doubles the calm that the next recovery needs. */
const FLAP_MS = HOUR_MS;

export interface Point {
  from: number;
  to: number;
  figure: number;
  /** For a rate or a mean, how many events it was taken over. */
  events?: number | undefined;
}

export interface Limit extends Pick<Threshold, 'op' | 'value'> {
  forMs: number;
  isPercent: boolean;
}

export interface Turn {
  kind: 'breach' | 'recovery';
  /** When the streak began that made it. */
  since: number;
  /** Nothing before `since` was read. */
  mayBeOlder: boolean;
  /** The latest of that streak. */
  figure: number;
  isFlap: boolean;
}

export const isBeyond = ({ op, value }: Limit, figure: number): boolean =>
  op === 'over' ? figure > value : figure < value;

/** `points` are in order. Those that an earlier run has seen are passed over. */
export function follow(before: BreachMemory, points: Point[], limit: Limit): { memory: BreachMemory; turns: Turn[] } {
  const memory = { ...before };
  const turns: Turn[] = [];
  for (const point of points) {
    if (point.to <= (memory.through ?? 0)) continue;
    const streak = extend(memory.streak, point, limit);
    Object.assign(memory, { streak, through: point.to });
    const last = turns.at(-1);
    if (last?.since === streak.from) last.figure = point.figure;
    const { since, recoveredAt = -Infinity, flaps = 0 } = memory;
    if (streak.isBeyond === (since !== undefined) || streak.events < MIN_EVENTS) continue;

    const lengthMs = streak.to - streak.from;
    const turn = { since: streak.from, mayBeOlder: streak.isFirst === true, figure: point.figure };
    if (streak.isBeyond && lengthMs >= limit.forMs && streak.faults >= MIN_FAULTS) {
      const isFlap = streak.from - recoveredAt < FLAP_MS;
      Object.assign(memory, { since: streak.from, flaps: isFlap ? flaps + 1 : 0 });
      turns.push({ kind: 'breach', ...turn, isFlap });
    } else if (!streak.isBeyond && lengthMs >= calmMs(limit, flaps)) {
      Object.assign(memory, { since: undefined, recoveredAt: streak.to });
      turns.push({ kind: 'recovery', ...turn, isFlap: false });
    }
  }
  return { memory, turns };
}

function calmMs({ forMs }: Limit, flaps: number): number {
  return Math.min(Math.max(forMs, CALM_MS.least) * 2 ** flaps, CALM_MS.most);
}

function extend(streak: Streak | undefined, { from, to, figure, events }: Point, limit: Limit): Streak {
  const against = (limit.op === 'over' ? figure : 100 - figure) / 100;
  const own = {
    isBeyond: isBeyond(limit, figure),
    from,
    to,
    events: events ?? MIN_EVENTS,
    faults: limit.isPercent && events !== undefined && limit.value > 0 ? events * against : MIN_FAULTS,
  };
  if (!streak) return { ...own, isFirst: true };
  if (streak.isBeyond !== own.isBeyond || from - streak.to > Math.max(MAX_GAP_MS, 2 * (to - from))) return own;
  return { ...streak, to, events: streak.events + own.events, faults: streak.faults + own.faults };
}
