// The recipes about traffic, which are all presets of forms.
import { z } from 'zod';
import { formatCount } from '#libs/messages';
import type { Measured } from '#libs/sources/kit';
import { analyticsParams, DEFAULT_TOP, topParam } from '../analytics/question.ts';
import { is } from '../forms/datasets/declaration.ts';
import { traffic } from '../forms/datasets/traffic.ts';
import { sumBy } from '../kit/scan.ts';
import type { Coverage } from '../kit/scope.ts';
import { definePreset, figure, percentOf, shareOf } from './preset.ts';

type Entry = Measured['total'];

const ANALYTICS = { dataset: traffic, topics: ['analytics'] };
const BY_ZONE = '{total_requests,total_transfer_bytes,zones:[{zone,requests,transfer_bytes,share_percent}]}';
const GRAINS = { minute: '1m', '5m': '5m', '15m': '15m', hour: '1h', day: '1d' };
const Interval = z.enum(['minute', '5m', '15m', 'hour', 'day']);
const measureParam = { by: z.enum(['bytes', 'requests']).optional() };
const rankingParams = z.strictObject({ ...analyticsParams, ...topParam });

function totals(total: Entry): { total_requests: number; total_transfer_bytes: number } {
  return { total_requests: figure(total, 'requests'), total_transfer_bytes: figure(total, 'bytes') };
}

/** The transfer is null where daily totals are grouped by status, because those have no byte counts. */
function amounts(
  entry: Entry,
  total: Entry,
  sharesOf = 'requests',
): { requests: number; transfer_bytes: number | null; share_percent: number } {
  return {
    requests: figure(entry, 'requests'),
    transfer_bytes: entry.figures.bytes ?? null,
    share_percent: shareOf(entry, total, sharesOf),
  };
}

function zoneTraffic({ scope, total, groups }: Measured & { scope: Coverage }, sharesOf: string): object {
  const zones = groups ?? [{ ...total, keys: scope.zones }];
  return { ...totals(total), zones: zones.map((zone) => ({ zone: zone.keys[0], ...amounts(zone, total, sharesOf) })) };
}

export const trafficTotal = definePreset({
  ...ANALYTICS,
  name: 'traffic.total',
  summary: { en: 'Requests and data transfer', ko: '요청 수와 전송량' },
  example: { en: 'traffic for example.com in the last 24 hours', ko: 'example.com 최근 24시간 트래픽' },
  returns: BY_ZONE,
  params: z.strictObject(analyticsParams),
  form: ({ zones = [] }) => (zones === 'all' || zones.length > 1 ? { by: ['zone'] } : {}),
  data: (reading) => zoneTraffic(reading, 'requests'),
});

export const trafficTopZones = definePreset({
  ...ANALYTICS,
  name: 'traffic.top_zones',
  topics: ['analytics', 'zone'],
  summary: {
    en: "Zones ranked by 'bytes' (default) or 'requests'; all zones by default",
    ko: '전송량이나 요청 수 기준 존 순위',
  },
  example: { en: 'rank zones by data transfer', ko: '전송량 기준 존 순위' },
  returns: BY_ZONE,
  params: z.strictObject({ ...analyticsParams, ...measureParam, ...topParam }),
  rules: { unnamed: 'all', hosts: 'decline' },
  form: ({ by = 'bytes', top }) => ({
    scope: 'all',
    ...(by === 'bytes' && { show: ['bytes', 'requests'] }),
    by: ['zone'],
    order: { direction: 'desc' },
    ...(top && { top }),
  }),
  data: (reading, { by = 'bytes' }) => zoneTraffic(reading, by),
});

export const trafficOverTime = definePreset({
  ...ANALYTICS,
  name: 'traffic.over_time',
  summary: { en: "Traffic per interval ('minute', '5m', '15m', 'hour', local 'day')", ko: '시간대별 트래픽 추이' },
  example: { en: 'traffic over time for example.com', ko: 'example.com 트래픽 추이' },
  returns: '{total_requests,total_transfer_bytes,interval,points:[{at,requests,transfer_bytes,partial}]}',
  params: z.strictObject({ ...analyticsParams, ...measureParam, interval: Interval.optional() }),
  form: ({ by, interval }) => ({
    ...(by === 'bytes' && { show: ['bytes', 'requests'] }),
    grain: interval ? GRAINS[interval] : 'auto',
  }),
  data: ({ total, grain, points = [] }) => ({
    ...totals(total),
    interval: Interval.options.find((name) => GRAINS[name] === grain),
    points: points.map((point) => ({
      at: point.at,
      requests: figure(point, 'requests'),
      transfer_bytes: figure(point, 'bytes'),
      partial: point.partial,
    })),
  }),
});

export const trafficTopCountries = definePreset({
  ...ANALYTICS,
  name: 'traffic.top_countries',
  summary: { en: 'Countries by requests', ko: '요청이 많은 국가' },
  example: { en: 'top 5 countries for example.com', ko: 'example.com 국가별 요청 상위 5개' },
  returns: "{total_requests,countries:[{country:'KR',requests,transfer_bytes,share_percent}]}",
  params: rankingParams,
  form: ({ top = DEFAULT_TOP }) => ({ by: ['country'], top }),
  data: ({ total, groups = [] }) => ({
    total_requests: figure(total, 'requests'),
    countries: groups.map((group) => ({ country: group.keys[0], ...amounts(group, total) })),
  }),
});

export const trafficTopPaths = definePreset({
  ...ANALYTICS,
  name: 'traffic.top_paths',
  summary: { en: 'Paths by requests', ko: '요청이 많은 경로' },
  example: { en: 'busiest paths on example.com', ko: 'example.com 요청 많은 URL 10개' },
  returns: '{total_requests,paths:[{path,requests,transfer_bytes,share_percent}]}',
  params: rankingParams,
  form: ({ top = DEFAULT_TOP }) => ({ by: ['path'], top }),
  data: ({ total, groups = [] }) => ({
    total_requests: figure(total, 'requests'),
    paths: groups.map((group) => ({ path: group.keys[0], ...amounts(group, total) })),
  }),
});

export const trafficErrorsByHost = definePreset({
  ...ANALYTICS,
  name: 'traffic.errors_by_host',
  summary: { en: 'Hosts by 5xx responses', ko: '호스트별 5xx 응답' },
  example: { en: '5xx by host on example.com', ko: 'example.com 호스트별 5xx 에러' },
  returns: '{total_errors,hosts:[{host,errors,share_percent (of 5xx)}]}',
  params: rankingParams,
  form: ({ top = DEFAULT_TOP }) => ({ where: [is('status', '5xx')], by: ['host'], top }),
  data: ({ total, groups = [] }) => ({
    total_errors: figure(total, 'requests'),
    hosts: groups.map((group) => ({
      host: group.keys[0],
      errors: figure(group, 'requests'),
      share_percent: shareOf(group, total, 'requests'),
    })),
  }),
});

export const trafficStatusCodes = definePreset({
  ...ANALYTICS,
  name: 'traffic.status_codes',
  summary: { en: 'Requests by edge status code', ko: '상태 코드별 요청 수' },
  example: { en: 'status code breakdown for example.com', ko: 'example.com 상태 코드별 건수' },
  returns:
    "{total_requests,statuses:[{status:404,requests,transfer_bytes,share_percent}],classes:[{class:'4xx',requests,transfer_bytes,share_percent}]}",
  params: rankingParams,
  form: ({ top }) => ({ by: ['status'], ...(top && { top }) }),
  readsAll: true,
  data: ({ total, groups = [] }, { top }) => ({
    total_requests: figure(total, 'requests'),
    statuses: groups.slice(0, top).map((group) => ({ status: Number(group.keys[0]), ...amounts(group, total) })),
    classes: [...Map.groupBy(groups, ({ keys }) => `${Math.floor(Number(keys[0]) / 100)}xx`)]
      .map(([name, alike]) => {
        const [requests = 0, bytes = 0] = ['requests', 'bytes'].map((each) =>
          sumBy(alike, (group) => figure(group, each)),
        );
        const share_percent = percentOf(requests, figure(total, 'requests'));
        return { class: name, requests, transfer_bytes: 'bytes' in total.figures ? bytes : null, share_percent };
      })
      .sort((a, b) => a.class.localeCompare(b.class)),
  }),
  facts: ({ classes }) => classes.map((row) => ({ label: row.class, value: formatCount(row.requests) })),
});
