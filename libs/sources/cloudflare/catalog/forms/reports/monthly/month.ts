// The calendar month that a report is about.
import { DateTime } from 'luxon';
import { OpsError, type Clock, type Phrase } from '#libs/base';
import { resolvePeriod } from '#libs/forms';
import { notApplicable } from '../../../kit/scope.ts';

/** Daily totals cannot set a part of a day against the same part of another, so a younger month is not compared. */
const COMPARED_FROM_DAYS = 2;

export interface Month {
  /** The period as the form has it. */
  words: string;
  start: DateTime;
  /** Where the part that has passed ends. */
  end: DateTime;
  isRunning: boolean;
  canCompare: boolean;
  /** East of Greenwich, a month ends some hours before its last UTC day does. */
  isLastDayOpen: boolean;
}

export function monthOf(words: string, clock: Clock): Month {
  const { from, to } = resolvePeriod(words, clock);
  const at = (instant: string): DateTime => DateTime.fromISO(instant, { zone: clock.timezone });
  const [start, end, now] = [at(from), at(to), at(clock.asOf).startOf('second')];
  const next = start.plus({ months: 1 });
  if (+start !== +start.startOf('month') || +end !== Math.min(+next, +now))
    throw notApplicable('a monthly report is about one calendar month');
  const inUtc = (time: DateTime): DateTime => time.setZone('utc', { keepLocalTime: true });
  if (now <= inUtc(start)) throw notBegun(start);
  return {
    words,
    start,
    end,
    isRunning: end < next,
    canCompare: end >= start.plus({ days: COMPARED_FROM_DAYS }),
    isLastDayOpen: end >= next && now < inUtc(next),
  };
}

function notBegun(start: DateTime): OpsError {
  const { en, ko } = sayMonth(start);
  return new OpsError(
    {
      en: `Cloudflare's totals go by UTC days, and ${en} has not begun in UTC. Ask about last month, or again later.`,
      ko: `Cloudflare의 집계는 UTC 날짜 기준인데 UTC로는 아직 ${ko}이 시작되지 않았습니다. 지난달을 조회하거나 나중에 다시 요청해 주세요.`,
    },
    { code: 'month_not_begun', failure: 'clarify' },
  );
}

export function sayMonth(start: DateTime): Phrase {
  return { en: start.setLocale('en').toFormat('MMMM yyyy'), ko: `${start.year}년 ${start.month}월` };
}
