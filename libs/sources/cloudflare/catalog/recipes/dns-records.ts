import { z } from 'zod';
import { counted, type Language, type Phrase } from '#libs/base';
import { formatCount, type Table } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import { AUTOMATIC_TTL } from '../actions/record.ts';
import type { CloudflareApi } from '../api.ts';
import {
  countRecords,
  displayValue,
  readRecords,
  RECORD_TYPES,
  type DnsRecord,
} from '../forms/resources/fetch/records.ts';
import { scanZones, sumBy } from '../kit/scan.ts';
import { resolveScope, scopeParams, type Coverage } from '../kit/scope.ts';
import { isSingle, LABEL, subjectName, tally, toTables, yesNo, zoneColumn } from '../kit/wording.ts';

export const typeParam = { type: z.string().trim().toUpperCase().pipe(z.enum(RECORD_TYPES)).optional() };

export function recordTables(scope: Coverage, records: (DnsRecord & { zone: string })[], language: Language): Table[] {
  const automatic = { en: 'auto', ko: '자동' }[language];
  return toTables(
    records,
    [
      ...zoneColumn(scope),
      [LABEL.name, ({ name }) => name],
      [LABEL.type, ({ type }) => type],
      [LABEL.value, displayValue],
      [{ en: 'Proxied', ko: '프록시' }, ({ proxied }) => yesNo(proxied, language)],
      [{ en: 'TTL', ko: 'TTL' }, ({ ttl }) => (ttl === AUTOMATIC_TTL ? automatic : ttl)],
    ],
    language,
  );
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

export const dnsList = defineRecipe({
  name: 'dns.list',
  topics: ['dns'],
  summary: { en: 'DNS records', ko: 'DNS 레코드 목록' },
  example: { en: 'MX records for example.com', ko: 'example.com MX 레코드' },
  returns: '{total,records:[{zone,name,type,content,priority,proxied,ttl,comment,modified_on}]}',
  params: z.strictObject({ ...scopeParams, ...typeParam }),
  async run(api: CloudflareApi, { type, ...params }) {
    const asked = await resolveScope(api, params, { hosts: 'decline' });
    const { scope, rows } = await scanZones(api, asked, (zone, options) =>
      readRecords(api, zone, { ...options, query: { type } }),
    );
    return { scope, total: rows.length, records: rows };
  },
  present: ({ scope, total, records }, { language }, { type }) => ({
    headline: countHeadline(scope, total, type)[language],
    paragraphs: type === undefined && total > 0 ? [tally(records.map((record) => record.type))] : [],
    tables: recordTables(scope, records, language),
  }),
});

export const dnsCount = defineRecipe({
  name: 'dns.count',
  topics: ['dns'],
  summary: { en: 'Number of DNS records', ko: 'DNS 레코드 개수' },
  example: { en: 'how many DNS records are in example.com', ko: 'example.com DNS 레코드 몇 개야' },
  returns: '{total,zones:[{zone,count}]}',
  params: z.strictObject({ ...scopeParams, ...typeParam }),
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
