import type { DurationLikeObject } from 'luxon';
import { z } from 'zod';
import { formatInstant, readTime, resolveWindow, toInstant, type Clock, type Window } from './time.ts';

const Offset = z.int().default(0);
const Span = z.partialRecord(z.enum(['minutes', 'hours', 'days', 'weeks']), z.number().positive());

/** The functions of a program's `time` global. Arguments come from generated code, so each is parsed. */
export function programTime(clock: Clock): Record<string, (...args: unknown[]) => Window | string> {
  const now = readTime(clock.asOf, clock.timezone);

  // Calendar arithmetic in the asker's zone: a day can have 23 or 25 hours. Weeks start on Monday.
  const calendar = (unit: 'day' | 'week' | 'month') => (offset: unknown) => {
    const start = now.startOf(unit).plus({ [unit]: Offset.parse(offset) });
    return resolveWindow({ from: toInstant(start), to: toInstant(start.plus({ [unit]: 1 })) }, clock);
  };

  // In UTC every day has 24 hours, which is what "the last 3 days" means.
  const ago = (span: DurationLikeObject): string => toInstant(now.toUTC().minus(span));

  return {
    last: (span) => resolveWindow({ from: ago(Span.parse(span)) }, clock),
    ago: (span) => ago(Span.parse(span)),
    day: calendar('day'),
    week: calendar('week'),
    month: calendar('month'),
    between: (from, to) => resolveWindow({ from: z.string().parse(from), to: z.string().optional().parse(to) }, clock),
    format: (instant) => formatInstant(toInstant(readTime(z.string().parse(instant), clock.timezone)), clock.timezone),
  };
}
