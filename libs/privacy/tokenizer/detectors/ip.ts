import { collect, createFinding, introducedBy, type Finding } from './finding.ts';

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|[01]?\d?\d)`;
const DOTTED = String.raw`${OCTET}\.${OCTET}\.${OCTET}\.${OCTET}`;
/**
 * An IPv4 address. A longer run of dotted numbers is an object id or a version, and does not match. The exception is a
 * fifth number that could be a port, which is how tcpdump writes it.
 */
const IPV4 = new RegExp(String.raw`(?<!\d\.?)${DOTTED}(?=(?:\.\d{2,5})?(?!\.?\d))`, 'g');

const VERSION = /\b[Vv]|(?i:version|\bver\.?|버전[은이]?)["':= ]{0,4}/;
/** Chrome/120.0.0.0 is a product's version; /ips/203.0.113.7 and DIRECT/203.0.113.7 are addresses. */
const PRODUCT = /(?<![\w/.-])(?:(?!Client|Host|Peer)[A-Z](?=\w{0,21}[a-z])[\w-]{1,22}|OPR|openresty|nginx)\//;
const isVersion = introducedBy(new RegExp(`${VERSION.source}|${PRODUCT.source}`));

const GROUP = String.raw`[\da-f]{1,4}`;
const ALONE = String.raw`(?<![a-z\d)\]])`;
const LAST = `(?:${GROUP}:){0,6}(?:${DOTTED}|${GROUP})`;
const FULL = `(?:${GROUP}:){5}(?:${DOTTED}|${GROUP}:${GROUP})`;
const COMPRESSED = `(?:${GROUP}:){0,6}:(?:${LAST})?`;
/** The search starts at the first colon and looks back for the first group, so other text costs almost nothing. */
const IPV6 = new RegExp(
  String.raw`:(?=:|${GROUP}:)(?:(?<=${ALONE}(${GROUP}):)(?:${FULL}|${COMPRESSED})|(?<=${ALONE}:):${LAST})(?![a-z\d]|\[[a-z]+_)`,
  'gi',
);
/** Matches text that is valid IPv6 but is usually something else, such as the cast c1::dec or a key's fingerprint. */
const LOOKALIKE = /^(?:\w{1,3}::[a-f]*|\D*|\w\w(?::\w\w){7})$/i;
const MAPPED = /^::ffff:(\w+):(\w+)$/;

export function findIpv4(text: string, label: string): Finding[] {
  return collect(IPV4, text, (match) =>
    isVersion(match, label)
      ? undefined
      : createFinding('IP', match.index, match[0], match[0].replace(/\b0+(?=\d)/g, '')),
  );
}

export function findIpv6(text: string): Finding[] {
  return collect(IPV6, text, ({ 0: rest, 1: first = '', index }) => {
    // Skip a character, so that the last group of this address is not read as the first group of the next address.
    if (!rest.endsWith(':')) IPV6.lastIndex += 1;
    const address = text.slice(index - first.length, index + rest.length);
    const normal = LOOKALIKE.test(address) ? undefined : standardIpv6(address);
    return normal === undefined ? undefined : createFinding('IP', index - first.length, address, normal);
  });
}

/**
 * Returns the standard form of an IPv6 address, or undefined if it is invalid. The URL parser is the fastest way to
 * both check and compress an address.
 */
function standardIpv6(address: string): string | undefined {
  const normal = URL.parse(`http://[${address}]`)?.hostname.slice(1, -1);
  const mapped = normal && MAPPED.exec(normal);
  if (!mapped) return normal;
  const [high = 0, low = 0] = mapped.slice(1).map((group) => Number.parseInt(group, 16));
  return `${high >> 8}.${high & 0xff}.${low >> 8}.${low & 0xff}`;
}
