// Zones. Their settings, DNSSEC and mail records are fields too, so that one question can combine them all.
import type { Words } from '#libs/forms';
import { defineResource, type FieldValue } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { readableName } from '../../kit/wording.ts';
import { deliverySettings } from './delivery-settings.ts';
import type { ZoneDetails } from './fetch/zones.ts';
import { securitySettings } from './security-settings.ts';
import { fetchSites, type Site, type SiteField } from './site.ts';
import { dnsFields } from './zone-dns.ts';
import { productSwitches } from './zone-products.ts';
import { NAMES, PHRASES } from './zone-words.ts';

const detail =
  (pick: (details: ZoneDetails) => FieldValue): SiteField['read'] =>
  async (site) =>
    pick(await site.details());

/** Cloudflare calls a paused zone `active`, though none of its traffic passes through. */
function statuses({ status, paused }: ZoneDetails): FieldValue {
  if (!paused) return status;
  return status === 'active' ? 'paused' : [status, 'paused'];
}

const fields: Record<string, SiteField> = {
  zone: {
    en: 'name, (zone|domain|site) name',
    ko: '이름, (존|도메인) (이름|명)',
    read: ({ domain }) => domain,
    format: (name) => readableName(String(name)),
  },
  status: {
    en: 'status, state, (zone|domain|activation) status',
    ko: '상태, (존|도메인|활성화) 상태',
    values: {
      active: { en: 'active, activated, live on Cloudflare', ko: '활성, 액티브, 활성 상태, 활성화 (됐~|완료|완료됐~)' },
      pending: {
        en: `pending, pending (activation|nameserver update|nameserver change|NS change),
          (waiting for|waiting on|awaiting) (a|the|) (activation|nameservers|nameserver change|NS change)`,
        ko: '대기, 대기 중, 펜딩, 팬딩, 보류 (중|), (활성화|네임서버 변경) 대기 (중|)',
      },
      paused: { en: 'paused', ko: '일시 중지, 일시 (중지|정지|중단)되~, 일시 (정지|중단), 퍼즈' },
      moved: { en: 'moved, moved away', ko: '이전됨, 이전된, 이동됨, 이동된' },
      initializing: { en: 'initializing', ko: '초기화 중' },
    },
    read: detail(statuses),
    isException: (status) => status !== 'active',
  },
  plan: {
    en: 'plan, (pricing|subscription|billing) (plan|tier), plan (type|level|tier), tier, subscription',
    ko: '플랜, 요금제, 요금 플랜, 구독 플랜, 요금제 등급',
    values: {
      free: { en: 'Free, unpaid', ko: 'Free, 무료, 프리' },
      pro: { en: 'Pro', ko: 'Pro, 프로' },
      business: { en: 'Business, biz', ko: 'Business, 비즈니스, 비지니스' },
      enterprise: { en: 'Enterprise, ent', ko: 'Enterprise, 엔터프라이즈, 엔터' },
    },
    read: detail(({ plan }) => plan),
  },
  account: {
    en: 'account, (Cloudflare|owning) account, account name',
    ko: '계정, 어카운트, 소속 계정, 계정 이름',
    match: 'contains',
    read: ({ zone }) => zone.account.name,
  },
  id: { en: 'zone ID, ID, zone (tag|identifier)', ko: '존 ID, (존|) 아이디, 존 태그', read: ({ zone }) => zone.id },
  accountId: {
    en: 'account ID, (Cloudflare|CF) account ID, account tag',
    ko: '계정 ID, (계정|어카운트) (ID|아이디)',
    read: ({ zone }) => zone.account.id,
  },
  nameServers: {
    en: `assigned name servers, (assigned|Cloudflare|) name server, (assigned|Cloudflare) NS, NS servers,
      (assigned|Cloudflare) DNS servers`,
    ko: '할당된 네임서버, 네임서버, 네임서버 (주소|정보), 네임 서버 (값|목록), 클플 네임서버',
    read: detail(({ name_servers }) => name_servers),
  },
  originalNameServers: {
    en: 'original name servers, (original|old|previous|former) name server',
    ko: '기존 네임서버, (원래|이전|예전) 네임서버',
    read: detail(({ original_name_servers }) => original_name_servers),
  },
  // Cloudflare notes the registrar when a zone is added, and does not follow a later transfer.
  registrar: {
    en: 'original registrar, (domain|) registrar',
    ko: '추가 당시 등록 기관, (도메인|) (등록 기관|등록 업체|등록 대행사|레지스트라)',
    match: 'contains',
    read: detail(({ original_registrar }) => original_registrar),
  },
  setup: {
    en: 'setup, (DNS|zone) setup, (setup|zone) type',
    ko: '연결 방식, 존 (유형|타입), 셋업',
    values: {
      full: { en: 'full', ko: '전체, 풀' },
      partial: { en: 'partial, CNAME', ko: '부분, 파셜' },
      secondary: { en: 'secondary', ko: '보조, 세컨더리' },
      internal: { en: 'internal', ko: '내부' },
    },
    valuesNeedName: true,
    read: detail(({ type }) => type),
  },
  created: {
    en: 'creation date, created, added, onboarded, (creation|created|added) (date|time|on|at), date (added|created), (added|onboarded) to Cloudflare',
    ko: '생성일, (생성|추가) (일자|날짜|시각), 추가일, 생성되~, 추가되~, 추가한, 생성한, 만든, 만들어지~',
    type: 'time',
    read: detail(({ created_on }) => created_on),
  },
  activated: {
    en: 'activation date, activation time, activated on',
    ko: '활성화일, 활성화 (날짜|시각|일자)',
    type: 'time',
    read: detail(({ activated_on }) => activated_on),
  },
  ...dnsFields,
  ...securitySettings,
  ...deliverySettings,
  ...productSwitches,
};

export { fields as zoneFields };

/** Names the field of each of these settings that has one. */
export function settingFields(ids: string[]): string[] {
  return ids.flatMap((id) => Object.keys(fields).find((name) => fields[name]?.needs === `settings/${id}`) ?? []);
}

/** The words of each setting, with its id. */
export function settingWords(): (Words & { id: string })[] {
  return Object.values(fields).flatMap(({ en, ko, needs = '' }) =>
    needs.startsWith('settings/') ? { id: needs.replace('settings/', ''), en, ko } : [],
  );
}

/** The ID of the setting that a field is read from. */
export function settingOf(field: string): string | undefined {
  const [, { needs = '' } = {}] = Object.entries(fields).find(([name]) => name === field) ?? [];
  return /^settings\/(.+)/.exec(needs)?.[1];
}

export const zones = defineResource<CloudflareApi, Site>({
  name: 'zones',
  en: 'zones, zone, domain, site, website, (Cloudflare|CF) (zone|domain|site)',
  ko: '존, 도메인, 사이트, 웹사이트, (클라우드플레어|클플) (존|도메인)',
  topics: ['zone', 'ssl', 'dns'],
  implied: true,
  scope: 'self',
  key: 'zone',
  fields,
  columns: ['zone', 'status', 'plan'],
  optionalColumns: ['account'],
  drillDowns: ['status', 'plan', 'sslMode', 'minTls'],
  names: NAMES,
  phrases: PHRASES,
  filler: {
    en: `setting, configured, configuration, config, set (to|up|), use~, using, run~, still, left, leave,
      stuck (in|on|), manage~, own~, feature, option, value, enforced, support~`,
    ko: `설정, 설정되~, 세팅, 세팅되~, 적용되~, 쓰~, 사용하~, 사용 중, 관리하~, 관리 중, 보유, 보유하~, 계약되~, 아직, 기능,
      옵션, 값, 허용돼 있~, 허용되어 있~, , 채로, 지원하~, 지원되~`,
  },
  // These ask about members, or for the domains of a bucket, a Worker or a Pages project.
  unanswered: {
    en: 'domains (attached|connected) to, (anyone|someone|anybody|who was) added',
    ko: '(연결된|붙은|물린) 도메인',
  },
  examples: [
    { en: 'which zones are paused or pending?', ko: '일시 중지 또는 대기 상태인 존' },
    { en: 'is DNSSEC enabled on example.com?', ko: 'example.com DNSSEC 켜져 있어?' },
    { en: 'zones with minimum TLS below 1.2', ko: '최소 TLS 1.2 미만인 존' },
    { en: 'which zones have no DMARC record?', ko: 'DMARC 없는 도메인' },
    { en: 'how many zones by plan', ko: '플랜별 존 개수' },
    { en: 'paid zones with Always Use HTTPS off', ko: '항상 HTTPS 꺼진 유료 존' },
    { en: 'SPF, DKIM and DMARC for example.com', ko: 'example.com SPF DKIM DMARC' },
  ],
  fetch: (api, form) => fetchSites(api, form, fields),
});
