// Validates DNS names, host names and ids, and normalizes their spelling.
import { domainToASCII } from 'node:url';
import { z } from 'zod';

const MAX_INPUT_LENGTH = 8_000;
const MAX_HOST_LENGTH = 253;

/** An id of a zone, account, record or rule. It needs no escaping in a path or a regular expression. */
export const Id = z.string().regex(/^[a-z\d][\w-]{0,63}$/i, 'Expected an id');

/** Converts a DNS name or wildcard to lower case and punycode, with no final dot. Other text gives undefined. */
export function dnsName(text: string): string | undefined {
  const bare = text.trim().replace(/\.$/, '');
  // `domainToASCII` parses a URL's host, so it would cut off a path, decode escapes and turn `42` into an address.
  if (bare.length > MAX_HOST_LENGTH || /[\s/?#%\\]/.test(bare)) return undefined;
  const name = domainToASCII(`${bare}.a`).slice(0, -2);
  return name.length <= MAX_HOST_LENGTH && /^(?:\*|[\w-]{1,63})(?:\.[\w-]{1,63})*$/.test(name) ? name : undefined;
}

export const DnsName = z
  .string()
  .transform((text) => dnsName(text) ?? '')
  .pipe(z.string().min(1, 'Expected a DNS name, such as www.example.com'));

export const HostName = DnsName.refine(
  (name) => /^[a-z\d-]+(?:\.[a-z\d-]+)+$/.test(name),
  'Expected a host name, such as cdn.example.com',
);

export function isWithin(host: string, zoneName: string): boolean {
  return `.${host}`.endsWith(`.${zoneName}`);
}

/** Extracts the host from a pasted name or URL, in lower case and punycode. The result is empty if there is no host. */
export function parseHost(text: string): string {
  if (text.length > MAX_INPUT_LENGTH) return '';
  const bare = text
    .normalize('NFKC')
    .replace(/^[\s"'`“‘<(]+/, '')
    .replace(/^(?:[a-z]+:)?\/\//i, '');
  const [authority = ''] = bare.split(/[\s"'`”’>)|/?#,]/, 1);
  const host = domainToASCII(authority.slice(authority.lastIndexOf('@') + 1).replace(/:\d*$/, ''));
  return host.length > MAX_HOST_LENGTH ? '' : host.replace(/^\*?\./, '').replace(/\.$/, '');
}
