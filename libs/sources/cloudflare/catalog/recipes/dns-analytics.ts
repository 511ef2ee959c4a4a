import { z } from 'zod';
import { counted } from '#libs/base';
import { formatCount } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { countsBy, DEFAULT_TOP, merge, scanTop, sumGroups, topParam, type Group } from '../analytics/groups.ts';
import { analyticsParams, resolveQuestion, scanAnalytics } from '../analytics/scan.ts';
import { LABEL, subjectName, toTables } from '../kit/wording.ts';

const DATASET = 'dnsAnalyticsAdaptiveGroups';
const QUERIES = { en: 'Queries', ko: '질의 수' };

/** Adds up groups by one part of their key. A key holds a query type and a response code, as in "A,NOERROR". */
function byPart(groups: Group[], part: 0 | 1): [key: string, queries: number][] {
  return [...Map.groupBy(groups, ({ key }) => key.split(',')[part] ?? '')]
    .map(([key, alike]): [string, number] => [key, sumGroups(alike).count])
    .sort(([, a], [, b]) => b - a);
}

export const dnsAnalytics = defineRecipe({
  name: 'dns.analytics',
  topics: ['dns'],
  summary: { en: 'DNS queries answered', ko: 'DNS 질의 통계' },
  example: { en: 'DNS analytics for example.com', ko: 'example.com DNS 쿼리 통계' },
  returns: '{total_queries,names:[{name,queries}],types:[{type,queries}],response_codes:[{code,queries}]}',
  params: z.strictObject({ ...analyticsParams, ...topParam }),
  async run(api: CloudflareApi, { top = DEFAULT_TOP, ...params }) {
    const question = await resolveQuestion(api, params, { hosts: 'decline' });
    const [{ total, leaders, ...coverage }, { pages }] = await Promise.all([
      scanTop(api, question, top, countsBy(DATASET, 'queryName')),
      scanAnalytics(api, question, () => countsBy(DATASET, 'queryType responseCode')),
    ]);
    const kinds = merge(pages);
    return {
      ...coverage,
      total_queries: total,
      names: leaders.map(({ key, count }) => ({ name: key, queries: count })),
      types: byPart(kinds, 0).map(([type, queries]) => ({ type, queries })),
      response_codes: byPart(kinds, 1).map(([code, queries]) => ({ code, queries })),
    };
  },
  present({ scope, total_queries, names, types, response_codes }, { language }) {
    const subject = subjectName(scope);
    const none = total_queries === 0;
    return {
      headline: {
        en: `${subject.en} received ${none ? 'no DNS queries in this window' : counted(total_queries, 'DNS query', 'DNS queries')}.`,
        ko: `${subject.ko}의 DNS 질의는 ${none ? '이 구간에 없습니다' : `${formatCount(total_queries)}건입니다`}.`,
      }[language],
      facts: response_codes.map(({ code, queries }) => ({ label: code, value: formatCount(queries) })),
      tables: [
        ...toTables(
          names,
          [
            [LABEL.name, (row) => row.name],
            [QUERIES, (row) => row.queries, 'count'],
          ],
          language,
        ),
        ...toTables(
          types,
          [
            [LABEL.type, (row) => row.type],
            [QUERIES, (row) => row.queries, 'count'],
          ],
          language,
        ),
      ],
    };
  },
});
