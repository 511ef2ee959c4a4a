// Reads visitor traffic. The last month comes from per-request data, and earlier periods come from daily totals.
import { DateTime } from 'luxon';
import { z } from 'zod';
import { formatWindow, type Clock, type Phrase, type Window } from '#libs/base';
import { isoFromMillis } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { WindowError } from '../errors.ts';
import { visitorsBy, type Group } from './groups.ts';
import type { Page, Selection } from './query.ts';
import { scanAnalytics, type AnalyticsCoverage, type Question } from './scan.ts';
import { DAY_SECONDS, windowMinutes } from './window.ts';

const DAY_MS = DAY_SECONDS * 1000;
/** How long every pricing plan keeps per-request data. Daily totals are kept far longer. */
const DETAILED_DAYS = 31;
/** From this length on, moving each end of a window to midnight UTC still gives about the period that was asked for. */
const LONG_WINDOW_DAYS = 7;

const Amounts = z.object({ requests: z.number(), bytes: z.number().default(0) });
const toGroup = (key: string | number, { requests, bytes }: z.infer<typeof Amounts>): Group => ({
  key: String(key),
  count: requests,
  bytes,
});

const daily = (fields: string, row: z.ZodType<Group[]>): Selection<Group[]> => ({
  dataset: 'httpRequests1dGroups',
  daily: true,
  fields,
  row,
});

/** Every way in which the daily totals can be grouped. The grouping by status has no byte counts. */
const DAILY = {
  total: daily(
    'sum { requests bytes }',
    z.object({ sum: Amounts }).transform(({ sum }) => [toGroup('', sum)]),
  ),
  day: daily(
    'sum { requests bytes } dimensions { date }',
    z
      .object({ sum: Amounts, dimensions: z.object({ date: z.string() }) })
      .transform(({ sum, dimensions }) => [toGroup(dimensions.date, sum)]),
  ),
  country: daily(
    'sum { countryMap { clientCountryName requests bytes } }',
    z
      .object({ sum: z.object({ countryMap: z.array(Amounts.extend({ clientCountryName: z.string() })) }) })
      .transform(({ sum }) => sum.countryMap.map((row) => toGroup(row.clientCountryName, row))),
  ),
  status: daily(
    'sum { responseStatusMap { edgeResponseStatus requests } }',
    z
      .object({ sum: z.object({ responseStatusMap: z.array(Amounts.extend({ edgeResponseStatus: z.number() })) }) })
      .transform(({ sum }) => sum.responseStatusMap.map((row) => toGroup(row.edgeResponseStatus, row))),
  ),
};

interface Visitors extends AnalyticsCoverage {
  pages: Page<Group>[];
  /** Whether the figures are daily totals. If so, `window` is the UTC days that they cover. */
  daily: boolean;
}

/**
 * Reads visitor traffic, grouped by `dimension`. If Cloudflare no longer has per-request data for the period, this
 * reads the daily totals, grouped by `instead`.
 */
export async function scanVisitors(
  api: CloudflareApi,
  question: Question,
  dimension: string | null,
  instead: keyof typeof DAILY | undefined,
): Promise<Visitors> {
  const scanDetailed = async (): Promise<Visitors> => ({
    ...(await scanAnalytics(api, question, () => visitorsBy(dimension))),
    daily: false,
  });
  const { scope, window } = question;
  const isNarrowed = scope.host !== null || Object.keys(scope.filter ?? {}).length > 0;
  if (instead === undefined || isNarrowed || !suitsWholeDays(window, api.run)) return scanDetailed();

  const age = Date.parse(api.run.asOf) - Date.parse(window.from);
  if (age > DETAILED_DAYS * DAY_MS && isLong(window)) return scanDaily(api, question, DAILY[instead]);
  return scanDetailed().catch((error: unknown) => {
    if (error instanceof WindowError && error.exceeded === 'age') return scanDaily(api, question, DAILY[instead]);
    throw error;
  });
}

async function scanDaily(api: CloudflareApi, question: Question, selection: Selection<Group[]>): Promise<Visitors> {
  const days = toUtcDays(question.window, api.run);
  const { scope, pages } = await scanAnalytics(api, { ...question, window: days }, () => selection);
  const window = { ...days, to: isoFromMillis(Math.min(Date.parse(days.to), Date.parse(api.run.asOf))) };
  api.run.notice(dailyNotice(formatWindow(window, 'UTC')));
  return { scope, window, pages: pages.map((page) => ({ ...page, rows: page.rows.flat() })), daily: true };
}

function isLong(window: Window): boolean {
  return windowMinutes(window) * 60 >= LONG_WINDOW_DAYS * DAY_SECONDS;
}

function suitsWholeDays(window: Window, { timezone }: Clock): boolean {
  return isLong(window) || [window.from, window.to].every((end) => dateStartedBy(end, timezone) !== undefined);
}

/** Returns the date that begins at this instant, if the instant is midnight in the asker's time zone or in UTC. */
function dateStartedBy(instant: string, timezone: string): string | undefined {
  const times = [timezone, 'utc'].map((zone) => DateTime.fromISO(instant, { zone }));
  return times.find((time) => time.equals(time.startOf('day')))?.toISODate() ?? undefined;
}

/**
 * Rounds a window to whole UTC days. The asker's midnight maps to the same date in UTC, so November stays November in
 * any time zone. Other times go to the nearest midnight, except that an end of "now" is rounded up.
 */
function toUtcDays({ from, to }: Window, { asOf, timezone }: Clock): Window {
  const toMidnight = (instant: string, round = Math.round): string => {
    const time = Date.parse(dateStartedBy(instant, timezone) ?? instant);
    return isoFromMillis(round(time / DAY_MS) * DAY_MS);
  };
  const reachesNow = Date.parse(asOf) - Date.parse(to) < 1000;
  return { from: toMidnight(from), to: toMidnight(to, reachesNow ? Math.ceil : Math.round) };
}

function dailyNotice(period: string): Phrase {
  return {
    en: `This far back, the figures come from Cloudflare's daily totals, which go by UTC days: ${period}. They are counted apart from recent figures, and can differ from them.`,
    ko: `오래된 기간이어서 Cloudflare의 일별 집계를 사용했습니다. 하루는 UTC 기준입니다: ${period}. 최근 수치와는 따로 집계되어 다를 수 있습니다.`,
  };
}
