import { z } from 'zod';
import { counted, type Phrase } from '#libs/base';
import { formatCount, type Condition, type Form } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { canonical, countRecords, RECORD_TYPES } from '../forms/resources/fetch/records.ts';
import { records } from '../forms/resources/records.ts';
import { scanZones, sumBy } from '../kit/scan.ts';
import { Name, notApplicable, parseAddress, resolveScope, scopeOf, scopeParams, type Coverage } from '../kit/scope.ts';
import { isSingle, subjectName, toTables, zoneColumn } from '../kit/wording.ts';
import { defineListPreset } from './list-preset.ts';

export const typeParam = { type: z.string().trim().toUpperCase().pipe(z.enum(RECORD_TYPES)).optional() };

/** The conditions of a form for a recipe's `type`, after any others. */
export function ofType(type: string | undefined, ...others: Condition[]): Pick<Form, 'where'> {
  const where: Condition[] = type ? [...others, { field: 'type', op: 'is', values: [type] }] : others;
  return where.length > 0 ? { where } : {};
}

function countHeadline(scope: Coverage, total: number, type = 'DNS'): Phrase {
  const subject = subjectName(scope);
  const amount = total === 0 ? `no ${type} records` : counted(total, `${type} record`);
  return {
    en: `${subject.en} ${isSingle(scope) ? 'has' : 'have'} ${amount}.`,
    ko:
      total === 0
        ? `${subject.ko}에는 ${type} 레코드가 없습니다.`
        : `${subject.ko}의 ${type} 레코드는 ${formatCount(total)}개입니다.`,
  };
}

export const dnsList = defineListPreset({
  name: 'dns.list',
  topics: ['dns'],
  summary: { en: 'DNS records', ko: 'DNS 레코드 목록' },
  example: { en: 'MX records for example.com', ko: 'example.com MX 레코드' },
  returns: '{total,records:[{zone,name,type,content,priority,proxied,ttl,comment,modified_on}]}',
  params: z.strictObject({ ...scopeParams, ...typeParam }),
  resource: records,
  scope: { hosts: 'decline' },
  asks: ({ type }) => ofType(type),
  data: (matches, scope) => ({ scope, total: matches.length, records: matches.map(({ thing }) => thing) }),
});

/** Cloudflare counts a zone's records in one small call, so this recipe does not list them as its form would. */
export const dnsCount = defineRecipe({
  name: 'dns.count',
  topics: ['dns'],
  summary: { en: 'Number of DNS records', ko: 'DNS 레코드 개수' },
  example: { en: 'how many DNS records are in example.com', ko: 'example.com DNS 레코드 몇 개야' },
  returns: '{total,zones:[{zone,count}]}',
  params: z.strictObject({ ...scopeParams, ...typeParam }),
  form: ({ type, ...params }) => ({ of: records.name, ...scopeOf(params), ...ofType(type), count: true }),
  async run(api: CloudflareApi, { type, ...params }) {
    const asked = await resolveScope(api, params, { hosts: 'decline' });
    const { scope, rows } = await scanZones(api, asked, async (zone, options) => [
      { count: await countRecords(api, zone, { ...options, query: { type } }) },
    ]);
    return { scope, total: sumBy(rows, ({ count }) => count), zones: rows.sort((a, b) => b.count - a.count) };
  },
  present: ({ scope, total, zones }, { language }, { type }) => ({
    headline: countHeadline(scope, total, type)[language],
    tables: toTables(
      isSingle(scope) ? [] : zones,
      [...zoneColumn(scope), [{ en: 'Records', ko: '레코드 수' }, ({ count }) => count, 'count']],
      language,
    ),
  }),
});

export const dnsPointingAt = defineListPreset({
  name: 'dns.pointing_at',
  topics: ['dns'],
  summary: {
    en: 'Records whose content is one address or target; all zones by default',
    ko: '특정 주소나 대상을 가리키는 DNS 레코드',
  },
  example: { en: 'which records point at 203.0.113.7?', ko: '203.0.113.7을 가리키는 레코드' },
  returns: '{content,total,records:[as dns.list]}',
  params: z.strictObject({ ...scopeParams, content: Name, ...typeParam }),
  resource: records,
  scope: { unnamed: 'all', hosts: 'decline' },
  check({ content }) {
    if (canonical(content) === '' || /[\s*,]/.test(content) || parseAddress(content).hasPath) {
      throw notApplicable('content is not one address or host name');
    }
  },
  asks: ({ content, type }) => ofType(type, { field: 'content', op: 'is', values: [canonical(content)] }),
  data: (matches, scope, { content }) => ({
    scope,
    content: canonical(content),
    total: matches.length,
    records: matches.map(({ thing }) => thing),
  }),
});
