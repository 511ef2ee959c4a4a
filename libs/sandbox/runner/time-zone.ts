import { IANAZone } from 'luxon';
import type { Clock } from '#libs/base';
import type { Host } from '../guest/host.ts';

const QUARTER_HOUR_S = 900;
const DAY_S = 86_400;
const MAX_CACHED_OFFSETS = 100_000;

interface TimeZone extends Pick<Host, 'wallClock'> {
  /** The offset in minutes west of UTC, as `Date.prototype.getTimezoneOffset` counts it. */
  timezoneOffset: (seconds: number) => number;
}

/** The asker's time zone, for the engine's `Date`. */
export function createTimeZone(clock: Clock): TimeZone {
  const offsets = new Map<number, number>();
  let readingWallClock = false;

  // Offsets are cached by the quarter hour, because a lookup is slow and clocks change only on a quarter hour.
  const offsetAt = (seconds: number): number => {
    const quarter = Math.floor(seconds / QUARTER_HOUR_S);
    const offset = offsets.get(quarter) ?? -IANAZone.create(clock.timezone).offset(quarter * QUARTER_HOUR_S * 1000);
    if (offsets.size < MAX_CACHED_OFFSETS) offsets.set(quarter, offset);
    return offset;
  };

  // A wall-clock time that a clock change skips or repeats takes the earlier offset, as the standard says.
  const offsetOnWall = (wall: number): number => {
    const before = offsetAt(wall - DAY_S);
    const after = offsetAt(wall + DAY_S);
    return [before, after].find((offset) => offsetAt(wall + offset * 60) === offset) ?? before;
  };

  return {
    timezoneOffset: (seconds) => (readingWallClock ? offsetOnWall(seconds) : offsetAt(seconds)),
    wallClock(on) {
      readingWallClock = on;
    },
  };
}
