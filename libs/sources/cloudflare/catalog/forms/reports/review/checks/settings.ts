// The checks of one value of a zone: its status, a setting, or DNSSEC.
import { OpsError, type Phrase } from '#libs/base';
import { valueLabel } from '#libs/forms';
import type { FieldValue } from '#libs/sources/kit';
import { zoneFields } from '../../../resources/zones.ts';
import { defineCheck, type Check, type Problem, type Severity } from './check.ts';

type Declaration = Pick<Check, 'why' | 'heading'> & Partial<Phrase>;

/** Checks a field of the list of zones. It has the field's words, and `faults` says which of its values are wrong. */
function fieldCheck(name: string, declaration: Declaration, faults: Record<string, Fault>): Check<FieldValue> {
  const field = zoneFields[name];
  if (!field) throw new Error(`A zone has no field ${name}`);
  const say = (value: FieldValue, language: keyof Phrase): string =>
    field.format?.(value, language) ?? valueLabel(field, asKey(value), language);
  return defineCheck<FieldValue>({
    en: field.en,
    ko: field.ko,
    ...(field.needs && { needs: field.needs }),
    ...declaration,
    read: async (site, { api }) => field.read(site, api),
    judge: (value) =>
      [value].flat().flatMap((each): Problem[] => {
        const key = asKey(each);
        // A status that Cloudflare adds later must not pass for fine.
        const unlisted: Fault | undefined = field.isException?.(each, '') ? ['medium', key, key] : undefined;
        const [severity, en = '', ko = ''] = faults[key] ?? unlisted ?? [];
        return severity ? [{ severity, key, en, ko }] : [];
      }),
    sayFine: (value) => ({ en: say(value, 'en'), ko: say(value, 'ko') }),
  });
}

type Fault = [severity: Severity, en: string, ko: string];

function asKey(value: FieldValue): string {
  if (typeof value !== 'boolean') return String(value);
  return value ? 'on' : 'off';
}

export const status = fieldCheck(
  'status',
  {
    heading: { en: 'Zones not in service', ko: '서비스 중이 아닌 존' },
    en: 'zone status, (pending|paused) zone',
    ko: '존 상태',
    why: {
      en: 'Cloudflare neither protects nor caches a zone that is pending, paused or moved.',
      ko: '대기, 일시 중지, 이전 상태인 존에는 Cloudflare의 보호와 캐시가 적용되지 않습니다.',
    },
  },
  {
    moved: ['high', 'Its name servers have moved away from Cloudflare', '네임서버가 Cloudflare에서 다른 곳으로 바뀜'],
    deactivated: ['high', 'Deactivated', '비활성화됨'],
    paused: ['medium', 'Paused: visitors go straight to the origin', '일시 중지: 방문자가 오리진에 바로 접속함'],
    pending: ['medium', 'Pending: not activated yet', '대기 중: 아직 활성화되지 않음'],
    initializing: ['medium', 'Its set-up was never finished', '초기 설정이 끝나지 않음'],
  },
);

export const sslMode = fieldCheck(
  'sslMode',
  {
    heading: { en: 'Weak SSL mode', ko: '약한 SSL 모드' },
    why: {
      en: 'Traffic to the origin is not encrypted, so it can be read or altered on the way.',
      ko: '오리진으로 가는 트래픽이 암호화되지 않아 중간에서 읽거나 바꿀 수 있습니다.',
    },
  },
  {
    off: ['high', 'Off: nothing is encrypted', 'Off: 전 구간이 암호화되지 않음'],
    flexible: ['high', 'Flexible: plain HTTP to the origin', 'Flexible: 오리진까지는 평문 HTTP'],
  },
);

export const minTls = fieldCheck(
  'minTls',
  {
    heading: { en: 'Old TLS allowed', ko: '구버전 TLS 허용' },
    why: {
      en: 'TLS 1.0 and 1.1 are deprecated, and fail most security audits.',
      ko: 'TLS 1.0과 1.1은 폐기된 버전이어서 대부분의 보안 감사에서 지적됩니다.',
    },
  },
  { 1: ['medium', 'Accepts TLS 1.0', 'TLS 1.0 허용'], 1.1: ['medium', 'Accepts TLS 1.1', 'TLS 1.1 허용'] },
);

export const alwaysHttps = fieldCheck(
  'alwaysHttps',
  {
    heading: { en: 'Always Use HTTPS off', ko: '항상 HTTPS 사용 꺼짐' },
    why: {
      en: 'A visitor who comes by http:// stays unencrypted, unless a rule or the origin redirects them.',
      ko: '규칙이나 오리진이 리다이렉트하지 않으면 http://로 온 방문자가 암호화 없이 접속합니다.',
    },
  },
  { off: ['medium', 'Off', '꺼져 있음'] },
);

export const developmentMode = fieldCheck(
  'developmentMode',
  {
    heading: { en: 'Development mode on', ko: '개발 모드 켜짐' },
    why: {
      en: 'The cache is bypassed, so the origin takes every request.',
      ko: '캐시를 거치지 않아 모든 요청이 오리진으로 갑니다.',
    },
  },
  { on: ['medium', 'On', '켜져 있음'] },
);

export const underAttack = fieldCheck(
  'underAttack',
  {
    heading: { en: 'Under Attack mode on', ko: '언더어택 모드 켜짐' },
    why: {
      en: 'Every visitor is challenged, which breaks API clients. It is meant only for the length of an attack.',
      ko: '모든 방문자가 챌린지를 받아 API 클라이언트가 실패합니다. 공격을 받는 동안에만 쓰는 모드입니다.',
    },
  },
  { on: ['medium', 'On', '켜져 있음'] },
);

export const dnssec = onlyIfActive(
  fieldCheck(
    'dnssecStatus',
    {
      en: 'DNSSEC',
      ko: 'DNSSEC',
      heading: { en: 'DNSSEC not active', ko: 'DNSSEC 미적용' },
      why: {
        en: 'Without it, a resolver cannot tell a forged DNS answer from a real one.',
        ko: 'DNSSEC이 없으면 리졸버가 위조된 DNS 응답을 가려낼 수 없습니다.',
      },
    },
    {
      error: ['high', 'Failing', '오류 상태'],
      pending: [
        'medium',
        'Waiting for the DS record at the registrar',
        '등록 기관에 DS 레코드가 등록되기를 기다리는 중',
      ],
      'pending-disabled': ['low', 'Being turned off', '해제 중'],
      disabled: ['low', 'Off', '꺼져 있음'],
    },
  ),
);

/** For what a zone cannot have before it is active. Its status is the finding then, and a call is saved. */
export function onlyIfActive<Fact>(check: Check<Fact>): Check<Fact> {
  return {
    ...check,
    async read(site, around) {
      if ((await site.details()).status === 'active') return check.read(site, around);
      throw new OpsError(
        { en: 'The zone is not active.', ko: '활성 상태인 존이 아닙니다.' },
        { code: 'zone_inactive' },
      );
    },
  };
}
