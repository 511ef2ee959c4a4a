import { domainToASCII } from 'node:url';

const MAX_INPUT_LENGTH = 8_000;
const MAX_HOST_LENGTH = 253;

/** The host in a name or URL as people paste it, in lower case and punycode. Empty when there is none. */
export function hostOf(text: string): string {
  if (text.length > MAX_INPUT_LENGTH) return '';
  const bare = text
    .normalize('NFKC')
    .replace(/^[\s"'`“‘<(]+/, '')
    .replace(/^(?:[a-z]+:)?\/\//i, '');
  const [authority = ''] = bare.split(/[\s"'`”’>)|/?#,]/, 1);
  const host = domainToASCII(authority.slice(authority.lastIndexOf('@') + 1).replace(/:\d*$/, ''));
  return host.length > MAX_HOST_LENGTH ? '' : host.replace(/^\*?\./, '').replace(/\.$/, '');
}
