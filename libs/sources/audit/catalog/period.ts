import { DateTime } from 'luxon';
import { z } from 'zod';
import { resolveWindow, windowParams, type Clock, type Window } from '#libs/base';

/** Each period in English and in Korean, with its calendar unit and how many of those units ago it was. */
export const PERIODS = {
  today: { en: 'today', ko: '오늘', unit: 'day', ago: 0 },
  yesterday: { en: 'yesterday', ko: '어제', unit: 'day', ago: 1 },
  thisWeek: { en: 'this week', ko: '이번 주', unit: 'week', ago: 0 },
  lastWeek: { en: 'last week', ko: '지난 주', unit: 'week', ago: 1 },
  thisMonth: { en: 'this month', ko: '이번 달', unit: 'month', ago: 0 },
  lastMonth: { en: 'last month', ko: '지난 달', unit: 'month', ago: 1 },
} as const;

export const PeriodParams = z
  .strictObject({ ...windowParams, period: z.enum(Object.keys(PERIODS) as (keyof typeof PERIODS)[]).optional() })
  .refine(
    ({ period, ...window }) => !period || Object.keys(window).length === 0,
    'Give a period or a window, not both',
  );
export type PeriodParams = z.infer<typeof PeriodParams>;

/** Turns a period such as "last week" into a window. Days begin at the asker's midnight, and weeks begin on Monday. */
export function periodWindow({ period, ...window }: PeriodParams, clock: Clock): Window {
  if (!period) return resolveWindow(window, clock);
  const { unit, ago } = PERIODS[period];
  const start = DateTime.fromISO(clock.asOf, { zone: clock.timezone })
    .startOf(unit)
    .minus({ [unit]: ago });
  const [from, to] = [start, start.plus({ [unit]: 1 })].map((edge) => edge.toISO() ?? undefined);
  return resolveWindow({ from, to }, clock);
}

export const orElse = (params: PeriodParams, fallback: PeriodParams): PeriodParams =>
  Object.keys(params).length > 0 ? params : fallback;
