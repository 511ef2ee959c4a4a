// Turns an end that was given on the clock, as in "until 9am", into the length that a step's time limit is.
import { z } from 'zod';
import { readTime, type Clock } from '#libs/base';
import { askBack } from './define.ts';

const END = /^(?:(?<day>today|tomorrow) )?(?<hour>[01]\d|2[0-3]):(?<minute>[0-5]\d)$/;

/** A time in the asker's time zone. With no day, it is the next time that the clock shows it. */
export const EndTime = z.string().regex(END);

export function minutesUntil(until: string, { asOf, timezone }: Clock): number {
  const { day, hour, minute } = END.exec(until)?.groups ?? {};
  const now = readTime(asOf, timezone);
  const on = (days: number): number =>
    now
      .plus({ days })
      .set({ hour: Number(hour), minute: Number(minute) })
      .startOf('minute')
      .diff(now)
      .as('minutes');
  const minutes = on(day === 'tomorrow' || (day === undefined && on(0) <= 0) ? 1 : 0);
  if (minutes > 0) return Math.ceil(minutes);
  throw askBack(
    `${hour}:${minute} has already passed today in ${timezone}. How long should it last?`,
    `${timezone} 기준으로 오늘 ${hour}:${minute}은 이미 지났습니다. 얼마 동안 적용할까요?`,
  );
}
