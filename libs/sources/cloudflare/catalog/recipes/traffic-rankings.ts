import { z } from 'zod';
import { counted, type Language } from '#libs/base';
import { formatCount, formatPercent } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import {
  DEFAULT_TOP,
  merge,
  percentOf,
  scanTop,
  sumGroups,
  topParam,
  visitorsBy,
  type Group,
} from '../analytics/groups.ts';
import { analyticsParams, resolveQuestion } from '../analytics/scan.ts';
import { scanVisitors } from '../analytics/visitors.ts';
import { LABEL, noTraffic, subjectName, toTables, type Columns } from '../kit/wording.ts';

interface Amounts {
  requests: number;
  /** Null when daily totals are grouped by status, because those totals have no byte counts. */
  transfer_bytes: number | null;
  share_percent: number;
}

const params = z.strictObject({ ...analyticsParams, ...topParam });

const amountColumns: Columns<Amounts> = [
  [LABEL.requests, (row) => row.requests, 'count'],
  [LABEL.share, (row) => row.share_percent, 'percent'],
  [LABEL.transfer, (row) => row.transfer_bytes, 'bytes'],
];

function toAmounts({ count, bytes }: Group, totalRequests: number): Amounts {
  return { requests: count, transfer_bytes: bytes, share_percent: percentOf(count, totalRequests) };
}

/** Formats a share of the requests, as in "1,200 requests, 35.00% of 3,429". */
function shareText({ requests, share_percent }: Amounts, total: number, language: Language): string {
  return {
    en: `${counted(requests, 'request')}, ${formatPercent(share_percent)} of ${formatCount(total)}`,
    ko: `전체 ${formatCount(total)}건 중 ${formatCount(requests)}건, ${formatPercent(share_percent)}`,
  }[language];
}

/** Names the country for a code. A code that is not a country, such as T1 for Tor, is returned unchanged. */
function countryName(code: string, language: Language): string {
  const name =
    /^[A-Z]{2}$/.test(code) && new Intl.DisplayNames(language, { type: 'region', fallback: 'none' }).of(code);
  return name ? `${name} (${code})` : code;
}

export const trafficTopCountries = defineRecipe({
  name: 'traffic.top_countries',
  topics: ['analytics'],
  summary: { en: 'Countries by requests', ko: '요청이 많은 국가' },
  example: { en: 'top 5 countries for example.com', ko: 'example.com 국가별 요청 상위 5개' },
  returns: "{total_requests,countries:[{country:'KR',requests,transfer_bytes,share_percent}]}",
  params,
  async run(api: CloudflareApi, { top = DEFAULT_TOP, ...asked }) {
    const question = await resolveQuestion(api, asked);
    const { scope, window, pages } = await scanVisitors(api, question, 'clientCountryName', 'country');
    const groups = merge(pages);
    const total = sumGroups(groups).count;
    const countries = groups.slice(0, top).map((group) => ({ country: group.key, ...toAmounts(group, total) }));
    return { scope, window, total_requests: total, countries };
  },
  present({ scope, total_requests, countries }, { language }) {
    const [first] = countries;
    if (first === undefined) return { headline: noTraffic(scope)[language] };
    const subject = subjectName(scope);
    const leader = `${countryName(first.country, language)}: ${shareText(first, total_requests, language)}`;
    return {
      headline: {
        en: `The top country for ${subject.en} is ${leader}.`,
        ko: `${subject.ko} 요청 1위 국가는 ${leader}입니다.`,
      }[language],
      tables: toTables(
        countries,
        [[LABEL.country, ({ country }) => countryName(country, language)], ...amountColumns],
        language,
      ),
    };
  },
});

export const trafficTopPaths = defineRecipe({
  name: 'traffic.top_paths',
  topics: ['analytics'],
  summary: { en: 'Paths by requests', ko: '요청이 많은 경로' },
  example: { en: 'busiest paths on example.com', ko: 'example.com 요청 많은 URL 10개' },
  returns: '{total_requests,paths:[{path,requests,transfer_bytes,share_percent}]}',
  params,
  async run(api: CloudflareApi, { top = DEFAULT_TOP, ...asked }) {
    const question = await resolveQuestion(api, asked);
    const { total, leaders, ...coverage } = await scanTop(api, question, top, visitorsBy('clientRequestPath'));
    const paths = leaders.map((group) => ({ path: group.key, ...toAmounts(group, total) }));
    return { ...coverage, total_requests: total, paths };
  },
  present({ scope, total_requests, paths }, { language }) {
    const [first] = paths;
    if (first === undefined) return { headline: noTraffic(scope)[language] };
    const subject = subjectName(scope);
    const leader = `${first.path} (${shareText(first, total_requests, language)})`;
    return {
      headline: {
        en: `The busiest path on ${subject.en} is ${leader}.`,
        ko: `${subject.ko}에서 요청이 가장 많은 경로는 ${leader}입니다.`,
      }[language],
      tables: toTables(paths, [[LABEL.path, ({ path }) => path], ...amountColumns], language),
    };
  },
});

export const trafficErrorsByHost = defineRecipe({
  name: 'traffic.errors_by_host',
  topics: ['analytics'],
  summary: { en: 'Hosts by 5xx responses', ko: '호스트별 5xx 응답' },
  example: { en: '5xx by host on example.com', ko: 'example.com 호스트별 5xx 에러' },
  returns: '{total_errors,hosts:[{host,errors,share_percent (of 5xx)}]}',
  params,
  async run(api: CloudflareApi, { top = DEFAULT_TOP, ...asked }) {
    const errors = visitorsBy('clientRequestHTTPHost', { edgeResponseStatus_geq: 500, edgeResponseStatus_lt: 600 });
    const { total, leaders, ...coverage } = await scanTop(api, await resolveQuestion(api, asked), top, errors);
    const hosts = leaders.map(({ key, count }) => ({
      host: key,
      errors: count,
      share_percent: percentOf(count, total),
    }));
    return { ...coverage, total_errors: total, hosts };
  },
  present({ scope, total_errors, hosts }, { language }) {
    const subject = subjectName(scope);
    const [first] = hosts;
    const headline = first
      ? {
          en: `${subject.en} returned ${counted(total_errors, '5xx response')}, most on ${first.host} (${formatCount(first.errors)}).`,
          ko: `${subject.ko}의 5xx 응답은 ${formatCount(total_errors)}건이고, ${first.host}에서 가장 많습니다(${formatCount(first.errors)}건).`,
        }
      : {
          en: `${subject.en} returned no 5xx responses in this window.`,
          ko: `${subject.ko}에는 이 구간에 5xx 응답이 없습니다.`,
        };
    return {
      headline: headline[language],
      tables: toTables(
        hosts,
        [
          [LABEL.host, ({ host }) => host],
          [{ en: '5xx responses', ko: '5xx 응답 수' }, ({ errors }) => errors, 'count'],
          [LABEL.share, (row) => row.share_percent, 'percent'],
        ],
        language,
      ),
    };
  },
});

export const trafficStatusCodes = defineRecipe({
  name: 'traffic.status_codes',
  topics: ['analytics'],
  summary: { en: 'Requests by edge status code', ko: '상태 코드별 요청 수' },
  example: { en: 'status code breakdown for example.com', ko: 'example.com 상태 코드별 건수' },
  returns:
    "{total_requests,statuses:[{status:404,requests,transfer_bytes,share_percent}],classes:[{class:'4xx',requests,transfer_bytes,share_percent}]}",
  params,
  async run(api: CloudflareApi, { top, ...asked }) {
    const question = await resolveQuestion(api, asked);
    const { scope, window, pages, daily } = await scanVisitors(api, question, 'edgeResponseStatus', 'status');
    const groups = merge(pages);
    const total = sumGroups(groups).count;
    const amounts = (group: Group): Amounts => ({ ...toAmounts(group, total), ...(daily && { transfer_bytes: null }) });
    return {
      scope,
      window,
      total_requests: total,
      statuses: groups.slice(0, top).map((group) => ({ status: Number(group.key), ...amounts(group) })),
      classes: [...Map.groupBy(groups, ({ key }) => `${key.charAt(0)}xx`)]
        .map(([key, alike]) => ({ class: key, ...amounts({ key, ...sumGroups(alike) }) }))
        .sort((a, b) => a.class.localeCompare(b.class)),
    };
  },
  present({ scope, total_requests, statuses, classes }, { language }) {
    if (total_requests === 0) return { headline: noTraffic(scope)[language] };
    const subject = subjectName(scope);
    const split = classes.map((row) => `${row.class} ${formatPercent(row.share_percent)}`).join(', ');
    return {
      headline: {
        en: `${counted(total_requests, 'request')} to ${subject.en}: ${split}.`,
        ko: `${subject.ko}의 요청 ${formatCount(total_requests)}건: ${split}`,
      }[language],
      facts: classes.map((row) => ({ label: row.class, value: formatCount(row.requests) })),
      tables: toTables(
        statuses,
        [[{ en: 'Status code', ko: '상태 코드' }, ({ status }) => status], ...amountColumns],
        language,
      ),
    };
  },
});
