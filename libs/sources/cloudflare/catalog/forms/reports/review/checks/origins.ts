// Addresses that the proxy hides behind one name, and that the public DNS gives away under another.
import ipaddr from 'ipaddr.js';
import type { Phrase } from '#libs/base';
import { formatCount } from '#libs/messages';
import { dnsName } from '../../../../names.ts';
import { canonical, plainContent, recordName, type DnsRecord } from '../../../resources/fetch/records.ts';
import { requireHosted } from '../../../resources/zone-dns.ts';
import { defineCheck, type Problem } from './check.ts';
import { follow, indexOf, servedRecords } from './own-names.ts';

/** The addresses that people give a proxied name which has no origin, such as one that a Worker answers. */
const PLACEHOLDERS = new Set(['192.0.2.0', '192.0.2.1', '100::']);
const UNREACHABLE = new Set(['private', 'loopback', 'linkLocal', 'uniqueLocal', 'carrierGradeNat', 'unspecified']);

interface Use {
  zone: string;
  name: string;
  address: string;
}

interface Addresses {
  /** The origins of the zone's proxied names. */
  hidden: Use[];
  /** What anyone can look up, and the kind of record that shows it. */
  shown: (Use & { by: 'address' | 'spf' | 'mx' })[];
}

const SHOWN_BY: Record<Addresses['shown'][number]['by'], (name: string) => Phrase> = {
  address: (name) => ({ en: `${name} shows`, ko: name }),
  spf: (name) => ({ en: `The SPF record of ${name} shows`, ko: `${name}의 SPF 레코드` }),
  mx: (name) => ({ en: `The MX record of ${name} shows`, ko: `${name}의 MX 레코드` }),
};

export const exposedOrigins = defineCheck<Addresses>({
  en: 'origin addresses',
  ko: '오리진 주소',
  heading: { en: 'Exposed origins', ko: '오리진 노출' },
  needs: 'records',
  why: {
    en: 'Anyone can look up the address behind a proxied name, and attack it without passing Cloudflare.',
    ko: '프록시 뒤의 주소를 누구나 조회해 Cloudflare를 거치지 않고 공격할 수 있습니다.',
  },
  blindSpot: () => ({
    en: "An origin counts as exposed if today's A, AAAA, MX or SPF records in the reviewed zones show its address. Old DNS data and mail headers can give it away too.",
    ko: '점검한 존의 현재 A, AAAA, MX, SPF 레코드에 주소가 드러난 경우만 찾습니다. 과거 DNS 기록이나 메일 헤더로도 노출될 수 있습니다.',
  }),

  async read(site, around) {
    const { zone } = requireHosted(site);
    const records = servedRecords(zone, await around.recordsOf(zone));
    const { byName } = indexOf(records);
    // Cloudflare proxies all the addresses of a name as soon as one of them is proxied.
    const proxiedAt = (name = ''): DnsRecord[] =>
      byName.get(name)?.some(({ proxied }) => proxied) ? (byName.get(name) ?? []) : [];

    const found: Addresses = { hidden: [], shown: [] };
    for (const record of records) {
      const name = recordName(record);
      const uses = (addresses: string[]): Use[] => addresses.map((address) => ({ zone: zone.name, name, address }));
      const show = (by: keyof typeof SHOWN_BY, addresses: string[]): number =>
        found.shown.push(...uses(addresses).map((use) => ({ ...use, by })));

      if (record.type === 'CNAME' && record.proxied) {
        // A proxied target in another zone is that zone's origin, and is counted there.
        const { records: behind } = await follow(record.content, zone, around);
        const isOwn = behind.some((target) => byName.get(recordName(target))?.includes(target));
        if (isOwn || !behind.some(({ proxied }) => proxied)) found.hidden.push(...uses(addressesIn(behind)));
      } else if (record.type === 'MX') {
        // Mail cannot pass the proxy, so Cloudflare publishes the real address of a proxied mail host.
        show('mx', addressesIn(proxiedAt(dnsName(record.content))));
      } else if (record.type === 'TXT') show('spf', spfAddresses(plainContent(record)));
      else if (proxiedAt(name).length > 0) found.hidden.push(...uses(addressesIn([record])));
      else show('address', addressesIn([record]));
    }
    return found;
  },

  judge: ({ shown }, everyZone) =>
    shown.flatMap(({ zone, name, address, by }): Problem[] => {
      const users = originsOf(everyZone).get(address) ?? [];
      const origin = users.find((use) => use.zone === zone) ?? users[0];
      if (!origin) return [];
      const { en, ko } = SHOWN_BY[by](name);
      const more = new Set(users.map((use) => use.name)).size - 1;
      const hosts = {
        en: origin.name + (more > 0 ? ` and ${formatCount(more)} more` : ''),
        ko: origin.name + (more > 0 ? ` 외 ${formatCount(more)}개 호스트` : ''),
      };
      const via = [...new Set(users.map((use) => use.zone))];
      return [
        {
          ...(origin.zone === zone ? { severity: 'high' } : { severity: 'medium', via }),
          key: `${by} ${name} ${address}`,
          names: [name],
          en: `${en} ${address}, the origin of ${hosts.en}`,
          ko: `${ko}에 ${hosts.ko}의 오리진 주소(${address})가 드러남`,
        },
      ];
    }),
  sayFine: () => ({ en: 'its records show none of its own origins', ko: '이 존의 레코드에 드러난 자기 오리진 없음' }),
});

const origins = new WeakMap<Addresses[], Map<string, Use[]>>();

/** The proxied names of every zone, by the address of their origin. */
function originsOf(everyZone: Addresses[]): Map<string, Use[]> {
  if (!origins.has(everyZone)) {
    const hidden = everyZone.flatMap((zone) => zone.hidden).sort(bestKnownFirst);
    origins.set(
      everyZone,
      Map.groupBy(hidden, ({ address }) => address),
    );
  }
  return origins.get(everyZone) ?? new Map<string, Use[]>();
}

/** People know a site by its apex, or else by its www. */
function bestKnownFirst(a: Use, b: Use): number {
  const rank = ({ zone, name }: Use): number => [`www.${zone}`, zone].indexOf(name);
  return rank(b) - rank(a) || a.name.localeCompare(b.name);
}

function addressesIn(records: DnsRecord[]): string[] {
  return reachable(records.filter(({ type }) => type === 'A' || type === 'AAAA').map(({ content }) => content));
}

/** A range of addresses does not say which of them is the origin. */
function spfAddresses(text: string): string[] {
  if (!/^v=spf1 /i.test(text)) return [];
  return reachable(
    text
      .split(/\s+/)
      .flatMap((term) => /^\+?ip(?:4:([\d.]+)(?:\/32)?|6:([\da-f:]+)(?:\/128)?)$/i.exec(term)?.slice(1).join('') ?? []),
  );
}

function reachable(addresses: string[]): string[] {
  return addresses
    .filter((address) => ipaddr.isValid(address) && !UNREACHABLE.has(ipaddr.parse(address).range()))
    .map(canonical)
    .filter((address) => !PLACEHOLDERS.has(address));
}
