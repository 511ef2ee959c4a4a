// Edge certificates.
import { OpsError } from '#libs/base';
import type { Form } from '#libs/messages';
import { defineResource, type Fetched } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { parseAddress } from '../../kit/scope.ts';
import { readEachZone } from '../scope.ts';
import { EXPIRY, HOSTS, NAMES, PHRASES } from './certificate-words.ts';
import {
  certificateCalls,
  isWithdrawn,
  readCertificates,
  renewsItself,
  type Certificate,
} from './fetch/certificates.ts';
import { zoneField } from './zone-field.ts';

type ZoneCertificate = Certificate & { zone: string };

/** Cloudflare has some twenty statuses. These are the stages that people tell apart. */
const STAGES: [RegExp, string][] = [
  [/^(?:active|pending_expiration)$/, 'active'],
  [/^backup_issued$/, 'backup'],
  [/^pending_validation$/, 'validating'],
  [/^(?:initializing|pending|pending_issuance|pending_deployment|staging_\w+|holding_deployment)$/, 'issuing'],
  [/^(?!deletion).*timed_out$/, 'failed'],
  [/^expired$/, 'expired'],
];

export function stage({ status, days_left }: Certificate): string {
  if (days_left !== null && days_left < 0) return 'expired';
  return STAGES.find(([pattern]) => pattern.test(status))?.[1] ?? 'inactive';
}

/** A wildcard covers one label. */
export function covers({ hosts }: Pick<Certificate, 'hosts'>, wanted: string): boolean {
  const { host } = parseAddress(wanted);
  return hosts.some((own) => [host, host.replace(/^[^.]+/, '*')].includes(parseAddress(own).host));
}

/** A certificate that is not issued yet has no expiry. One in service has, even if Cloudflare does not give it. */
export function dated(certificate: Certificate): Certificate {
  if (certificate.expires_on !== null || certificate.status !== 'active') return certificate;
  throw new OpsError(
    { en: 'Cloudflare gave no expiry date.', ko: 'Cloudflare가 만료일을 알려 주지 않았습니다.' },
    { code: 'cloudflare_undated' },
  );
}

function fetchCertificates(api: CloudflareApi, form: Form): Promise<Fetched<ZoneCertificate>> {
  // A zone cannot be said to have none, or none that needs a person, unless its uploaded certificates were read.
  const needsUploads = form.having?.length || form.where?.some(({ field }) => field === 'type' || field === 'renews');
  return readEachZone(
    api,
    form,
    async (zone, options, readOptional) => {
      const all = await readCertificates(api, zone, options, needsUploads ? (_, read) => read() : readOptional);
      const isAsked = (one: Certificate): boolean =>
        zone.hosts.length === 0 || zone.hosts.some((host) => covers(one, host));
      return all.filter((one) => !isWithdrawn(one) && isAsked(one));
    },
    { unnamed: form.where?.length ? 'all' : 'default', calls: certificateCalls },
  );
}

export const certificates = defineResource<CloudflareApi, ZoneCertificate>({
  name: 'certificates',
  en: 'certificates, (SSL|TLS|SSL/TLS|HTTPS|edge|) (certificate|cert), (certificate|cert) pack',
  ko: '인증서, (SSL|TLS|SSL/TLS|HTTPS|엣지|에지|보안) 인증서, 인증서 팩',
  topics: ['ssl'],
  scope: 'zone',
  key: 'hosts',
  fields: {
    zone: zoneField,
    hosts: {
      ...HOSTS,
      read: ({ hosts }) => hosts,
      alsoIs: covers,
    },
    type: {
      en: 'type, kind',
      ko: '유형, 타입, 종류',
      values: {
        universal: { en: 'universal', ko: '유니버설, 유니버셜, 범용' },
        advanced: { en: 'advanced, ^ACM', ko: '고급, 어드밴스드' },
        total_tls: { en: 'Total TLS', ko: 'Total TLS' },
        uploaded: {
          en: 'uploaded, custom, manually uploaded',
          ko: '업로드, (직접|수동|) (업로드|업로드한|올린), 커스텀, 사용자 지정',
        },
      },
      read: (certificate) => (renewsItself(certificate) === false ? 'uploaded' : certificate.type),
    },
    status: {
      en: 'status, state, (been|) issued, (issuance|validation) status, provisioned, ready, ok, okay, fine, healthy',
      ko: '상태, (발급|검증) (상태|여부|현황), 발급 (됐~|되었~|완료|완료됐~|끝났~), 나왔~, 괜찮~, 정상',
      values: {
        active: { en: 'active, valid, in service', ko: '활성, 액티브, 유효한, 유효하~, 사용 중' },
        backup: { en: 'backup', ko: '백업' },
        validating: {
          en: 'pending validation, (awaiting|waiting for) validation, unvalidated',
          ko: '검증 대기, 검증 (대기 중|중)',
        },
        issuing: { en: 'being issued, pending (issuance|deployment), initializing', ko: '발급 중, (발급|배포) 대기' },
        failed: {
          en: 'failed, failing, timed out, (validation|issuance) (failed|timed out)',
          ko: '실패, 실패하~, (발급|검증) 실패, (발급|검증) 실패하~, 타임아웃',
        },
        expired: { en: 'expired, already expired, lapsed', ko: '만료됨, (이미|) 만료된, 만료 지난, 기한 지난' },
        inactive: { en: 'out of service, deactivated', ko: '사용 중지' },
      },
      read: stage,
      isException: (status) => status !== 'active' && status !== 'backup',
    },
    renews: {
      en: 'auto-renewal, (auto|automatic) (renew~|renewal), renew~ (automatically|itself|themselves)',
      ko: '자동 갱신, 자동 (갱신되~|연장|연장되~), 자동으로 (갱신되~|연장되~), 오토 리뉴',
      type: 'flag',
      read: renewsItself,
      isException: (renews) => renews === false,
    },
    issuer: {
      en: 'issuer, ^CA, certificate authority, issuing authority, who (issued|signed|issues), who is the (CA|issuer)',
      ko: '발급 기관, 발급자, 발급처, 인증 기관, 발급사, (어디서|누가) 발급 (한|했~|받은|받았~|된|됐~)',
      values: {
        "Let's Encrypt": { en: "Let's Encrypt, Lets Encrypt", ko: "Let's Encrypt, 렛츠 인크립트" },
        'Google Trust Services': { en: 'Google Trust Services, Google, ^GTS', ko: 'Google Trust Services, 구글' },
        DigiCert: { en: 'DigiCert', ko: 'DigiCert, 디지서트' },
        Sectigo: { en: 'Sectigo', ko: 'Sectigo, 섹티고' },
      },
      open: true,
      verbs: { en: '(issued|signed) by', ko: '발급한, 발급 받은' },
      read: ({ issuer }) => issuer,
    },
    signature: {
      en: 'signature, (signature|signing) algorithm, algorithm',
      ko: '서명 알고리즘, 알고리즘, 서명 방식',
      match: 'contains',
      read: ({ signature }) => signature,
    },
    expires: {
      ...EXPIRY,
      read: (certificate) => dated(certificate).expires_on,
    },
    daysLeft: {
      en: `days left, days (remaining|to expiry|until expiry), remaining days,
        (how long|how many days|time) (is|) (left|until expiry), how many days, (how many|) days (until|till|before), how long (until|till|before)`,
      ko: '남은 일수, 남은 (날짜|기간), 잔여 (일수|기간), (며칠|얼마나|얼마) (남았~|남음)',
      type: 'number',
      drifts: true,
      read: (certificate) => dated(certificate).days_left,
    },
  },
  columns: ['zone', 'hosts', 'type', 'status', 'renews', 'issuer', 'expires', 'daysLeft'],
  order: { by: 'expires', direction: 'asc' },
  drillDowns: ['status', 'type', 'issuer', 'zone'],
  names: NAMES,
  phrases: PHRASES,
  unanswered: { en: 'domain (expiry|expiration|renewal)', ko: '도메인 (만료|만료일|자동 갱신|갱신|연장)' },
  filler: {
    en: 'installed, deployed, use~, using, still, stuck (in|on|), serve~, edge, wise',
    ko: '보유, 설치되~, 적용되~, 쓰~, 걸려 있~, 아직, 사용하~',
  },
  examples: [
    { en: 'certificates expiring this month', ko: '이번 달에 만료되는 인증서' },
    { en: 'when does the certificate for api.example.com expire?', ko: 'api.example.com 인증서 만료일' },
    { en: 'certificates with auto-renewal off', ko: '자동 갱신 꺼진 인증서' },
    { en: 'expired or failed certificates', ko: '만료된 인증서' },
    { en: 'certificates by issuer', ko: '발급 기관별 인증서' },
  ],
  fetch: fetchCertificates,
});
