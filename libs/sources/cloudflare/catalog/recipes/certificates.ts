import { z } from 'zod';
import { counted, windowParams, type Language, type Phrase } from '#libs/base';
import { readPeriod } from '#libs/forms';
import { formatCount, type Form, type Table } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import {
  certificateCalls,
  isWithdrawn,
  readCertificates,
  renewsItself,
  type Certificate,
} from '../forms/resources/fetch/certificates.ts';
import { certificates as certificatesResource } from '../forms/resources/certificates.ts';
import { scanZones } from '../kit/scan.ts';
import { resolveScope, scopeOf, scopeParams, type Coverage } from '../kit/scope.ts';
import { LABEL, listed, subjectName, toTables, zoneColumn } from '../kit/wording.ts';
import { defineListPreset } from './list-preset.ts';

const HOUR_MS = 3_600_000;
const DEFAULT_HOURS_AHEAD = 30 * 24;

const HEALTHY = new Set(['active', 'backup_issued']);

type Row = Certificate & { zone: string };

function soonestFirst(a: Certificate, b: Certificate): number {
  return expiryMillis(a) - expiryMillis(b);
}

function expiryMillis({ expires_on }: Certificate): number {
  return expires_on === null ? Number.MAX_SAFE_INTEGER : Date.parse(expires_on);
}

/** Returns the earliest expiry among the certificates that are in service. */
export function nextExpiry(certificates: Certificate[]): string | null {
  const active = certificates.filter(({ status, days_left }) => status === 'active' && (days_left ?? -1) >= 0);
  return active.sort(soonestFirst)[0]?.expires_on ?? null;
}

function certificateTables(scope: Coverage, rows: Row[], language: Language, title: Phrase): Table[] {
  return toTables(
    rows,
    [
      ...zoneColumn(scope),
      [LABEL.host, ({ hosts }) => hosts.join(', ')],
      [LABEL.type, ({ type }) => type],
      [LABEL.status, ({ status }) => status],
      [{ en: 'Issuer', ko: '발급 기관' }, ({ issuer, signature }) => [issuer, signature].filter(Boolean).join(', ')],
      [{ en: 'Expires', ko: '만료' }, ({ expires_on }) => expires_on, 'time'],
      [{ en: 'Days left', ko: '남은 일수' }, ({ days_left }) => days_left, 'count'],
    ],
    language,
    title,
  );
}

export const sslCertificates = defineListPreset({
  name: 'ssl.certificates',
  topics: ['ssl'],
  summary: {
    en: 'Edge certificates, with pending, failed and uploaded ones',
    ko: '엣지 인증서 목록(대기, 실패, 업로드 포함)',
  },
  example: { en: 'certificates for example.com', ko: 'example.com 인증서 목록' },
  returns: '{total,certificates:[{zone,type,status,hosts:[],issuer,signature,expires_on|null,days_left|null}]}',
  params: z.strictObject(scopeParams),
  resource: certificatesResource,
  scope: { hosts: 'zone' },
  asks: () => ({ show: ['expires'] }),
  data: (matches, scope) => ({
    scope,
    total: matches.length,
    certificates: matches.map(({ thing }) => thing).sort(soonestFirst),
  }),
});

function periodName(hours: number): Phrase {
  if (hours % 24 === 0) return { en: counted(hours / 24, 'day'), ko: `${formatCount(hours / 24)}일` };
  return { en: counted(hours, 'hour'), ko: `${formatCount(hours)}시간` };
}

/** Beside what its form finds, this recipe lists the certificates that are expired, pending or failed. */
export const sslExpiring = defineRecipe({
  name: 'ssl.expiring',
  topics: ['ssl'],
  summary: {
    en: 'Certificates that expire within the next hours (720); all zones by default',
    ko: '곧 만료되는 인증서',
  },
  example: { en: 'certificates expiring in 30 days', ko: '30일 안에 만료되는 인증서' },
  returns: '{total,certificates:[as ssl.certificates],not_active:[same: expired, pending or failed]}',
  params: z.strictObject({ ...scopeParams, hours: windowParams.hours }),
  form({ hours = DEFAULT_HOURS_AHEAD, ...params }) {
    const period = `next ${hours % 24 === 0 ? `${hours / 24} days` : `${hours} hours`}`;
    const where: Form['where'] = [{ field: 'expires', op: 'within', values: [readPeriod(period) ?? period] }];
    return { of: certificatesResource.name, scope: 'all', ...scopeOf(params), where };
  },
  async run(api: CloudflareApi, { hours = DEFAULT_HOURS_AHEAD, ...params }) {
    const asked = await resolveScope(api, params, { unnamed: 'all', hosts: 'zone' });
    const { scope, rows } = await scanZones(
      api,
      asked,
      (zone, options, readOptional) => readCertificates(api, zone, options, readOptional),
      certificateCalls,
    );
    const now = Date.parse(api.run.asOf);
    const current = rows.filter((row) => !isWithdrawn(row)).sort(soonestFirst);
    const isExpiring = (row: Row): boolean => expiryMillis(row) >= now && expiryMillis(row) <= now + hours * HOUR_MS;
    const certificates = current.filter(isExpiring);
    const not_active = current.filter(
      (row) => !isExpiring(row) && (expiryMillis(row) < now || !HEALTHY.has(row.status)),
    );
    const undated = current.filter(({ status, expires_on }) => status === 'active' && expires_on === null);
    if (undated.length > 0) {
      const names = listed([...new Set(undated.map(({ zone }) => zone))]);
      api.run.incomplete({
        en: `Cloudflare gave no expiry date for an active certificate of ${names.en}.`,
        ko: `사용 중인 인증서의 만료일을 Cloudflare가 알려 주지 않은 존: ${names.ko}`,
      });
    }
    return { scope, total: certificates.length, certificates, not_active };
  },
  present({ scope, total, certificates, not_active }, { language }, { hours = DEFAULT_HOURS_AHEAD }) {
    const subject = subjectName(scope);
    const period = periodName(hours);
    const expiring = {
      en: `${total === 0 ? 'No certificates' : counted(total, 'certificate')} of ${subject.en} will expire within ${period.en}.`,
      ko: `${subject.ko}에서 ${period.ko} 안에 만료되는 인증서는 ${total === 0 ? '없습니다' : `${formatCount(total)}개입니다`}.`,
    };
    const { byHand = [], automatic = [] } = Object.groupBy(certificates, (row) =>
      renewsItself(row) ? 'automatic' : 'byHand',
    );
    const renewal = {
      en: ` To renew by hand: ${byHand.length === 0 ? 'none' : formatCount(byHand.length)}.`,
      ko: ` 그중 직접 갱신해야 하는 인증서는 ${byHand.length === 0 ? '없습니다' : `${formatCount(byHand.length)}개입니다`}.`,
    };
    const troubled = {
      en: ` Already expired, pending or failed: ${formatCount(not_active.length)}.`,
      ko: ` 이미 만료됐거나 대기, 실패 상태인 인증서가 ${formatCount(not_active.length)}개 있습니다.`,
    };
    return {
      headline:
        expiring[language] + (total > 0 ? renewal[language] : '') + (not_active.length > 0 ? troubled[language] : ''),
      tables: [
        ...certificateTables(scope, byHand, language, { en: 'To renew by hand', ko: '직접 갱신해야 함' }),
        ...certificateTables(scope, not_active, language, { en: 'Expired, pending or failed', ko: '만료, 대기, 실패' }),
        ...certificateTables(scope, automatic, language, { en: 'Renewed by Cloudflare', ko: 'Cloudflare가 자동 갱신' }),
      ],
    };
  },
});
