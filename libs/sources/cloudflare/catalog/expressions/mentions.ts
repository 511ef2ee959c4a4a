// Finds the paths, hosts, addresses, countries and networks that a rule's expression names.
import { matchesPattern, parseText } from './comparison.ts';
import { parseExpression, type Expression } from './expression.ts';

/** A partial match is written with `*`, as in `/api/*`. A list is written as `$name`. */
export type Mentions = Record<'path' | 'host' | 'address' | 'country' | 'asn', string[]>;
type Mention = [kind: keyof Mentions, value: string];

const READERS: [field: RegExp, read: (value: string) => Mention[]][] = [
  [/^(?:raw\.)?http\.request\.uri(?:\.path)?$/, (path) => [['path', path]]],
  [/^(?:raw\.)?http\.request\.uri\.path\.extension$/, (extension) => [['path', `*.${extension}`]]],
  [/^(?:raw\.)?http\.request\.full_uri$/, urlMentions],
  [/^http\.host$/, (host) => [['host', host]]],
  [/^ip\.src$/, (address) => [['address', address]]],
  [/^ip\.(?:src|geoip)\.country$/, (country) => [['country', country]]],
  [/^ip\.(?:src|geoip)\.asnum$/, (asn) => [['asn', asn]]],
];

export function findMentions(expression: string): Mentions {
  return gather(mentionsIn(parseExpression(expression)));
}

/** Reads a pattern such as `*example.com/downloads/*`, which Page Rules and Worker routes have. */
export function findUrlMentions(pattern: string): Mentions {
  return gather(urlMentions(pattern));
}

/** Whether such a pattern may match a request to one of the hosts. No hosts stand for the whole zone. */
export function mayMatchUrlHost(pattern: string, hosts: string[]): boolean {
  const [own = '*'] = findUrlMentions(pattern).host;
  return hosts.length === 0 || hosts.some((host) => matchesPattern(own, host));
}

function gather(mentions: Mention[]): Mentions {
  const of = (wanted: Mention[0]): string[] => [
    ...new Set(mentions.flatMap(([kind, value]) => (kind === wanted ? value : []))),
  ];
  return { path: of('path'), host: of('host'), address: of('address'), country: of('country'), asn: of('asn') };
}

/** Looks only for a field and literals among the tokens, so that a test inside `lower(…)` is read too. */
function mentionsIn(expression: Expression): Mention[] {
  if (expression.kind === 'not') return mentionsIn(expression.part);
  if (expression.kind !== 'test') return expression.parts.flatMap(mentionsIn);
  const { tokens } = expression;
  const read = READERS.find(([field]) => tokens.some((token) => field.test(token)))?.[1];
  const star = (operator: string): string => (tokens.includes(operator) || tokens.includes('contains') ? '*' : '');
  const values = tokens.flatMap((token, index) => {
    if (tokens[index - 1] === '$') return `$${token}`;
    const text =
      parseText(token) ??
      /^"(.*)"$/s.exec(token)?.[1] ??
      (/^[\da-f]*[:.][\da-f:./]+$/i.test(token) ? token : undefined);
    if (text === undefined) return [];
    const isRegular = tokens.includes('matches') || tokens.includes('~');
    return isRegular ? widen(text) : star('ends_with') + text + star('starts_with');
  });
  return read ? values.flatMap(read) : [];
}

/** Turns a regular expression into a pattern that matches at least as much, by keeping only its plain beginning. */
function widen(regular: string): string {
  if (regular.includes('|')) return '*';
  const [, anchor, plain = ''] = /^(\^?)((?:(?:[\w/-]|\\\.)(?![?*{]))*)/.exec(regular) ?? [];
  return `${anchor || !plain ? '' : '*'}${plain.replaceAll('\\', '')}*`;
}

function urlMentions(url: string): Mention[] {
  const [, host = '', path = ''] = /^(?:[^/]*:\/\/)?([^/]*)(.*)$/s.exec(url) ?? [];
  const mentions: Mention[] = [
    ['host', host.replace(/:\d+$/, '')],
    ['path', path && host === '*' ? `*${path}` : path],
  ];
  return mentions.filter(([, value]) => value !== '' && value !== '*');
}
