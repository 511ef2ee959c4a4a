// Turns what was said about time into a watch's schedule, and says a schedule in words.
import { formatDuration, formatInstant, OpsError, readTime, toInstant, type Clock, type Phrase } from '#libs/base';
import type { Schedule } from '#libs/messages';
import { KOREAN_DAYS, type TimeOfDay } from './clock.ts';
import type { Moment } from './ends.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from './lengths.ts';
import type { Timing } from './timing.ts';

const EVERY_DAY = [0, 1, 2, 3, 4, 5, 6];
const DAY_NAMES = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
const USUAL_TIME: TimeOfDay = { hour: 9, minute: 0 };

const unclear = (reason: Phrase): OpsError => new OpsError(reason, { code: 'schedule_unclear', failure: 'clarify' });

const NO_SUCH_SCHEDULE = {
  en: 'I cannot keep that schedule. A watch runs at an interval from a minute to 31 days, or on days of the week or month, at times that share their minutes.',
  ko: '그 일정은 설정할 수 없습니다. 1분에서 31일 사이의 간격, 또는 요일이나 날짜와 시각(분은 모두 같아야 합니다)으로 말해 주세요.',
};

/** A day with no time lasts to its end, or with `dayEdge` of `start`, only until it begins. */
export function instantOf(moment: Moment, { asOf, timezone }: Clock, dayEdge: 'start' | 'end' = 'end'): string {
  const now = readTime(asOf, timezone);
  if ('afterMs' in moment) return toInstant(now.plus(moment.afterMs));
  const { weekday, daysAhead = weekday === undefined ? 0 : (weekday - now.weekday + 7) % 7, time } = moment;
  if (time && !isTime(time)) throw unclear(NO_SUCH_SCHEDULE);
  const day = now.startOf('day').plus({ days: daysAhead });
  const at = time ? day.set(time) : day.plus({ days: dayEdge === 'end' || daysAhead === 0 ? 1 : 0 });
  return toInstant(at > now ? at : at.plus({ days: weekday === undefined ? 1 : 7 }));
}

const isTime = ({ hour, minute }: TimeOfDay): boolean => hour < 24 && minute < 60;

/** Lays what was said over `base`, which is the watch's schedule or the usual one of its kind. */
export function scheduleOf(said: Timing, base: Schedule, clock: Clock): Schedule {
  const timezone = said.timezone ?? ('cron' in base ? base.timezone : clock.timezone);
  const until = said.until ? instantOf(said.until, { ...clock, timezone }) : base.until;
  const end = until === undefined ? {} : { until };
  const old = timingOf(base);
  if (!old) {
    if (Object.keys(said).every((part) => part === 'until')) return { ...base, ...end };
    return scheduleOf(said, { cron: '0 9 * * *', timezone, ...end }, clock);
  }

  // Days alone narrow an interval, as in "weekdays only". A time or a bare cycle replaces it.
  const keepsInterval = !said.times && (!said.cycle || (said.weekdays?.length ?? 0) > 1);
  const everyMs = said.everyMs ?? (keepsInterval ? old.everyMs : undefined);
  const cycle = said.cycle ?? (said.everyMs ? 'day' : old.cycle);
  const oldWeekdays = said.cycle === 'week' && old.weekdays?.length !== 1 ? undefined : old.weekdays;
  const chosen = cycle === 'week' ? (said.weekdays ?? oldWeekdays ?? [1]) : EVERY_DAY;
  const days = chosen.filter((day) => !said.skippedDays?.includes(day));
  const monthDay = cycle === 'month' ? (said.monthDay ?? old.monthDay ?? 1) : undefined;
  const isEveryDay = days.length === 7;

  if (
    everyMs !== undefined &&
    (everyMs < MINUTE_MS || everyMs > 31 * DAY_MS || everyMs % MINUTE_MS !== 0 || said.times)
  )
    throw unclear(NO_SUCH_SCHEDULE);
  if (everyMs !== undefined && isEveryDay && !monthDay) return { everyMs, ...end };
  const clockFields =
    everyMs === undefined ? timeFields(said.times ?? old.times ?? [USUAL_TIME]) : intervalFields(everyMs);
  const isMonthDay =
    monthDay === undefined || (isEveryDay && (monthDay === 'last' || (monthDay >= 1 && monthDay <= 31)));
  if (!clockFields || days.length === 0 || !isMonthDay) throw unclear(NO_SUCH_SCHEDULE);
  const cron = `${clockFields} ${monthDay === 'last' ? 'L' : (monthDay ?? '*')} * ${isEveryDay ? '*' : days.join()}`;
  return { cron, timezone, ...end };
}

function timeFields(times: TimeOfDay[]): string | undefined {
  const minutes = new Set(times.map(({ minute }) => minute));
  const hours = [...new Set(times.map(({ hour }) => hour))].toSorted((a, b) => a - b);
  return minutes.size === 1 && times.every(isTime) ? `${[...minutes].join()} ${hours.join()}` : undefined;
}

function intervalFields(everyMs: number): string | undefined {
  if (everyMs < HOUR_MS) return HOUR_MS % everyMs === 0 ? `*/${everyMs / MINUTE_MS} *` : undefined;
  return everyMs % HOUR_MS === 0 && DAY_MS % everyMs === 0 ? `0 */${everyMs / HOUR_MS}` : undefined;
}

const OWN_CRON =
  /^(?:\*\/(?<minutes>\d+) \*|0 \*\/(?<hours>\d+)|(?<minute>\d+) (?<at>[\d,]+)) (?<date>\*|L|\d+) \* (?<days>\*|[0-6](?:,[0-6])*)$/;

/** Reads a schedule back. Undefined for a cron expression that words would not have made. */
function timingOf(schedule: Schedule): Timing | undefined {
  if ('everyMs' in schedule) return { everyMs: schedule.everyMs, cycle: 'day' };
  const { minutes, hours, minute, at, date, days } = OWN_CRON.exec(schedule.cron)?.groups ?? {};
  if (date === undefined || days === undefined || (date !== '*' && days !== '*')) return undefined;
  const within: Timing = at
    ? { times: at.split(',').map((hour) => ({ hour: Number(hour), minute: Number(minute) })) }
    : { everyMs: minutes ? Number(minutes) * MINUTE_MS : Number(hours) * HOUR_MS };
  if (date !== '*') return { ...within, cycle: 'month', monthDay: date === 'L' ? 'last' : Number(date) };
  return days === '*'
    ? { ...within, cycle: 'day' }
    : { ...within, cycle: 'week', weekdays: days.split(',').map(Number) };
}

/** `timezone` is the one that the end is shown in. */
export function saySchedule(schedule: Schedule, timezone: string): Phrase {
  const timing = timingOf(schedule);
  const [zone, cron] = 'cron' in schedule ? [` (${schedule.timezone})`, `cron ${schedule.cron}`] : ['', ''];
  const { en, ko } = timing ? sayTiming(timing) : { en: cron, ko: cron };
  const end = schedule.until && formatInstant(schedule.until, timezone);
  return { en: `${en}${zone}${end ? `, until ${end}` : ''}`, ko: `${ko}${zone}${end ? `, ${end}까지` : ''}` };
}

function sayTiming({ everyMs, times = [], ...timing }: Timing): Phrase {
  const days = sayDays(timing);
  if (everyMs === undefined) {
    const clocks = times.map(({ hour, minute }) =>
      [hour, minute].map((part) => String(part).padStart(2, '0')).join(':'),
    );
    return { en: `${days.en} at ${clocks.join(' and ')}`, ko: `${days.ko} ${clocks.join(', ')}` };
  }
  const every = {
    en: `every ${formatDuration(everyMs, 'en').replace(/^1 (?=\w+$)/, '')}`,
    ko: `${formatDuration(everyMs, 'ko')}마다`,
  };
  return timing.cycle === 'day' ? every : { en: `${every.en}, ${days.en}`, ko: `${days.ko} ${every.ko}` };
}

function sayDays({ monthDay, weekdays }: Timing): Phrase {
  if (monthDay === 'last') return { en: 'on the last day of each month', ko: '매달 말일' };
  if (monthDay) return { en: `on day ${monthDay} of each month`, ko: `매달 ${monthDay}일` };
  if (!weekdays) return { en: 'every day', ko: '매일' };
  if (weekdays.join() === '1,2,3,4,5') return { en: 'on weekdays', ko: '평일' };
  return {
    en: `every ${weekdays.map((day) => DAY_NAMES[day]).join(', ')}`,
    ko: `매주 ${weekdays.map((day) => `${KOREAN_DAYS.charAt(day)}요일`).join(', ')}`,
  };
}
