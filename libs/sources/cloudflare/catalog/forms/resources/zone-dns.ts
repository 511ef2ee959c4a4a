// The fields of a zone that its DNS holds: DNSSEC, and the records that govern mail.
import { z } from 'zod';
import { OpsError } from '#libs/base';
import type { Shorthand } from '#libs/forms';
import type { CloudflareApi } from '../../api.ts';
import { parse, Text } from '../../kit/parse.ts';
import { findDelegation, noteNotLive } from './fetch/authority.ts';
import { plainContent, readRecords, recordName, type DnsRecord } from './fetch/records.ts';
import type { Site, SiteField } from './site.ts';

/** Finds every TXT record, and whatever else stands at `_dmarc` or under `_domainkey`, in one call. */
const MAIL_RECORDS = { match: 'any', type: 'TXT', 'name.contains': '_d' };
const UNSETTLED_DNSSEC = {
  en: 'DNSSEC that is pending or failing counts as off. Ask for the DNSSEC status to tell them apart.',
  ko: '대기 중이거나 오류 상태인 DNSSEC은 꺼진 것으로 셉니다. 구분하려면 DNSSEC 진행 상태를 물어봐 주세요.',
};

const MAIL = { calls: true, needs: 'mail' } as const;

export const dnsFields: Record<string, SiteField> = {
  dnssec: {
    en: 'DNSSEC, DNS sec, DNSSEC signing',
    ko: 'DNSSEC, DNSSEC (설정|서명|적용), 디엔에스섹',
    type: 'flag',
    calls: true,
    needs: 'dnssec',
    async read(site, api) {
      const { status } = await readDnssec(api, site);
      if (status !== 'active' && status !== 'disabled') api.run.notice(UNSETTLED_DNSSEC);
      return status === 'active';
    },
    isException: (isOn) => isOn === false,
  },
  dnssecStatus: {
    en: 'DNSSEC status, DNSSEC state',
    ko: 'DNSSEC 진행 상태, DNSSEC 상태',
    values: {
      active: { en: 'active', ko: '활성' },
      pending: { en: 'pending', ko: '대기, 대기 중, 펜딩' },
      'pending-disabled': { en: 'being turned off', ko: '해제 중' },
      disabled: { en: 'disabled', ko: '비활성' },
      error: { en: 'failing, error', ko: '오류, 에러' },
    },
    valuesNeedName: true,
    refines: 'dnssec',
    calls: true,
    needs: 'dnssec',
    read: async (site, api) => (await readDnssec(api, site)).status,
    isException: (status) => status !== 'active' && status !== 'disabled',
  },
  ds: {
    en: 'DS record, ^DS, DNSSEC DS (record|), DS (value|digest)',
    ko: 'DS 레코드, DS 값, DNSSEC DS 레코드',
    calls: true,
    needs: 'dnssec',
    read: async (site, api) => (await readDnssec(api, site)).ds,
  },
  spf: {
    en: 'SPF record, SPF, SPF (policy|setting|entry|TXT record), SPF (include|string|TXT)',
    ko: 'SPF 레코드, SPF (설정|정책|값|문자열)',
    match: 'contains',
    ...MAIL,
    read: async (site, api) => policies(await readMail(api, site), site.domain, /^v=spf1(?: |$)/i),
    isException: isMissingOrDoubled,
  },
  dkim: {
    en: 'DKIM selector, DKIM, DKIM (record|key|setting), domain keys',
    ko: 'DKIM 셀렉터, DKIM (레코드|키|설정|선택자), 디킴',
    ...MAIL,
    async read(site, api) {
      const suffix = `._domainkey.${site.domain}`;
      const records = await readMail(api, site);
      requireOwn(site, records, `_domainkey.${site.domain}`);
      const names = records.map(recordName).filter((name) => name.endsWith(suffix));
      return [...new Set(names.map((name) => name.slice(0, -suffix.length)))];
    },
    isException: (selectors) => Array.isArray(selectors) && selectors.length === 0,
  },
  dmarc: {
    en: `DMARC record, DMARC, DMARC (setting|entry|TXT record), DMARC (reports|report address|rua),
      DMARC reports go (to|)`,
    ko: 'DMARC 레코드, DMARC (설정|값), 디마크, DMARC (리포트|보고서) (받는|수신|) (주소|)',
    ...MAIL,
    read: async (site, api) => (await readDmarc(api, site)).texts,
    isException: isMissingOrDoubled,
  },
  dmarcPolicy: {
    en: 'DMARC policy, DMARC (enforcement|mode|level)',
    ko: 'DMARC 정책, 디마크 정책, DMARC 폴리시',
    values: {
      none: { en: 'p=none, none, monitoring, monitor only', ko: 'p=none, 모니터링' },
      quarantine: { en: 'p=quarantine, quarantine', ko: 'p=quarantine, 격리' },
      reject: { en: 'p=reject, reject', ko: 'p=reject, 거부, 리젝트' },
    },
    valuesNeedName: true,
    ...MAIL,
    async read(site, api) {
      const { texts, isInherited } = await readDmarc(api, site);
      // Mail servers apply none of several records.
      const [text = ''] = texts.length === 1 ? texts : [];
      const tag = (name: string): string | undefined =>
        new RegExp(String.raw`;\s*${name}\s*=\s*(none|quarantine|reject)\b`, 'i').exec(text)?.[1]?.toLowerCase();
      return (isInherited ? tag('sp') : undefined) ?? tag('p') ?? null;
    },
    isException: (policy) => policy === null || policy === 'none',
  },
};

/** People name a policy by its tag, and seldom say the word "policy". */
export const dmarcPhrases: Shorthand[] = ['none', 'quarantine', 'reject'].map((policy) => ({
  en: `DMARC p=${policy}, p=${policy}, DMARC (is|at|on|set to|) (p=|)${policy}`,
  ko: `DMARC (가|는) (p=|)${policy}`,
  means: { where: [{ field: 'dmarcPolicy', op: 'is', values: [policy] }] },
}));

function isMissingOrDoubled(records: unknown): boolean {
  return Array.isArray(records) && records.length !== 1;
}

const Dnssec = z.object({ status: z.string(), ds: Text });

async function readDnssec(api: CloudflareApi, site: Site): Promise<z.infer<typeof Dnssec>> {
  const { zone, options } = requireHosted(site);
  const reply = await site.once('dnssec', () => api.get(zone.account, `/zones/${zone.id}/dnssec`, options));
  return parse(Dnssec, reply);
}

function readMail(api: CloudflareApi, site: Site): Promise<DnsRecord[]> {
  const { zone, options } = requireHosted(site);
  if (!options.bulk) noteNotLive(api, zone);
  return site.once('mail', () => readRecords(api, zone, { ...options, query: MAIL_RECORDS }));
}

/** A host without a DMARC record is governed by its zone's. */
async function readDmarc(api: CloudflareApi, site: Site): Promise<{ texts: string[]; isInherited: boolean }> {
  const records = await readMail(api, site);
  function at(domain: string): string[] {
    requireOwn(site, records, `_dmarc.${domain}`);
    return policies(records, `_dmarc.${domain}`, /^v\s*=\s*DMARC1\b/i);
  }
  const own = at(site.domain);
  return own.length > 0 ? { texts: own, isInherited: false } : { texts: at(site.zone.name), isInherited: true };
}

function policies(records: DnsRecord[], name: string, version: RegExp): string[] {
  const texts = records.filter((record) => record.type === 'TXT' && recordName(record) === name).map(plainContent);
  return texts.filter((text) => version.test(text));
}

export function requireHosted(site: Site): Site {
  if (!site.zone.partial) return site;
  throw new OpsError(
    {
      en: 'A zone with a CNAME setup has its DNS at another provider. Look there.',
      ko: 'CNAME 방식으로 연결한 존의 DNS는 다른 업체에 있습니다. 그곳에서 확인해 주세요.',
    },
    { code: 'dns_elsewhere' },
  );
}

/** What stands behind a CNAME or a delegation cannot be read from Cloudflare, and must not pass for missing. */
export function requireOwn({ zone }: Site, records: DnsRecord[], name: string): void {
  const isAlias = records.some((record) => record.type === 'CNAME' && recordName(record) === name);
  if (!isAlias && !findDelegation(zone, name, records)) return;
  throw new OpsError(
    {
      en: 'The record is kept at another provider, behind a CNAME or NS record. Look there.',
      ko: '이 레코드는 CNAME이나 NS 레코드를 통해 다른 업체에 맡겨져 있습니다. 그곳에서 확인해 주세요.',
    },
    { code: 'dns_delegated' },
  );
}
