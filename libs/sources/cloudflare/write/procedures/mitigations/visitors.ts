// Whether blocking some addresses can do what the asker hopes.
import ipaddr from 'ipaddr.js';
import type { Clause } from '../../../catalog/expressions/clauses.ts';
import { impossibleChange, type Warning } from '../../procedure.ts';

type Network = [ipaddr.IPv4 | ipaddr.IPv6, number];

/** Prefix lengths. A range that is shorter than `usual` gets a warning, and one shorter than `least` is refused. */
const PREFIXES = { ipv4: { least: 8, usual: 16, width: 32 }, ipv6: { least: 16, usual: 32, width: 128 } };

const networks = (list: string): Network[] => list.split(/\s+/).map((range) => ipaddr.parseCIDR(range));

/** No request reaches Cloudflare from these. The ranges for documentation are left out, since examples use them. */
const NOT_PUBLIC = networks(`0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12
  192.168.0.0/16 224.0.0.0/3 ::/8 fc00::/7 fe80::/10 ff00::/8`);

/** From https://www.cloudflare.com/ips/. */
const CLOUDFLARE = networks(`173.245.48.0/20 103.21.244.0/22 103.22.200.0/22 103.31.4.0/22 141.101.64.0/18
  108.162.192.0/18 190.93.240.0/20 188.114.96.0/20 197.234.240.0/22 198.41.128.0/17 162.158.0.0/15 104.16.0.0/13
  104.24.0.0/14 172.64.0.0/13 131.0.72.0/22 2400:cb00::/32 2606:4700::/32 2803:f800::/32 2405:b500::/32
  2405:8100::/32 2a06:98c0::/29 2c0f:f248::/32`);
const CLOUDFLARE_ASN = '13335';

const IS_CLOUDFLARE: Warning = {
  en: "These are Cloudflare's own addresses. If they come from an origin's log, they are the proxy and not the visitor, so this will not stop the visitor: look for the CF-Connecting-IP header. It does stop Workers and WARP users that use them.",
  ko: 'Cloudflare 자체 주소입니다. 오리진 로그에서 본 주소라면 방문자가 아니라 프록시의 주소이므로 그 방문자는 막히지 않습니다. CF-Connecting-IP 헤더를 확인하세요. 이 주소를 쓰는 Workers와 WARP 사용자는 막힙니다.',
  highRisk: true,
};

function isInside([address, bits]: Network, [base, baseBits]: Network): boolean {
  return address.kind() === base.kind() && bits >= baseBits && address.match(base, baseBits);
}

function toNetwork(value: string): Network {
  const [first = '', length] = value.split('/');
  const address = ipaddr.parse(first);
  return [address, Number(length ?? PREFIXES[address.kind()].width)];
}

/** Whether `outer` names every visitor that `inner` does. `outer` is read from a rule, so its value may be anything. */
export function includesVisitor(outer: Clause, inner: Clause): boolean {
  if (outer.by !== inner.by) return false;
  if (outer.by === 'userAgent') return inner.value.includes(outer.value);
  const isRange = outer.by === 'ip' && ipaddr.isValidCIDR(outer.value);
  return isRange ? isInside(toNetwork(inner.value), toNetwork(outer.value)) : outer.value === inner.value;
}

/** Throws for addresses that no block should name. Otherwise returns what the card should say about them. */
export function checkVisitor({ by, value }: Clause): (Warning | false)[] {
  if (by !== 'ip') return [by === 'asn' && value === CLOUDFLARE_ASN && IS_CLOUDFLARE];
  const network = toNetwork(value);
  const [address, bits] = network;
  const { least, usual } = PREFIXES[address.kind()];

  if (bits < least) {
    throw impossibleChange(
      `${value} is a large part of the internet, and opsgate blocks no range larger than a /${least}. Name a smaller range, an ASN or a country, or turn on Under Attack mode.`,
      `${value} 대역은 인터넷의 상당 부분입니다. opsgate는 /${least}보다 큰 대역을 차단하지 않습니다. 더 작은 대역이나 ASN, 국가를 지정하거나 언더어택 모드를 켜세요.`,
    );
  }
  if (NOT_PUBLIC.some((range) => isInside(network, range))) {
    throw impossibleChange(
      `${value} is not a public address, so Cloudflare never sees a request from it. If it comes from an origin's log, the visitor's own address is in the CF-Connecting-IP header.`,
      `${value} 주소는 공인 주소가 아니어서 Cloudflare에는 이 주소의 요청이 오지 않습니다. 오리진 로그에서 본 주소라면 방문자의 실제 주소는 CF-Connecting-IP 헤더에 있습니다.`,
    );
  }
  return [
    CLOUDFLARE.some((range) => isInside(network, range) || isInside(range, network)) && IS_CLOUDFLARE,
    bits < usual && {
      en: `A /${bits} is a very large range, which probably holds many unrelated visitors.`,
      ko: `/${bits} 대역은 매우 커서 관련 없는 방문자가 많이 포함될 수 있습니다.`,
    },
  ];
}
