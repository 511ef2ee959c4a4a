// Divides a window into the intervals of a grain, on the clock and calendar of a time zone.
import { DateTime } from 'luxon';
import type { Window } from '#libs/base';
import { unanswerable } from './plan.ts';

const MAX_POINTS = 3000;
const MINUTE_MS = 60_000;

const UNITS = {
  m: { unit: 'minute', minutes: 1 },
  h: { unit: 'hour', minutes: 60 },
  d: { unit: 'day', minutes: 1440 },
  w: { unit: 'week', minutes: 7 * 1440 },
  mo: { unit: 'month', minutes: 28 * 1440 },
} as const;

/** The grains that `auto` chooses from, each with the most hours that it is chosen for. */
const AUTOMATIC = { '1m': 0.5, '5m': 2, '15m': 5, '1h': 96, '1d': 400 * 24 };

function parseGrain(grain: string): { amount: number } & (typeof UNITS)[keyof typeof UNITS] {
  const [, found] = Object.entries(UNITS).find(([suffix]) => grain.replace(/^\d+/, '') === suffix) ?? [];
  return { amount: Number.parseInt(grain, 10), ...(found ?? UNITS.d) };
}

/** The length of a grain's shortest interval. */
export function grainMinutes(grain: string): number {
  const { amount, minutes } = parseGrain(grain);
  return amount * minutes;
}

export function chooseGrain(grain: string, { from, to }: Window, finestMinutes = 1): string {
  if (grain !== 'auto') return grain;
  const hours = (Date.parse(to) - Date.parse(from)) / (60 * MINUTE_MS);
  const fitting = Object.entries(AUTOMATIC).find(
    ([each, most]) => hours <= most && grainMinutes(each) >= finestMinutes,
  );
  return fitting?.[0] ?? '1w';
}

/** Returns the start of every interval that the window touches, and then the end of the last. */
export function boundariesOf(window: Window, grain: string, timezone: string): number[] {
  const { amount, unit, minutes } = parseGrain(grain);
  const [from, to] = [Date.parse(window.from), Date.parse(window.to)];
  if ((to - from) / (amount * minutes * MINUTE_MS) > MAX_POINTS) {
    throw unanswerable({
      en: `A series has at most ${MAX_POINTS.toLocaleString('en')} points. Ask for longer intervals or a shorter period.`,
      ko: `추이는 최대 ${MAX_POINTS.toLocaleString('en')}개 구간까지 볼 수 있습니다. 단위를 늘리거나 기간을 줄여 주세요.`,
    });
  }

  const start = DateTime.fromMillis(from, { zone: timezone }).startOf(unit);
  const isCalendar = unit !== 'minute' && unit !== 'hour';
  // Minutes and hours are counted from midnight, so that intervals of 15 minutes begin on the quarter hour.
  const sinceMidnight = (start.hour * 60 + start.minute) % (amount * minutes);
  const boundary = (index: number): number =>
    isCalendar
      ? start
          .plus({ [unit]: amount * index })
          .startOf('day')
          .toMillis()
      : start.toMillis() + (index * amount * minutes - sinceMidnight) * MINUTE_MS;

  const boundaries = [boundary(0)];
  while ((boundaries.at(-1) ?? to) < to) boundaries.push(boundary(boundaries.length));
  return boundaries;
}

/** Returns the index of the interval that holds an instant. */
export function intervalAt(boundaries: number[], instant: number): number {
  let [low, high] = [0, boundaries.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((boundaries[middle] ?? 0) <= instant) low = middle;
    else high = middle;
  }
  return low;
}
