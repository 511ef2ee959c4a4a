// An account's custom lists: named sets of addresses, hosts, ASNs or redirects that rules refer to.
import { z } from 'zod';
import { OpsError } from '#libs/base';
import { defineResource } from '#libs/sources/kit';
import type { Account, CloudflareApi } from '../../api.ts';
import { Text } from '../../kit/parse.ts';
import { ACCOUNT, CREATED, MODIFIED, NAME } from './fields.ts';
import { reachesHost } from './mentions.ts';
import { listOf, once, onlyNamed, readEachAccount, requiredValues, type Owned } from './reading.ts';
import { allOf, HOLDS } from './words.ts';

const List = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.string(),
  description: Text,
  num_items: z.number(),
  num_referencing_filters: z.number(),
  created_on: Text,
  modified_on: Text,
});

const Item = z.union([
  z.object({ ip: z.string() }).transform(({ ip }) => ip),
  z.object({ asn: z.number() }).transform(({ asn }) => `AS${asn}`),
  z.object({ hostname: z.object({ url_hostname: z.string() }) }).transform(({ hostname }) => hostname.url_hostname),
  z
    .object({
      redirect: z.object({ source_url: z.string(), target_url: z.string(), status_code: z.number().default(301) }),
    })
    .transform(({ redirect }) => `${redirect.source_url} → ${redirect.target_url} (${redirect.status_code})`),
]);

type ListedList = Owned<z.infer<typeof List>> & { items(): Promise<string[]> };

/** The hosts of an item: a host name, or both ends of a redirect. */
function hostsIn(item: string): string[] {
  return item.split(' → ').map((url) => url.replace(/^https?:\/\//, '').replace(/[/ ].*/, ''));
}

const NOUN = { en: 'custom list', ko: '목록을' };

function readItems(api: CloudflareApi, account: Account, id: string): Promise<string[]> {
  return listOf(api, account, `rules/lists/${id}/items`, Item);
}

/** The names of an account's lists, by their ids. */
export async function listNames(api: CloudflareApi, account: Account): Promise<Map<string, string>> {
  return new Map((await listOf(api, account, 'rules/lists', List)).map(({ id, name }) => [id, name]));
}

/** Makes a function that reads a list's items by the list's name. However many rules name a list, it is read once. */
export function listReader(api: CloudflareApi): (account: Account, name: string) => Promise<string[]> {
  const reads = new Map<string, Promise<string[]>>();
  const read = async (account: Account, name: string): Promise<string[]> => {
    const list = (await listOf(api, account, 'rules/lists', List)).find((each) => each.name === name);
    if (list) return readItems(api, account, list.id);
    const reason = { en: `The account has no list named ${name}.`, ko: `계정에 이름이 ${name}인 목록이 없습니다.` };
    throw new OpsError(reason, { code: 'cloudflare_not_found' });
  };
  return (account, name) => {
    const key = `${account.id} ${name}`;
    const items = reads.get(key) ?? read(account, name);
    reads.set(key, items);
    return items;
  };
}

export const lists = defineResource<CloudflareApi, ListedList>({
  name: 'lists',
  en: 'custom lists, custom list, (account|WAF|rule) list, ^lists, ^Lists, (in|on) (a|any|which|what) list, which list',
  ko: `사용자 지정 목록, 커스텀 (리스트|목록), 계정 리스트, (어느|어떤) 리스트, 리스트에, 리스트에도, 리스트 목록,
    계정 (에|의) 리스트`,
  topics: ['waf'],
  key: 'name',
  keyNames: ['list'],
  nameEndings: ['_ips', '_ip', '_asns', '_list', '_allowlist', '_blocklist', '_whitelist', '_blacklist', '_denylist'],
  fields: {
    name: NAME,
    kind: {
      en: 'kind, type',
      ko: '종류, 유형',
      values: {
        ip: { en: 'IP addresses', ko: 'IP 주소' },
        hostname: { en: 'host names', ko: '호스트 이름' },
        asn: { en: 'ASNs', ko: 'ASN' },
        redirect: { en: 'redirects', ko: '리다이렉트' },
      },
      open: true,
      read: ({ kind }) => kind,
    },
    size: {
      en: 'size, item count, number of (items|entries), how many (items|entries|IPs|addresses), how (big|long|large)',
      ko: '항목 수, 크기, 몇 개 (나|) (들어 있~|들어가 있~|들었~|등록돼 있~), 항목 (몇 개|개수)',
      type: 'number',
      read: (list) => list.num_items,
    },
    item: {
      en: 'items, item, entry, entries, contents, IPs, addresses',
      ko: '항목, 내용, 내용물',
      literals: ['ip', 'host', 'asn'],
      calls: true,
      read: (list) => list.items(),
      alsoIs: (_, wanted, items) =>
        [items].flat().some((item) => item === `AS${wanted}` || reachesHost(hostsIn(String(item)), wanted)),
    },
    uses: {
      en: 'rules using it, references',
      ko: '사용하는 규칙 수, 참조 수',
      type: 'number',
      read: (list) => list.num_referencing_filters,
    },
    description: { en: 'description', ko: '설명', match: 'contains', read: ({ description }) => description },
    created: CREATED,
    modified: MODIFIED,
    account: ACCOUNT,
  },
  columns: ['name', 'kind', 'size', 'uses', 'description'],
  optionalColumns: ['account'],
  drillDowns: ['kind'],
  names: [
    {
      en: 'IP lists, IP list, (any|one) of (our|the) (block|allow|deny) lists',
      ko: 'IP 리스트, 아이피 리스트, (차단|허용) 리스트 (에|에도)',
      means: { where: [{ field: 'kind', op: 'is', values: ['ip'] }] },
    },
    {
      en: 'bulk redirects, (bulk|) redirect lists',
      ko: '대량 리다이렉트, 벌크 리다이렉트, 대량 리디렉션, 리다이렉트 리스트 (에|안에)',
      means: { where: [{ field: 'kind', op: 'is', values: ['redirect'] }], show: ['item'] },
    },
    {
      en: 'list (items|contents|entries), (items|entries|IPs) (in|of|on) (the|) list',
      ko: '리스트에 (뭐|뭐가|뭐뭐) (들어 있~|있~|들었~), 리스트 (내용|항목)',
      means: { show: ['item'] },
    },
  ],
  phrases: [
    {
      en: 'what is in, whats in, (what is|whats) (on|inside)',
      ko: '(뭐|뭐가|뭐뭐) (들어 있~|들었~|들어가 있~)',
      means: { show: ['item'] },
    },
    {
      en: 'unused, unreferenced, not (used|referenced) (by|in) (a|any) rule',
      ko: '미사용, 안 쓰는, (아무|어떤|어느) (룰|규칙) 에서도 안 쓰는',
      means: { where: [{ field: 'uses', op: 'is', values: [0] }] },
    },
    { en: 'empty', ko: '빈, 비어 있~', means: { where: [{ field: 'size', op: 'is', values: [0] }] } },
  ],
  filler: allOf(HOLDS, { en: 'listed, list', ko: '등록된, 등록돼 있~, 올라가 있~, 리스트' }),
  examples: [
    { en: 'IP lists', ko: 'IP 리스트' },
    { en: 'list items of office_ips', ko: 'office_ips 리스트에 뭐 들어있어' },
    { en: 'IP lists with 198.51.100.23', ko: '198.51.100.23 들어있는 IP 리스트' },
    { en: 'unused custom lists', ko: '미사용 커스텀 리스트' },
  ],
  async fetch(api, form) {
    const every = await readEachAccount(api, (account) => listOf(api, account, 'rules/lists', List));
    const named = onlyNamed(every, requiredValues(form, 'name'), NOUN);
    return { things: named.map((list) => ({ ...list, items: once(() => readItems(api, list.owner, list.id)) })) };
  },
});
