// Chooses how to get a query's intervals: by one of Cloudflare's time dimensions, or by a selection for each.
import type { Window } from '#libs/base';
import { isoFromMillis, unanswerable, type MeasureQuery } from '#libs/sources/kit';

/** The most intervals that get a selection each. They fit in one call. */
const MAX_SEPARATE = 36;

/** Time dimensions with their lengths in minutes, longest first. Each is aligned to UTC. */
export type Steps = Record<string, number>;

export const STEPS: Steps = {
  date: 1440,
  datetimeHour: 60,
  datetimeFifteenMinutes: 15,
  datetimeFiveMinutes: 5,
  datetimeMinute: 1,
};

/** A stretch of time to select. Its rows' times are in the dimension `column`, or else are all `at`. */
export interface Stretch {
  window: Window;
  column?: string;
  at?: number;
}

export function stretchesOf({ window, boundaries, whole }: MeasureQuery, steps: Steps): Stretch[] {
  if (!boundaries) return [{ window }];
  const divides = (minutes: number): boolean => boundaries.every((time) => time % (minutes * 60_000) === 0);
  const [column, minutes = 0] = Object.entries(steps).find(([, length]) => divides(length)) ?? [];
  const starts = boundaries.slice(0, -1);
  const isOneStepEach = starts.every((start, index) => boundaries[index + 1] === start + minutes * 60_000);
  if (column && (!whole || isOneStepEach)) return [{ window, column }];

  if (starts.length > MAX_SEPARATE) {
    throw unanswerable({
      en: `This figure cannot be merged from shorter intervals, so each interval is read by itself, and there can be ${MAX_SEPARATE}. Ask for a shorter period, or for hourly figures.`,
      ko: `이 수치는 짧은 간격을 합쳐 구할 수 없어 간격마다 따로 읽으며, 최대 ${MAX_SEPARATE}개까지 가능합니다. 기간을 줄이거나 1시간 단위로 조회해 주세요.`,
    });
  }
  return starts.map((at, index) => ({
    at,
    window: {
      from: isoFromMillis(Math.max(at, Date.parse(window.from))),
      to: isoFromMillis(Math.min(boundaries[index + 1] ?? at, Date.parse(window.to))),
    },
  }));
}
