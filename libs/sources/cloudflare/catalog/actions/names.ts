import { domainToASCII } from 'node:url';
import { z } from 'zod';

/** Safe in a path and in a pattern. */
export const Id = z.string().regex(/^[a-z\d][\w-]{0,63}$/i, 'Expected an id');

/** Lower case and punycode, with no final dot. Undefined for anything but a DNS name, which may be a wildcard. */
export function dnsName(text: string): string | undefined {
  const bare = text.trim().replace(/\.$/, '');
  // The conversion reads a URL's host: it would cut off a path, decode escapes and turn `42` into an address.
  if (bare.length > 253 || /[\s/?#%\\]/.test(bare)) return undefined;
  const name = domainToASCII(`${bare}.a`).slice(0, -2);
  return name.length <= 253 && /^(?:\*|[\w-]{1,63})(?:\.[\w-]{1,63})*$/.test(name) ? name : undefined;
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

/** A DNS name as part of a pattern. */
export function literal(name: string): string {
  return name.replaceAll(/[.*]/g, '\\$&');
}

/** One of `words`, in any case and with any separators. */
export function oneOf<const Word extends string>(words: [Word, ...Word[]]): z.ZodType<Word> {
  const letters = (text: string): string => text.toLowerCase().replaceAll(/[\s_-]/g, '');
  const spelt = (given: unknown): unknown =>
    typeof given === 'string' ? (words.find((word) => letters(word) === letters(given)) ?? given) : given;
  return z.preprocess(spelt, z.enum(words));
}

/** A whole number, also when it comes as digits. */
export function integer(min: number, max: number): z.ZodType<number> {
  const read = (given: unknown): unknown =>
    typeof given === 'string' && /^\s*\d+\s*$/.test(given) ? Number(given) : given;
  return z.preprocess(read, z.int().min(min).max(max));
}
