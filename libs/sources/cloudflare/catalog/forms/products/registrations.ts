// The domains that are registered with Cloudflare Registrar.
import { z } from 'zod';
import { OpsError } from '#libs/base';
import type { Form } from '#libs/messages';
import { defineResource, type Fetched } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { Text } from '../../kit/parse.ts';
import { readableName } from '../../kit/wording.ts';
import { dnsName } from '../../names.ts';
import { is, meaning } from '../datasets/declaration.ts';
import { ACCOUNT, among } from './fields.ts';
import { listOf, readEachAccount, requiredValues, type Owned } from './reading.ts';

const Registration = z.object({
  domain_name: z.string(),
  status: z.string(),
  created_at: Text,
  expires_at: Text,
  auto_renew: z.boolean(),
  locked: z.boolean(),
});
type Registration = Owned<z.infer<typeof Registration>>;

const ONLY_REGISTRAR = {
  en: 'Domains at other registrars are not listed. Cloudflare does not know when they expire.',
  ko: '다른 등록 기관의 도메인은 Cloudflare가 만료일을 알 수 없어 포함하지 않았습니다.',
};

async function fetchRegistrations(api: CloudflareApi, form: Form): Promise<Fetched<Registration>> {
  const things = await readEachAccount(api, (account) => listOf(api, account, 'registrar/registrations', Registration));
  const names = requiredValues(form, 'name');
  const isElsewhere = (name: string): boolean => !things.some(({ domain_name }) => domain_name === dnsName(name));
  if (names?.every(isElsewhere)) {
    throw new OpsError(
      {
        en: `${names.join(', ')} was not found at Cloudflare Registrar. Look at the domain's own registrar, or in WHOIS.`,
        ko: `Cloudflare Registrar에서 찾지 못한 도메인입니다: ${names.join(', ')}. 도메인을 구입한 등록 기관이나 WHOIS에서 확인해 주세요.`,
      },
      { code: 'registered_elsewhere' },
    );
  }
  if (names?.some(isElsewhere) ?? true) api.run.notice(ONLY_REGISTRAR);
  return { things };
}

export const registrations = defineResource<CloudflareApi, Registration>({
  name: 'registrations',
  en: 'domain registrations, registration, registered domain, Cloudflare Registrar (domain|)',
  ko: '도메인 등록 정보, 도메인 등록 (현황|상태), 구입한 도메인, 도메인 등록',
  topics: ['zone'],
  key: 'name',
  fields: {
    name: {
      en: 'name',
      ko: '이름',
      literals: ['host'],
      read: ({ domain_name }) => domain_name,
      format: (name) => readableName(String(name)),
    },
    status: { en: 'status', ko: '상태', read: ({ status }) => status, isException: (status) => status !== 'active' },
    expires: {
      en: `expiry, (expiry|expiration|renewal) (date|), expire, expires, expiring, run~ out, lapse~,
        (up|due) for renewal, domains (expire|expiring|up for renewal|due for renewal)`,
      ko: `만료일, 만료 (일자|날짜|예정|예정인|), 만료되는, 만료될, 만료돼, 만료되나요, 갱신일, 언제까지,
        (등록|) (만료되는|만료될|만료 예정인) 도메인`,
      type: 'time',
      ahead: true,
      read: ({ expires_at }) => expires_at,
    },
    renews: {
      en: 'auto-renewal, (auto|automatic) (renew~|renewal), renew~ automatically',
      ko: '자동 갱신, 자동 (갱신되~|연장|연장되~)',
      type: 'flag',
      read: ({ auto_renew }) => auto_renew,
      isException: among(false),
    },
    locked: {
      en: 'transfer lock, (registrar|domain) lock, transfer locked, locked',
      ko: '이전 잠금, (도메인|기관) (이전|) 잠금, 트랜스퍼 락',
      type: 'flag',
      read: ({ locked }) => locked,
      isException: among(false),
    },
    created: { en: 'registration date', ko: '등록일', type: 'time', read: ({ created_at }) => created_at },
    account: ACCOUNT,
  },
  columns: ['name', 'status', 'expires', 'renews'],
  optionalColumns: ['account'],
  order: { by: 'expires', direction: 'asc' },
  names: [
    {
      en: '(transfer|registrar|domain) lock (on for|enabled for|status|for|of)',
      ko: '(도메인|기관|) 이전 잠금 (걸려 있~|돼 있~|켜져 있~|여부|상태)',
      means: { show: ['locked'] },
    },
    meaning(
      'unlocked domains, (domains|) (with|) transfer lock (off|disabled), domains without (a|) transfer lock',
      '(도메인|기관|) 이전 잠금 (이|) (풀리~|풀려 있~|해제된|꺼진|안 걸린)',
      is('locked', 'off'),
    ),
    {
      en: 'domain (expiry|expiration|renewal) (date|), ^domain expires, when does (the|our) domain',
      ko: '도메인 (만료일|만료|갱신일|만료 날짜|유효 기간), 도메인 (은|이|) 언제 (만료|만료되~|까지), 도메인 만료일 (이|은|) 언제',
      means: { show: ['expires'] },
    },
    {
      en: 'domain auto (renew~|renewal) (on|enabled|)',
      ko: '도메인 자동 (갱신|연장) (켜져 있~|돼 있~|되~|설정|여부|)',
      means: { show: ['renews'] },
    },
    {
      en: 'domains (expiring|expire) soon, domains about to expire',
      ko: '(곧 만료되는|만료 임박한|만료 임박) 도메인',
      means: { where: [{ field: 'expires', op: 'within', values: ['next 30 days'] }] },
    },
  ],
  filler: { en: 'domain', ko: '도메인' },
  examples: [
    { en: 'when does the registration of example.com expire?', ko: 'example.com 도메인 만료일' },
    { en: 'domain registrations expiring in the next 90 days', ko: '90일 안에 만료되는 도메인' },
    { en: 'domain registrations with auto-renewal off', ko: '자동 갱신 꺼진 도메인 등록 정보' },
  ],
  fetch: fetchRegistrations,
});
