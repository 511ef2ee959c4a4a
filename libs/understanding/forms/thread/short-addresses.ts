// People shorten what the last question said in full. After 203.0.113.7, ".8" is its neighbour and "/24" its network.
// After api.example.com, "that host" is that name.
import { isIPv4 } from 'node:net';
import type { Form } from '#libs/messages';
import { isZoneName } from '../subjects/hosts.ts';

const LAST_PART = /(?<![\w.])\.(\d{1,3})(?![\w.])/g;
const NETWORK = /(?:(?:the )?same |같은 )?(?<![\w./])\/24(?![\w/])(?: 대역)?(?: 전체로)?/g;
/** 주소 (address) is a host's name only where no client's address was asked about. */
const THAT_HOST = /\bthat (?:host|hostname|subdomain)\b|(?<![가-힣])(?:그|해당) ?(?:호스트|host|서브도메인|주소)/i;

export function withWholeAddresses(message: string, last: Form | undefined): string {
  const addresses = (last?.where ?? [])
    .flatMap(({ values }) => values.map((value) => String(value).replace(/\/24$/, '')))
    .filter((value) => isIPv4(value));
  const [network, ...others] = new Set(addresses.map((address) => address.replace(/\.\d+$/, '')));
  if (network === undefined) return withWholeHost(message, last);
  return others.length > 0 ? message : message.replace(LAST_PART, `${network}.$1`).replace(NETWORK, `${network}.0/24`);
}

function withWholeHost(message: string, last: Form | undefined): string {
  const [host, ...others] = Array.isArray(last?.scope) ? last.scope : [];
  const isOfOneHost = host?.includes('.') && others.length === 0 && !isZoneName(host);
  const mayBeAnother = /주소/.test(message) && (last?.by ?? last?.where?.find(({ field }) => field === 'path'));
  return isOfOneHost && !mayBeAnother ? message.replace(THAT_HOST, `${host} `) : message;
}
