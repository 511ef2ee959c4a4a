// The fields that search rules by what they name. Page Rules and Worker routes have them too.
import ipaddr from 'ipaddr.js';
import type { FieldValue } from '#libs/sources/kit';
import { matchesPattern } from '../../expressions/comparison.ts';
import type { Mentions } from '../../expressions/mentions.ts';
import type { ProductField } from './fields.ts';

export interface Mentioning {
  mentions: Mentions;
}

/** A question about `/api` or `/api/users` finds a rule for `/api/*`. */
export const PATH: ProductField<Mentioning> = {
  en: 'named path, path',
  ko: '대상 경로, 경로, 패스',
  literals: ['path', 'extension'],
  read: ({ mentions }) => mentions.path,
  alsoIs: ({ mentions }, wanted) =>
    mentions.path.some((pattern) => matchesPattern(pattern, wanted) || matchesPattern(pattern, `${wanted}/`)),
};

export const HOST: ProductField<Mentioning> = {
  en: 'named host, host, host name, subdomain',
  ko: '대상 호스트, 호스트, 호스트명, 서브도메인',
  read: ({ mentions }) => mentions.host,
  alsoIs: ({ mentions }, wanted) => mentions.host.some((pattern) => matchesPattern(pattern, wanted)),
};

/** Whether one of the hosts is in the wanted zone, or is a wildcard that takes the wanted host in. */
export function reachesHost(hosts: FieldValue, wanted: string): boolean {
  const name = wanted.toLowerCase();
  return [hosts]
    .flat()
    .some((host) => typeof host === 'string' && (host.endsWith(`.${name}`) || matchesPattern(host, name)));
}

/** Whether an address lies in a span such as `192.0.2.3..192.0.2.7`. The list reader itself knows only CIDR ranges. */
export function spansAddress({ mentions }: Mentioning, wanted: string): boolean {
  return mentions.address.some((span) => {
    const addresses = [wanted, ...span.split('..')].filter((text) => ipaddr.isValid(text));
    const [own, first, last] = addresses.map((text) => Buffer.from(ipaddr.parse(text).toByteArray()));
    return !!own && !!first && own.length === last?.length && own.compare(first) >= 0 && own.compare(last) <= 0;
  });
}
