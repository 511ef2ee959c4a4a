import { isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { collect, findingOf, leadOf, type Finding } from './finding.ts';

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|[01]?\d?\d)`;
const DOTTED = String.raw`${OCTET}(?:\.${OCTET}){3}`;
/** A longer run of numbers is an object id or a version, but tcpdump writes the port as a fifth one. */
const IPV4 = new RegExp(String.raw`(${DOTTED})(?=(?:\.\d{2,5})?(?!\.?\d))(?<!\d\.?\1)`, 'g');

const VERSION_LEAD = /(?:\bv|(?:version|\bver\.?|버전[은이]?)["':= ]{0,4})$/i;
/** Chrome/120.0.0.0 is a product's version; /ips/203.0.113.7 and DIRECT/203.0.113.7 are addresses. */
const PRODUCT_LEAD = /(?<![\w/.-])(?:(?!Client|Host|Peer)[A-Z]\w*[a-z][\w-]*|OPR|openresty|nginx)\/$/;

const GROUP = String.raw`[\da-f]{1,4}`;
const FULL = `(?:${GROUP}:){6}(?:${DOTTED}|${GROUP}:${GROUP})`;
const COMPRESSED = `(?:${GROUP}(?::${GROUP}){0,6})?::(?:(?:${GROUP}:){0,6}(?:${DOTTED}|${GROUP}))?`;
const IPV6 = new RegExp(String.raw`(?<![a-z\d)\]])(?:${FULL}|${COMPRESSED})(?![a-z\d]|\[[a-z]+_)`, 'gi');
/** Valid addresses that are something else: a cast such as c1::dec, a bare ::, a key's fingerprint. */
const LOOKALIKE = /^(?:\w{1,3}::[a-f]*|\D*|\w\w(?::\w\w){7})$/i;

export function findIpv4(text: string, label: string): Finding[] {
  return collect(IPV4, text, (match) => {
    const lead = leadOf(match, label);
    if (VERSION_LEAD.test(lead) || (lead.endsWith('/') && PRODUCT_LEAD.test(lead))) return undefined;
    return findingOf('IP', match.index, match[0], match[0].replace(/\b0+(?=\d)/g, ''));
  });
}

export function findIpv6(text: string): Finding[] {
  if (!/:(?::|\w{1,4}:\w{1,4}:\w{1,4}:\w{1,4}:\w)/.test(text)) return [];
  return collect(IPV6, text, ({ 0: address, index }) =>
    isIPv6(address) && !LOOKALIKE.test(address)
      ? findingOf('IP', index, address, ipaddr.process(address).toString())
      : undefined,
  );
}
