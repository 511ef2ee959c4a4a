import { z } from 'zod';
import { counted, type Language, type Phrase } from '#libs/base';
import { formatBytes, formatCount, type Table } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { byZone, merge, percentOf, sumGroups, topParam } from '../analytics/groups.ts';
import { analyticsParams, resolveQuestion, type AnalyticsCoverage, type Question } from '../analytics/scan.ts';
import { scanVisitors } from '../analytics/visitors.ts';
import type { Coverage } from '../kit/scope.ts';
import { isSingle, LABEL, noTraffic, readableName, subjectName, toTables } from '../kit/wording.ts';

const Measure = z.enum(['bytes', 'requests']);
export const measureParam = { by: Measure.optional() };

export interface Totals {
  total_requests: number;
  total_transfer_bytes: number;
}

interface ZoneTraffic extends AnalyticsCoverage, Totals {
  zones: { zone: string; requests: number; transfer_bytes: number; share_percent: number }[];
}

/** Reads each zone's traffic, busiest zone first. `by` is the measure for both the ranking and each zone's share. */
async function readZoneTraffic(
  api: CloudflareApi,
  question: Question,
  by: z.infer<typeof Measure>,
): Promise<ZoneTraffic> {
  const { scope, window, pages } = await scanVisitors(api, question, null, 'total');
  const total = sumGroups(merge(pages));
  const measure = by === 'bytes' ? 'bytes' : 'count';
  const zones = byZone(pages).map(({ zone, groups }) => {
    const own = sumGroups(groups);
    return {
      zone,
      requests: own.count,
      transfer_bytes: own.bytes,
      share_percent: percentOf(own[measure], total[measure]),
    };
  });
  zones.sort((a, b) => b.share_percent - a.share_percent);
  return { scope, window, total_requests: total.count, total_transfer_bytes: total.bytes, zones };
}

export function trafficHeadline(scope: Coverage, { total_requests, total_transfer_bytes }: Totals): Phrase {
  if (total_requests === 0) return noTraffic(scope);
  const subject = subjectName(scope);
  return {
    en: `${subject.en} served ${counted(total_requests, 'request')} and ${formatBytes(total_transfer_bytes)} of data transfer.`,
    ko: `${subject.ko}의 요청은 ${formatCount(total_requests)}건, 전송량은 ${formatBytes(total_transfer_bytes)}입니다.`,
  };
}

function zoneTables({ zones }: ZoneTraffic, language: Language): Table[] {
  return toTables(
    zones,
    [
      [LABEL.zone, ({ zone }) => readableName(zone)],
      [LABEL.requests, (row) => row.requests, 'count'],
      [LABEL.transfer, (row) => row.transfer_bytes, 'bytes'],
      [LABEL.share, (row) => row.share_percent, 'percent'],
    ],
    language,
  );
}

export const trafficTotal = defineRecipe({
  name: 'traffic.total',
  topics: ['analytics'],
  summary: { en: 'Requests and data transfer', ko: '요청 수와 전송량' },
  example: { en: 'traffic for example.com in the last 24 hours', ko: 'example.com 최근 24시간 트래픽' },
  returns: '{total_requests,total_transfer_bytes,zones:[{zone,requests,transfer_bytes,share_percent}]}',
  params: z.strictObject(analyticsParams),
  run: async (api: CloudflareApi, params) => readZoneTraffic(api, await resolveQuestion(api, params), 'requests'),
  present: (data, { language }) => ({
    headline: trafficHeadline(data.scope, data)[language],
    tables: isSingle(data.scope) ? [] : zoneTables(data, language),
  }),
});

export const trafficTopZones = defineRecipe({
  name: 'traffic.top_zones',
  topics: ['analytics', 'zone'],
  summary: {
    en: "Zones ranked by 'bytes' (default) or 'requests'; all zones by default",
    ko: '전송량이나 요청 수 기준 존 순위',
  },
  example: { en: 'rank zones by data transfer', ko: '전송량 기준 존 순위' },
  returns: '{total_requests,total_transfer_bytes,zones:[{zone,requests,transfer_bytes,share_percent}]}',
  params: z.strictObject({ ...analyticsParams, ...measureParam, ...topParam }),
  async run(api: CloudflareApi, { by = 'bytes', top, ...params }) {
    const traffic = await readZoneTraffic(
      api,
      await resolveQuestion(api, params, { unnamed: 'all', hosts: 'decline' }),
      by,
    );
    return { ...traffic, zones: traffic.zones.slice(0, top) };
  },
  present(data, { language }, { by = 'bytes' }) {
    const [first] = data.zones;
    if (first === undefined || data.total_requests === 0) return { headline: noTraffic(data.scope)[language] };
    const subject = subjectName(data.scope);
    const leader = readableName(first.zone);
    const [measure, own, total] =
      by === 'bytes'
        ? [LABEL.transfer, formatBytes(first.transfer_bytes), formatBytes(data.total_transfer_bytes)]
        : [LABEL.requests, formatCount(first.requests), formatCount(data.total_requests)];
    return {
      headline: {
        en: `Of ${subject.en}, ${leader} has the most ${measure.en.toLowerCase()}: ${own} of ${total}.`,
        ko: `${subject.ko} 가운데 ${measure.ko} 1위는 ${leader}입니다(전체 ${total} 중 ${own}).`,
      }[language],
      tables: zoneTables(data, language),
    };
  },
});
