import { z } from 'zod';
import { counted } from '#libs/base';
import { formatCount } from '#libs/messages';
import { defineRecipe, type Measured } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { analyticsParams, DEFAULT_TOP, resolveQuestion, topParam } from '../analytics/question.ts';
import { dnsQueries } from '../forms/datasets/dns-queries.ts';
import { measureQuestion } from '../forms/measure/index.ts';
import { sumBy } from '../kit/scan.ts';
import { LABEL, subjectName, toTables } from '../kit/wording.ts';
import { figure, presetForm } from './preset.ts';

const QUERIES = { en: 'Queries', ko: '질의 수' };

/** Adds up groups by one of their two keys. */
function byPart({ groups = [] }: Measured, part: 0 | 1): [key: string, queries: number][] {
  return [...Map.groupBy(groups, ({ keys }) => keys[part] ?? '')]
    .map(([key, alike]): [string, number] => [key, sumBy(alike, (group) => figure(group, 'queries'))])
    .sort(([, a], [, b]) => b - a);
}

export const dnsAnalytics = defineRecipe({
  name: 'dns.analytics',
  topics: ['dns'],
  summary: { en: 'DNS queries answered', ko: 'DNS 질의 통계' },
  example: { en: 'DNS analytics for example.com', ko: 'example.com DNS 쿼리 통계' },
  returns: '{total_queries,names:[{name,queries}],types:[{type,queries}],response_codes:[{code,queries}]}',
  params: z.strictObject({ ...analyticsParams, ...topParam }),
  form: ({ top = DEFAULT_TOP, ...params }) => presetForm({ of: dnsQueries.name, by: ['name'], top }, params),
  async run(api: CloudflareApi, { top = DEFAULT_TOP, ...params }) {
    const question = await resolveQuestion(api, params, { hosts: 'decline' });
    const [{ scope, window, total, groups = [] }, kinds] = await Promise.all([
      measureQuestion(api, dnsQueries, { by: ['name'], top }, question),
      measureQuestion(api, dnsQueries, { by: ['type', 'responseCode'], top: Infinity }, question),
    ]);
    return {
      scope,
      window,
      total_queries: figure(total, 'queries'),
      names: groups.map((group) => ({ name: group.keys[0], queries: figure(group, 'queries') })),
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
