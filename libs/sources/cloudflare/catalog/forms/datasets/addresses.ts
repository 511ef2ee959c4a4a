// Cloudflare filters addresses as text, so a range has to be spelled out as the texts that its addresses begin with.
import ipaddr from 'ipaddr.js';
import { OpsError } from '#libs/base';
import type { Stored } from './declaration.ts';

/** A range is widened to whole octets or groups, in at most 2 to the power of this many patterns. */
const MAX_SPARE_BITS = 8;

export function storedAddresses(text: string): Stored[] {
  const [address, bits] = parseRange(text);
  const [parts, width] = address instanceof ipaddr.IPv6 ? [address.parts, 16] : [address.octets, 8];
  const length = Math.max(Math.ceil(bits / width), 1);
  const spare = length * width - bits;
  if (spare > MAX_SPARE_BITS) throw unsearchable(text);

  const first = ((parts[length - 1] ?? 0) >> spare) << spare;
  return Array.from({ length: 2 ** spare }, (_, index) => [...parts.slice(0, length - 1), first + index]).flatMap(
    (prefix): Stored[] => {
      if (width === 8) return [length === 4 ? prefix.join('.') : { like: `${prefix.join('.')}.%` }];
      return length === 8 ? [new ipaddr.IPv6(prefix).toRFC5952String()] : ipv6Patterns(prefix, text);
    },
  );
}

/** Zero groups may be written as "::", which hides how many there are. Only one at the end of a prefix is certain. */
function ipv6Patterns(prefix: number[], range: string): Stored[] {
  const groups = prefix.map((group) => group.toString(16));
  const head = groups.slice(0, -1);
  if (head.includes('0')) throw unsearchable(range);
  return [{ like: `${groups.join(':')}:%` }, ...(groups.at(-1) === '0' ? [{ like: `${head.join(':')}::%` }] : [])];
}

function parseRange(text: string): [ipaddr.IPv4 | ipaddr.IPv6, number] {
  const [address = ''] = text.split('/');
  const isAddress = ipaddr.IPv4.isValidFourPartDecimal(address) || ipaddr.IPv6.isValid(address);
  const range = text.includes('/') ? text : `${text}/${address.includes(':') ? 128 : 32}`;
  if (isAddress && ipaddr.isValidCIDR(range)) return ipaddr.parseCIDR(range);
  throw new OpsError(
    {
      en: `"${text}" is not an IP address or a range. Write it like 203.0.113.7 or 203.0.113.0/24.`,
      ko: `"${text}"은(는) IP 주소나 대역이 아닙니다. 203.0.113.7이나 203.0.113.0/24처럼 적어 주세요.`,
    },
    { code: 'form_invalid' },
  );
}

function unsearchable(range: string): OpsError {
  return new OpsError(
    {
      en: `Cloudflare searches addresses as text, which cannot select exactly ${range}. Try a /32 or /48 around it, by IP address.`,
      ko: `Cloudflare는 주소를 문자열로 검색하므로 ${range} 대역만 정확히 고를 수 없습니다. 이를 포함하는 /32나 /48 대역을 IP 주소별로 조회해 보세요.`,
    },
    { code: 'form_unanswerable' },
  );
}
