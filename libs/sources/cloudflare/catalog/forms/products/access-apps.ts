// The applications that Cloudflare Access puts a login in front of.
import { z } from 'zod';
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { lenient, Text } from '../../kit/parse.ts';
import { ACCOUNT, NAME } from './fields.ts';
import { reachesHost } from './mentions.ts';
import { listOf, readEachAccount, type Owned } from './reading.ts';

/** A policy also says whom it is for. That names people, and is left out. */
const App = z
  .object({
    name: z.string().catch(''),
    type: Text,
    domain: Text,
    destinations: lenient(z.array(z.object({ uri: Text }))),
    session_duration: Text,
    policies: lenient(z.array(z.object({ name: Text, decision: Text }))),
  })
  .transform(({ domain, destinations, ...app }) => ({
    ...app,
    addresses: [
      ...new Set([domain, ...(destinations ?? []).map(({ uri }) => uri)].flatMap((address) => address || [])),
    ],
  }));

export const accessApps = defineResource<CloudflareApi, Owned<z.infer<typeof App>>>({
  name: 'accessApps',
  en: `Access applications, (Cloudflare|CF|Zero Trust|) Access (app|application), Zero Trust (app|application),
    (Cloudflare|CF) Access`,
  ko: 'Access 애플리케이션, (Access|액세스|엑세스|제로 트러스트) (앱|애플리케이션|어플리케이션)',
  topics: ['zone'],
  key: 'name',
  fields: {
    name: { ...NAME, match: 'contains' },
    address: {
      en: 'addresses, domain, host, host name, URL',
      ko: '주소, 도메인, 호스트',
      literals: ['host'],
      read: ({ addresses }) => addresses,
      alsoIs: ({ addresses }, wanted) => {
        const hosts = addresses.map((address) => address.replace(/\/.*/, ''));
        return reachesHost(hosts, wanted);
      },
    },
    type: { en: 'type', ko: '유형, 타입', read: ({ type }) => type },
    policies: {
      en: 'policies',
      ko: '정책',
      match: 'contains',
      read: ({ policies }) => (policies ?? []).map(({ name, decision }) => `${name ?? ''} (${decision ?? ''})`),
    },
    session: {
      en: 'session duration, session (length|timeout)',
      ko: '세션 시간, 세션 (유지 시간|기간|만료)',
      read: ({ session_duration }) => session_duration,
    },
    account: ACCOUNT,
  },
  columns: ['name', 'address', 'type', 'policies'],
  optionalColumns: ['account'],
  names: [
    {
      en: 'Access policies, (Cloudflare|CF|Zero Trust) Access policy',
      ko: 'Access 정책, 액세스 정책',
      means: { show: ['policies'] },
    },
    {
      en: '(behind|protected by) (Cloudflare|CF|) Access',
      ko: 'Access (걸린|걸려 있~|뒤에|적용된|적용돼 있~)',
      means: {},
    },
  ],
  filler: { en: 'protect~, cover~, in front of', ko: '보호하~' },
  examples: [
    { en: 'Access applications', ko: 'Access 앱 목록' },
    { en: 'is grafana.example.com behind Access?', ko: 'grafana.example.com Access 걸려 있어?' },
  ],
  fetch: async (api) => ({ things: await readEachAccount(api, (account) => listOf(api, account, 'access/apps', App)) }),
});
