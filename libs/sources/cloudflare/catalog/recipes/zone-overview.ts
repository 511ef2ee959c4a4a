import { z } from 'zod';
import { counted, type Phrase, type Window } from '#libs/base';
import { buildTable, formatBytes, formatCell, formatCount } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { analyticsParams, resolveQuestion, type Question } from '../analytics/question.ts';
import { computeSavings, markUnknownSenders, readStatuses, SAVED, sumGroups, type Group } from './cache-savings.ts';
import { nextExpiry } from './certificates.ts';
import { readCertificates } from '../forms/resources/fetch/certificates.ts';
import { countRecords } from '../forms/resources/fetch/records.ts';
import { readSetting } from '../forms/resources/fetch/settings.ts';
import { SSL_MODES } from '../forms/resources/security-settings.ts';
import { readZone } from '../forms/resources/fetch/zones.ts';
import { parse } from '../kit/parse.ts';
import { fallBackOn, readOptionalPart, scanZones, sumBy } from '../kit/scan.ts';
import type { Coverage } from '../kit/scope.ts';
import { isSingle, LABEL, noTraffic, subjectName, toTables, zoneColumn, type Columns } from '../kit/wording.ts';

/** An overview makes one call each for a zone's status, record count, SSL mode and certificates. */
const CALLS_PER_ZONE = 4;

/** A summary of one zone. Each part needs its own permission, and is null if it could not be read. */
interface Overview {
  zone: string;
  status: string;
  paused: boolean;
  plan: string | null;
  dns_records: number | null;
  ssl_mode: string | null;
  certificate_expires_on: string | null;
  requests: number | null;
  transfer_bytes: number | null;
  cache_saved_percent: number | null;
}

const RECORDS = { en: 'DNS records', ko: 'DNS 레코드 수' };
const SSL_MODE = { en: 'SSL/TLS mode', ko: 'SSL/TLS 모드' };
const EXPIRY = { en: 'Next certificate expiry', ko: '다음 인증서 만료' };

const columns: Columns<Overview> = [
  [LABEL.status, ({ status, paused }) => (paused ? `${status} (paused)` : status)],
  [LABEL.plan, (row) => row.plan],
  [RECORDS, (row) => row.dns_records, 'count'],
  [SSL_MODE, (row) => row.ssl_mode && (SSL_MODES.get(row.ssl_mode) ?? row.ssl_mode)],
  [EXPIRY, (row) => row.certificate_expires_on, 'time'],
  [LABEL.requests, (row) => row.requests, 'count'],
  [LABEL.transfer, (row) => row.transfer_bytes, 'bytes'],
  [SAVED, (row) => row.cache_saved_percent, 'percent'],
];

/**
 * Reads each zone's traffic by cache status. The read may fail, since an overview is still useful without analytics.
 */
async function readTraffic(
  api: CloudflareApi,
  question: Question,
): Promise<{ window: Window; traffic: Map<string, Group[]> }> {
  const detailed = readStatuses(api, question).then((read) => {
    markUnknownSenders(api, read.zones);
    return read;
  });
  // The daily totals reach further back. They have no cache status, and so give no savings rate.
  const scanned = await readOptionalPart(api, { en: 'traffic', ko: '트래픽' }, () =>
    fallBackOn(['cloudflare_window'], detailed, () => readStatuses(api, question, [])),
  );
  const zones = scanned?.zones ?? [];
  return { window: (scanned ?? question).window, traffic: new Map(zones.map(({ zone, groups }) => [zone, groups])) };
}

function trafficHeadline(scope: Coverage, zones: Overview[]): Phrase {
  const requests = sumBy(zones, (zone) => zone.requests ?? 0);
  if (requests === 0) return noTraffic(scope);
  const [subject, transfer] = [subjectName(scope), formatBytes(sumBy(zones, (zone) => zone.transfer_bytes ?? 0))];
  return {
    en: `${subject.en} served ${counted(requests, 'request')} and ${transfer} of data transfer.`,
    ko: `${subject.ko}의 요청은 ${formatCount(requests)}건, 전송량은 ${transfer}입니다.`,
  };
}

export const zoneOverview = defineRecipe({
  name: 'zone.overview',
  topics: ['zone'],
  summary: { en: 'Status, DNS, SSL, cache and traffic together', ko: '존 개요(상태, DNS, SSL, 캐시, 트래픽)' },
  example: { en: 'overview of example.com', ko: 'example.com 개요' },
  returns:
    '{zones:[{zone,status,paused,plan,dns_records (count),ssl_mode,certificate_expires_on,requests,transfer_bytes,cache_saved_percent}]}',
  params: z.strictObject(analyticsParams).omit({ filter: true }),
  async run(api: CloudflareApi, params) {
    const question = await resolveQuestion(api, params, { hosts: 'decline' });
    const [{ scope, rows }, { window, traffic }] = await Promise.all([
      scanZones(
        api,
        question.scope,
        async (zone, options, readOptional) => {
          const [{ status, paused, plan }, dns_records, ssl_mode, certificates] = await Promise.all([
            readZone(api, zone, options),
            readOptional(RECORDS, () => countRecords(api, zone, options)),
            readOptional(SSL_MODE, async () => parse(z.string(), (await readSetting(api, zone, 'ssl', options)).value)),
            readOptional(EXPIRY, () => readCertificates(api, zone, options, readOptional)),
          ]);
          return [
            { status, paused, plan, dns_records, ssl_mode, certificate_expires_on: nextExpiry(certificates ?? []) },
          ];
        },
        () => CALLS_PER_ZONE,
      ),
      readTraffic(api, question),
    ]);
    const zones = rows.map((row): Overview => {
      const statuses = traffic.get(row.zone);
      if (statuses === undefined) return { ...row, requests: null, transfer_bytes: null, cache_saved_percent: null };
      const { count, bytes } = sumGroups(statuses);
      return {
        ...row,
        requests: count,
        transfer_bytes: bytes,
        cache_saved_percent: computeSavings(statuses).cache_saved_rate,
      };
    });
    return { scope, window, zones };
  },
  present({ scope, zones }, { language, timezone }) {
    const subject = subjectName(scope);
    const headline = zones.every(({ requests }) => requests !== null)
      ? trafficHeadline(scope, zones)[language]
      : { en: `Overview of ${subject.en}.`, ko: `${subject.ko}의 개요입니다.` }[language];
    if (!isSingle(scope)) return { headline, tables: toTables(zones, [...zoneColumn(scope), ...columns], language) };

    const table = buildTable(zones, columns, language);
    const facts = table.columns.map(({ label, kind }, index) => ({
      label,
      value: formatCell(table.rows[0]?.[index] ?? null, kind, timezone),
    }));
    return { headline, facts };
  },
});
