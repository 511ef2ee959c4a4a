import { z } from 'zod';
import { formatBytes, formatPercent } from '#libs/answer';
import type { Phrase } from '#libs/language';
import { defineRecipe } from '#libs/source';
import type { CloudflareApi } from '../catalog/api.ts';
import { analyticsParams, questionOf, scanAnalytics } from './reading/analytics.ts';
import { byZone, merge, percentOf, totalOf, visitorsBy, type Group } from './reading/groups.ts';
import { isSingle, LABEL, noTraffic, subjectOf, tablesOf, zoneColumn } from './reading/wording.ts';

/** The cache statuses for which the origin sends the body. */
const FROM_ORIGIN = ['dynamic', 'miss', 'expired', 'bypass'];
/** A narrower grouping that is in common use, and gives a higher rate. */
const NARROWLY_FROM_ORIGIN = ['dynamic', 'miss'];

export const SAVED = { en: 'Cache savings', ko: '캐시 절감률' };
const BY_CLOUDFLARE = { en: 'Served by Cloudflare', ko: 'Cloudflare 전송량' };
const BY_ORIGIN = { en: 'Served by origin', ko: '오리진 전송량' };
const FORMULA = {
  en: 'Savings are the share of visitor bytes that the origin did not send. Origin means dynamic, miss, expired and bypass.',
  ko: '절감률은 방문자 전송량 중 오리진이 보내지 않은 비율입니다. dynamic, miss, expired, bypass를 오리진으로 봅니다.',
};

interface Savings {
  total_transfer: number;
  served_by_cloudflare: number;
  served_by_origin: number;
  cache_saved_rate: number | null;
}

/** `statuses` are visitor traffic grouped by cache status. */
export function savingsOf(statuses: Group[], fromOrigin = FROM_ORIGIN): Savings {
  const total = totalOf(statuses).bytes;
  const origin = totalOf(statuses.filter(({ key }) => fromOrigin.includes(key))).bytes;
  return {
    total_transfer: total,
    served_by_cloudflare: total - origin,
    served_by_origin: origin,
    cache_saved_rate: total === 0 ? null : percentOf(total - origin, total),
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
    "{total_transfer,served_by_cloudflare,served_by_origin (bytes),cache_saved_rate (percent|null),narrow_rate_percent (origin=dynamic+miss),statuses:[{cache_status,served_by:'cloudflare'|'origin',requests,transfer_bytes,share_percent (of bytes)}],zones:[{zone,total_transfer,served_by_cloudflare,served_by_origin,cache_saved_rate}]}",
  params: z.strictObject(analyticsParams),
  async run(api: CloudflareApi, params) {
    const question = await questionOf(api, params);
    const { pages, ...basis } = await scanAnalytics(api, question, () => visitorsBy('cacheStatus'));
    const statuses = merge(pages).sort((a, b) => b.bytes - a.bytes);
    const savings = savingsOf(statuses);
    return {
      ...basis,
      ...savings,
      narrow_rate_percent: savingsOf(statuses, NARROWLY_FROM_ORIGIN).cache_saved_rate,
      statuses: statuses.map(({ key, count, bytes }) => ({
        cache_status: key,
        served_by: FROM_ORIGIN.includes(key) ? 'origin' : 'cloudflare',
        requests: count,
        transfer_bytes: bytes,
        share_percent: percentOf(bytes, savings.total_transfer),
      })),
      zones: byZone(pages)
        .map(({ zone, groups }) => ({ zone, ...savingsOf(groups) }))
        .sort((a, b) => b.total_transfer - a.total_transfer),
    };
  },
  present({ scope, statuses, zones, ...data }, { language }) {
    if (data.cache_saved_rate === null) return { headline: noTraffic(scope)[language] };
    const subject = subjectOf(scope);
    const total = formatBytes(data.total_transfer);
    const rate = formatPercent(data.cache_saved_rate);
    const narrowRate = formatPercent(data.narrow_rate_percent ?? 0);
    const origin = { en: 'origin', ko: '오리진' }[language];
    return {
      headline: {
        en: `Cache savings for ${subject.en}: ${rate} of ${total} transferred.`,
        ko: `${subject.ko}의 캐시 절감률은 ${rate}입니다(전송량 ${total}).`,
      }[language],
      paragraphs: [FORMULA[language], ...(narrowRate === rate ? [] : [narrowRateLine(narrowRate)[language]])],
      facts: [
        { label: LABEL.transfer[language], value: total },
        { label: BY_CLOUDFLARE[language], value: formatBytes(data.served_by_cloudflare) },
        { label: BY_ORIGIN[language], value: formatBytes(data.served_by_origin) },
      ],
      tables: [
        ...tablesOf(
          isSingle(scope) ? [] : zones,
          [
            ...zoneColumn(scope),
            [LABEL.transfer, (row) => row.total_transfer, 'bytes'],
            [BY_ORIGIN, (row) => row.served_by_origin, 'bytes'],
            [SAVED, (row) => row.cache_saved_rate, 'percent'],
          ],
          language,
        ),
        ...tablesOf(
          statuses,
          [
            [{ en: 'Cache status', ko: '캐시 상태' }, (row) => row.cache_status],
            [{ en: 'Served by', ko: '전송 주체' }, (row) => (row.served_by === 'origin' ? origin : 'Cloudflare')],
            [LABEL.transfer, (row) => row.transfer_bytes, 'bytes'],
            [LABEL.share, (row) => row.share_percent, 'percent'],
          ],
          language,
        ),
      ],
    };
  },
});
