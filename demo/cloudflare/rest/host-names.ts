import { domainToASCII } from 'node:url';

/** Lower case and punycode, without a final dot. Undefined when the text is no host name. */
export function hostName(text: string): string | undefined {
  // The conversion reads its input as a URL's host: it would cut off a path and decode escapes.
  if (/[\s/?#%\\]/.test(text)) return undefined;
  const name = domainToASCII(text.replace(/\.$/, ''));
  return name.length <= 253 && /^(\*\.)?[\w-]{1,63}(\.[\w-]{1,63})*$/.test(name) ? name : undefined;
}

export function isWithin(host: string, zoneName: string): boolean {
  return host === zoneName || host.endsWith(`.${zoneName}`);
}
