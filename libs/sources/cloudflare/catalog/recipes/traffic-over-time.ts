import { DateTime } from 'luxon';
import { z } from 'zod';
import { formatInstant, type Phrase, type Window } from '#libs/base';
import { formatBytes, formatCount, type Series } from '#libs/messages';
import { defineRecipe, isoFromMillis } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { merge, sumGroups } from '../analytics/groups.ts';
import { analyticsParams, resolveQuestion } from '../analytics/scan.ts';
import { scanVisitors } from '../analytics/visitors.ts';
import { windowMinutes } from '../analytics/window.ts';
import { notApplicable } from '../kit/scope.ts';
import { LABEL, noTraffic, toTables } from '../kit/wording.ts';
import { measureParam, trafficHeadline } from './traffic-totals.ts';

const MAX_POINTS = 3000;

const Interval = z.enum(['minute', '5m', '15m', 'hour', 'day']);
type Interval = z.infer<typeof Interval>;

/** The intervals, shortest first. `upToHours` is the longest window for which an interval is the default. */
const INTERVALS: Record<Interval, { minutes: number; upToHours: number; dimension: string; name: Phrase }> = {
  minute: { minutes: 1, upToHours: 0.5, dimension: 'datetimeMinute', name: { en: 'minute', ko: '1분' } },
  '5m': { minutes: 5, upToHours: 2, dimension: 'datetimeFiveMinutes', name: { en: '5 minutes', ko: '5분' } },
  '15m': { minutes: 15, upToHours: 5, dimension: 'datetimeFifteenMinutes', name: { en: '15 minutes', ko: '15분' } },
  hour: { minutes: 60, upToHours: 96, dimension: 'datetimeHour', name: { en: 'hour', ko: '1시간' } },
  day: { minutes: 1440, upToHours: Infinity, dimension: 'datetimeHour', name: { en: 'day', ko: '하루' } },
};

function intervalFor(window: Window): Interval {
  return Interval.options.find((name) => windowMinutes(window) <= INTERVALS[name].upToHours * 60) ?? 'day';
}

/**
 * Chooses the time dimension to query. Cloudflare's hours and dates are in UTC. The asker's hours and days are built
 * from UTC hours, or from quarter hours if the time zone's offset is not a whole number of hours.
 */
function dimensionFor(interval: Interval, window: Window, timezone: string): string {
  const isOffHour = [window.from, window.to].some(
    (end) => DateTime.fromISO(end, { zone: timezone }).minute !== new Date(end).getUTCMinutes(),
  );
  return INTERVALS[isOffHour && INTERVALS[interval].minutes > 15 ? '15m' : interval].dimension;
}

function intervalStart(instant: string, interval: Interval, timezone: string): DateTime {
  const time = DateTime.fromISO(instant, { zone: timezone });
  if (interval === 'day') return time.startOf('day');
  return time.minus({ minutes: time.minute % INTERVALS[interval].minutes, seconds: time.second });
}

/** Returns the start of every interval that the window touches, followed by the end of the last interval. */
function intervalBoundaries(window: Window, interval: Interval, timezone: string): number[] {
  const step = interval === 'day' ? { days: 1 } : { minutes: INTERVALS[interval].minutes };
  let time = intervalStart(window.from, interval, timezone);
  const boundaries = [time.toMillis()];
  while (time.toMillis() < Date.parse(window.to)) {
    time = interval === 'day' ? time.plus(step).startOf('day') : time.plus(step);
    boundaries.push(time.toMillis());
  }
  return boundaries;
}

export const trafficOverTime = defineRecipe({
  name: 'traffic.over_time',
  topics: ['analytics'],
  summary: { en: "Traffic per interval ('minute', '5m', '15m', 'hour', local 'day')", ko: '시간대별 트래픽 추이' },
  example: { en: 'traffic over time for example.com', ko: 'example.com 트래픽 추이' },
  returns: '{total_requests,total_transfer_bytes,interval,points:[{at,requests,transfer_bytes,partial}]}',
  params: z.strictObject({ ...analyticsParams, ...measureParam, interval: Interval.optional() }),
  async run(api: CloudflareApi, params) {
    const question = await resolveQuestion(api, params);
    const interval = params.interval ?? intervalFor(question.window);
    if (windowMinutes(question.window) / INTERVALS[interval].minutes > MAX_POINTS)
      throw notApplicable(`a series has at most ${MAX_POINTS} points`);

    const dimension = dimensionFor(interval, question.window, api.run.timezone);
    const { scope, window, pages, daily } = await scanVisitors(
      api,
      question,
      dimension,
      interval === 'day' ? 'day' : undefined,
    );
    const timezone = daily ? 'utc' : api.run.timezone;
    const groups = merge(pages);
    const byStart = Map.groupBy(groups, ({ key }) => intervalStart(key, interval, timezone).toMillis());
    const boundaries = intervalBoundaries(window, interval, timezone);
    const points = boundaries.slice(0, -1).map((start, index) => {
      const { count, bytes } = sumGroups(byStart.get(start) ?? []);
      const partial = start < Date.parse(window.from) || (boundaries[index + 1] ?? 0) > Date.parse(window.to);
      return { at: isoFromMillis(start), requests: count, transfer_bytes: bytes, partial };
    });
    const total = sumGroups(groups);
    return { scope, window, total_requests: total.count, total_transfer_bytes: total.bytes, interval, points };
  },
  present({ scope, interval, points, ...totals }, { language, timezone }, { by = 'requests' }) {
    const measure = by === 'bytes' ? 'transfer_bytes' : 'requests';
    const [peak] = points.toSorted((a, b) => b[measure] - a[measure]);
    if (peak === undefined || totals.total_requests === 0) return { headline: noTraffic(scope)[language] };

    const { name } = INTERVALS[interval];
    const label = by === 'bytes' ? LABEL.transfer : LABEL.requests;
    const series: Series = {
      title: { en: `${label.en} per ${name.en}`, ko: `${name.ko} 단위 ${label.ko}` }[language],
      kind: by === 'bytes' ? 'bytes' : 'count',
      points: points.map((point) => ({ at: point.at, value: point[measure] })),
    };
    const height = (by === 'bytes' ? formatBytes : formatCount)(peak[measure]);
    const partial = {
      en: 'The window covers only a part of its first or last interval, which therefore reads low.',
      ko: '처음이나 마지막 간격은 일부만 조회 구간에 들어 있어 낮게 보입니다.',
    };
    return {
      headline: trafficHeadline(scope, totals)[language],
      paragraphs: points.some((point) => point.partial) ? [partial[language]] : [],
      facts: [
        { label: { en: 'Peak', ko: '최고치' }[language], value: `${height} (${formatInstant(peak.at, timezone)})` },
      ],
      series: [series],
      tables: toTables(
        points,
        [
          [LABEL.time, ({ at }) => at, 'time'],
          [LABEL.requests, (row) => row.requests, 'count'],
          [LABEL.transfer, (row) => row.transfer_bytes, 'bytes'],
        ],
        language,
      ),
    };
  },
});
