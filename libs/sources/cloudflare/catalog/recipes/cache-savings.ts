import { z } from 'zod';
import type { Phrase } from '#libs/base';
import { formatBytes, formatPercent } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { analyticsParams, resolveQuestion, type AnalyticsCoverage, type Question } from '../analytics/question.ts';
import { traffic } from '../forms/datasets/traffic.ts';
import { measureQuestion } from '../forms/measure/index.ts';
import { sumBy } from '../kit/scan.ts';
import { isSingle, LABEL, listed, noTraffic, subjectName, toTables, zoneColumn } from '../kit/wording.ts';
import { figure, percentOf, presetForm } from './preset.ts';

/** The cache statuses that mean the body came from the cache. `FROM_ORIGIN` has the statuses for the origin. */
const FROM_CACHE = ['hit', 'stale', 'updating', 'revalidated'];
const FROM_ORIGIN = ['dynamic', 'miss', 'expired', 'bypass'];
/** Some people count only `dynamic` and `miss` as origin traffic. Their formula also counts these as saved. */
const LOOSELY_SAVED = ['expired', 'bypass'];
/**
 * Limits on the share of bytes with no cache status, which is normally a few percent. Above `doubtful` the answer is
 * marked incomplete. Above `unusable` no rate is given.
 */
const UNKNOWN_PERCENT = { doubtful: 10, unusable: 50 };

export const SAVED = { en: 'Cache savings', ko: '캐시 절감률' };
const BY_CLOUDFLARE = { en: 'Served by Cloudflare', ko: 'Cloudflare 전송량' };
const BY_ORIGIN = { en: 'Served by origin', ko: '오리진 전송량' };
const BY_UNKNOWN = { en: 'No cache status', ko: '캐시 상태 없음' };
const SENDERS = {
  cloudflare: { en: 'Cloudflare', ko: 'Cloudflare' },
  origin: { en: 'origin', ko: '오리진' },
  unknown: { en: 'not known', ko: '알 수 없음' },
};
const FORMULA = {
  en: 'Savings are the share of visitor bytes that came from the cache: hit, stale, updating and revalidated. Workers, blocks and redirects leave no cache status, and count for neither side.',
  ko: '절감률은 방문자 전송량 중 캐시에서 보낸 비율입니다(hit, stale, updating, revalidated). Workers, 차단, 리다이렉트 응답은 캐시 상태가 없어 어느 쪽에도 넣지 않습니다.',
};

/** The traffic that had one cache status. */
export interface Group {
  key: string;
  count: number;
  bytes: number;
}

export function sumGroups(groups: Group[]): Omit<Group, 'key'> {
  return { count: sumBy(groups, ({ count }) => count), bytes: sumBy(groups, ({ bytes }) => bytes) };
}

/** Reads each zone's traffic, by cache status unless `by` is empty. */
export async function readStatuses(
  api: CloudflareApi,
  question: Question,
  by = ['cacheStatus'],
): Promise<AnalyticsCoverage & { zones: { zone: string; groups: Group[] }[] }> {
  const form = { show: ['requests', 'bytes'], by: ['zone', ...by], top: Infinity };
  const { scope, window, groups = [] } = await measureQuestion(api, traffic, form, question);
  const byZone = Map.groupBy(groups, ({ keys }) => keys[0]);
  const zones = scope.zones.map((zone) => ({
    zone,
    groups: (byZone.get(zone) ?? []).map((group) => ({
      key: group.keys[1] ?? '',
      count: figure(group, 'requests'),
      bytes: figure(group, 'bytes'),
    })),
  }));
  return { scope, window, zones };
}

interface Savings {
  total_transfer: number;
  served_by_cloudflare: number;
  served_by_origin: number;
  served_by_unknown: number;
  cache_saved_rate: number | null;
}

/**
 * Says who served a group's bytes. A request that a Worker passes on to the origin is logged as `none` or `unknown`,
 * just like a blocked request, so the sender is unknown for those statuses.
 */
function servedBy({ key }: Group): keyof typeof SENDERS {
  if (FROM_CACHE.includes(key)) return 'cloudflare';
  return FROM_ORIGIN.includes(key) ? 'origin' : 'unknown';
}

/** Computes the cache savings from `statuses`, which is visitor traffic grouped by cache status. */
export function computeSavings(statuses: Group[]): Savings {
  const total = sumGroups(statuses).bytes;
  const { cloudflare = [], origin = [], unknown = [] } = Object.groupBy(statuses, servedBy);
  const hasRate = total > 0 && percentOf(sumGroups(unknown).bytes, total) <= UNKNOWN_PERCENT.unusable;
  return {
    total_transfer: total,
    served_by_cloudflare: sumGroups(cloudflare).bytes,
    served_by_origin: sumGroups(origin).bytes,
    served_by_unknown: sumGroups(unknown).bytes,
    cache_saved_rate: hasRate ? percentOf(sumGroups(cloudflare).bytes, total) : null,
  };
}

/** Marks the answer incomplete when much of a zone's traffic could have come from either Cloudflare or the origin. */
export function markUnknownSenders({ run }: CloudflareApi, zones: { zone: string; groups: Group[] }[]): void {
  const doubtful = zones.flatMap(({ zone, groups }) => {
    const { served_by_unknown, total_transfer } = computeSavings(groups);
    const share = percentOf(served_by_unknown, total_transfer);
    return share > UNKNOWN_PERCENT.doubtful ? `${zone} (${formatPercent(share)})` : [];
  });
  if (doubtful.length === 0) return;
  const names = listed(doubtful);
  run.incomplete({
    en: `Much of the transfer has no cache status, as happens behind a Worker, so both the savings and the origin's share may be higher: ${names.en}.`,
    ko: `Worker를 거치는 경우처럼 캐시 상태가 없는 전송량이 많아, 절감률과 오리진 전송량 모두 실제로는 더 높을 수 있습니다: ${names.ko}`,
  });
}

function savingsHeadline(subject: Phrase, { total_transfer, served_by_unknown, cache_saved_rate }: Savings): Phrase {
  const total = formatBytes(total_transfer);
  if (cache_saved_rate === null) {
    const unknown = formatBytes(served_by_unknown);
    return {
      en: `Cache savings for ${subject.en} cannot be told: ${unknown} of ${total} transferred has no cache status.`,
      ko: `${subject.ko}의 캐시 절감률은 알 수 없습니다. 전송량 ${total} 중 ${unknown}에 캐시 상태가 없습니다.`,
    };
  }
  const rate = formatPercent(cache_saved_rate);
  return {
    en: `Cache savings for ${subject.en}: ${rate} of ${total} transferred.`,
    ko: `${subject.ko}의 캐시 절감률은 ${rate}입니다(전송량 ${total}).`,
  };
}

function narrowRateLine(rate: string): Phrase {
  return {
    en: `Counting only dynamic and miss as origin gives ${rate}.`,
    ko: `dynamic과 miss만 오리진으로 보면 ${rate}입니다.`,
  };
}

export const cacheSavings = defineRecipe({
  name: 'cache.savings',
  topics: ['cache'],
  summary: { en: 'Share of data transfer served by Cloudflare', ko: '캐시로 절감한 전송량 비율' },
  example: { en: 'cache savings example.com last 6 hours', ko: 'example.com 최근 6시간 캐시 절감률' },
  returns:
    "{total_transfer,served_by_cloudflare,served_by_origin,served_by_unknown (bytes),cache_saved_rate (percent|null),narrow_rate_percent (origin=dynamic+miss),statuses:[{cache_status,served_by:'cloudflare'|'origin'|'unknown',requests,transfer_bytes,share_percent (of bytes)}],zones:[{zone,total_transfer,served_by_cloudflare,served_by_origin,served_by_unknown,cache_saved_rate}]}",
  params: z.strictObject(analyticsParams),
  form: (params) => presetForm({ of: traffic.name, show: ['savings'] }, params),
  async run(api: CloudflareApi, params) {
    const question = await resolveQuestion(api, params);
    const { zones, ...coverage } = await readStatuses(api, question);
    const statuses = [
      ...Map.groupBy(
        zones.flatMap(({ groups }) => groups),
        ({ key }) => key,
      ),
    ]
      .map(([key, alike]) => ({ key, ...sumGroups(alike) }))
      .sort((a, b) => b.bytes - a.bytes);
    const savings = computeSavings(statuses);
    const loosely = sumGroups(statuses.filter(({ key }) => LOOSELY_SAVED.includes(key))).bytes;
    markUnknownSenders(api, zones);
    return {
      ...coverage,
      ...savings,
      narrow_rate_percent:
        savings.cache_saved_rate === null
          ? null
          : percentOf(savings.served_by_cloudflare + loosely, savings.total_transfer),
      statuses: statuses.map((status) => ({
        cache_status: status.key,
        served_by: servedBy(status),
        requests: status.count,
        transfer_bytes: status.bytes,
        share_percent: percentOf(status.bytes, savings.total_transfer),
      })),
      zones: zones
        .map(({ zone, groups }) => ({ zone, ...computeSavings(groups) }))
        .sort((a, b) => b.total_transfer - a.total_transfer),
    };
  },
  present({ scope, statuses, zones, ...data }, { language }) {
    if (data.total_transfer === 0) return { headline: noTraffic(scope)[language] };
    const [rate, narrowRate] = [
      formatPercent(data.cache_saved_rate ?? 0),
      formatPercent(data.narrow_rate_percent ?? 0),
    ];
    return {
      headline: savingsHeadline(subjectName(scope), data)[language],
      paragraphs: [FORMULA[language], ...(narrowRate === rate ? [] : [narrowRateLine(narrowRate)[language]])],
      facts: [
        { label: LABEL.transfer[language], value: formatBytes(data.total_transfer) },
        { label: BY_CLOUDFLARE[language], value: formatBytes(data.served_by_cloudflare) },
        { label: BY_ORIGIN[language], value: formatBytes(data.served_by_origin) },
        { label: BY_UNKNOWN[language], value: formatBytes(data.served_by_unknown) },
      ],
      tables: [
        ...toTables(
          isSingle(scope) ? [] : zones,
          [
            ...zoneColumn(scope),
            [LABEL.transfer, (row) => row.total_transfer, 'bytes'],
            [BY_ORIGIN, (row) => row.served_by_origin, 'bytes'],
            [SAVED, (row) => row.cache_saved_rate, 'percent'],
          ],
          language,
        ),
        ...toTables(
          statuses,
          [
            [{ en: 'Cache status', ko: '캐시 상태' }, (row) => row.cache_status],
            [{ en: 'Served by', ko: '전송 주체' }, (row) => SENDERS[row.served_by][language]],
            [LABEL.transfer, (row) => row.transfer_bytes, 'bytes'],
            [LABEL.share, (row) => row.share_percent, 'percent'],
          ],
          language,
        ),
      ],
    };
  },
});
