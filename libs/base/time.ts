import { DateTime, IANAZone } from 'luxon';
import { z } from 'zod';
import { OpsError } from './errors.ts';
import type { Language } from './language.ts';

/** When a request was made, and the asker's time zone. Every time window of the request is based on this moment. */
export interface Clock {
  asOf: string;
  timezone: string;
}

/** A period between two UTC instants, in whole seconds. `from` is included and `to` is not. */
export const Window = z.object({ from: z.string(), to: z.string() });
export type Window = z.infer<typeof Window>;

const DEFAULT_HOURS = 24;
const MAX_HOURS = 24 * 366 * 10;
/**
 * The greatest length of a written time or of a time zone's name. Luxon caches every name that it is asked about, so
 * long names would fill memory.
 */
const MAX_TIME_CHARS = 100;

/** The parameters that every recipe with a window takes: the last `hours`, or `from` and `to`. */
export const windowParams = {
  hours: z.number().positive().max(MAX_HOURS).optional(),
  from: z.string().optional(),
  to: z.string().optional(),
};
export type WindowParams = z.infer<z.ZodObject<typeof windowParams>>;

export function isTimezone(name: string): boolean {
  return name.length <= MAX_TIME_CHARS && IANAZone.create(name).isValid;
}

/**
 * Turns a recipe's window parameters into a window. A time without an offset is read in the asker's time zone. The
 * window never reaches past `asOf`.
 */
export function resolveWindow({ hours, from, to }: WindowParams, clock: Clock): Window {
  if (hours !== undefined && from !== undefined) {
    throw new OpsError('Give either hours or from, not both.', { code: 'window_invalid' });
  }
  const now = readTime(clock.asOf, clock.timezone);
  const askedEnd = to === undefined ? now : readTime(to, clock.timezone);
  const start = from === undefined ? askedEnd.minus({ hours: hours ?? DEFAULT_HOURS }) : readTime(from, clock.timezone);
  const window = { from: toInstant(start), to: toInstant(DateTime.min(askedEnd, now)) };
  if (window.from >= window.to) {
    const asked = formatWindow({ from: window.from, to: toInstant(askedEnd) }, clock.timezone);
    throw new OpsError(
      {
        en: `The window ${asked} is empty or in the future. Which period do you mean?`,
        ko: `조회 구간(${asked})이 비어 있거나 미래입니다. 어느 기간을 조회할까요?`,
      },
      { code: 'window_empty', failure: 'clarify' },
    );
  }
  return window;
}

export function readTime(text: string, timezone: string): DateTime<true> {
  const written = text.trim().slice(0, MAX_TIME_CHARS + 1);
  const time = DateTime.fromISO(written.replace(' ', 'T'), { zone: timezone });
  if (time.isValid && written.length <= MAX_TIME_CHARS) return time;
  throw new OpsError(`"${written}" is not a time. Write it like 2026-09-15T10:00.`, { code: 'time_invalid' });
}

/** Writes a time as a UTC instant. The year must have four digits, because instants are compared as text. */
export function toInstant(time: DateTime<true>): string {
  const utc = time.toUTC();
  if (!(utc.year >= 1 && utc.year <= 9999)) {
    throw new OpsError('A time must lie between the years 1 and 9999.', { code: 'time_invalid' });
  }
  return utc.startOf('second').toISO({ suppressMilliseconds: true });
}

export function formatInstant(instant: string, timezone: string): string {
  return DateTime.fromISO(instant, { zone: timezone }).toFormat('yyyy-MM-dd HH:mm');
}

const TIME_UNITS = [
  { size: 86_400, en: 'day', ko: '일' },
  { size: 3_600, en: 'hour', ko: '시간' },
  { size: 60, en: 'minute', ko: '분' },
  { size: 1, en: 'second', ko: '초' },
];

/** "1 hour 30 minutes". */
export function formatDuration(ms: number, language: Language): string {
  const seconds = ms / 1_000;
  const parts = TIME_UNITS.flatMap(({ size, ...unit }, index) => {
    const count = Math.floor((seconds % (TIME_UNITS[index - 1]?.size ?? Infinity)) / size);
    return count > 0 ? { en: `${count} ${unit.en}${count > 1 ? 's' : ''}`, ko: count + unit.ko }[language] : [];
  });
  return parts.join(' ') || String(seconds);
}

export function formatWindow({ from, to }: Window, timezone: string): string {
  return `${formatInstant(from, timezone)} – ${formatInstant(to, timezone)} (${timezone})`;
}

/** Formats the time of a request to the minute. It adds the weekday, which is needed to work out "last Tuesday". */
export function formatMoment({ asOf, timezone }: Clock): string {
  return `${DateTime.fromISO(asOf, { zone: timezone, locale: 'en' }).toFormat('cccc yyyy-MM-dd HH:mm')} (${timezone})`;
}
