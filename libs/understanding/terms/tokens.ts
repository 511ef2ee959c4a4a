import { isIP } from 'node:net';
import { parse } from 'tldts';
import type { Term } from '../phrasing/term.ts';

/** A Latin word, a Hangul syllable, a sign, or a literal such as a host name. */
export interface Token {
  /** The key by which phrases are looked up: the text in lower case, or a placeholder such as `{host}`. */
  key: string;
  /** What the token means when no phrase covers it. */
  terms: Term[];
  /** Whether the token follows the token before it with no space between them. */
  glued?: boolean;
  typed?: string;
}

const LATIN = '\\p{Script=Latin}\\d';
/**
 * One label of a host name. A label uses only one script, which separates the name from an attached Korean particle.
 */
const LABEL = `(?:[${LATIN}_][${LATIN}_-]{0,62}|(?<![가-힣])[가-힣][가-힣\\d-]{0,30}|\\p{Script=Cyrillic}{1,63}|[\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}ー]{1,30})`;
export const HOST = `(?:\\*\\.)?(?:${LABEL}\\.){1,10}(?:xn--[a-z\\d-]{1,59}|[a-z][a-z\\d]{1,23}|한국|рф)(?![a-z\\d])`;
const PATH = `[!#-&*-;=?-_a-~]*[\\w/*=]`;
const TOKEN = new RegExp(
  [
    `"(?<quote>[^"\\n]{1,300})"|(?<![a-z\\d])'(?<single>[^'\\n]{1,300})'(?![a-z])`,
    `(?<email>[\\w.+-]{1,64}@${HOST})`,
    `(?<clock>(?<![\\w:])\\d{1,2}:\\d\\d(?::\\d\\d)?(?![\\d:])|\\d{4}-\\d\\d-\\d\\d(?![\\w-]))`,
    `(?<ip>\\d{1,3}(?:\\.\\d{1,3}){3}|(?:[a-f\\d]{0,4}:){2,7}[a-f\\d]{0,4})(?<mask>/\\d+)?`,
    `(?:https?://)?(?<host>${HOST})(?<rest>:\\d+|/(?:${PATH})?)?`,
    `(?<path>(?<![a-z\\d가-힣])/${PATH})`,
    `(?<pair>[a-z][\\w-]{0,62}=[\\w+/=-]+(?:[.:][\\w+/=-]+)*)`,
    `(?<number>(?<![^\\s(~])\\.\\d+[a-z]*|[1-9]\\d?(?:,\\d{3})+(?![\\d,]|\\.\\d)[a-z]*)`,
    // "1,5", "1/2" and "1~2" are each one token. As two numbers, they could be misread as a list length and a period.
    `(?<compound>\\d{1,2}(?:\\.\\d{1,2})?[,/~^]\\d+(?:\\.\\d+)?)`,
    `(?<word>\\d+\\.\\d+[a-z]*|[${LATIN}]+(?:[_-][${LATIN}]+)*)`,
    // A sign of exclusion, as in "-spf", is not punctuation.
    `(?<!\\S)[!-]\\w|\\n|\\S`,
  ].join('|'),
  'giu',
);
const RESERVED_SUFFIXES = ['example', 'test'];
/** The concepts of the punctuation marks that a vocabulary cannot list, because its own notation uses them. */
const SIGNS: Record<string, string> = { ',': 'pause', '-': 'pause', '(': 'filler', ')': 'filler', '\n': 'pause' };

/** Cuts a text into tokens. `spell` turns a Latin word into tokens, using the vocabulary. */
export function tokenize(text: string, spell: (word: string) => Token[]): Token[] {
  const tokens: Token[] = [];
  let end = -1;
  for (const match of text.matchAll(TOKEN)) {
    const glued = match.index === end;
    end = match.index + match[0].length;
    const [first, ...others] = read(match, spell);
    const { quote, single } = match.groups ?? {};
    const typed = others.length === 0 ? (quote ?? single ?? match[0]) : undefined;
    if (first) tokens.push({ ...first, glued, typed }, ...others);
  }
  return tokens;
}

export function literal(concept: string, value: string | number): Token {
  return { key: `{${concept}}`, terms: [{ concept, value }] };
}

function read(match: RegExpExecArray, spell: (word: string) => Token[]): Token[] {
  if (isLetterA(match)) return [{ key: 'A', terms: [{ concept: 'unknown' }] }];
  const { 0: text, groups = {} } = match;
  const { quote = groups.single, email, clock, ip, mask, host, rest = '', path, pair, number, compound, word } = groups;
  if (quote) return readQuote(quote.trim(), spell);
  if (email) return [literal('email', email)];
  if (clock) return [literal('calendar', clock)];
  if (ip) return [isIP(ip) && !mask ? literal('ip', ip.toLowerCase()) : literal('figure', text)];
  if (text.includes('*') && (path ?? rest)) return [literal('wildcard', text)];
  if (rest.length > 1 || (rest === '/' && !/^https?:/i.test(text))) return [literal('url', text)];
  if (host) return [readHost(host.toLowerCase(), rest === '/')];
  if (number) return spell(number.toLowerCase().replace(/^\./, '0.').replaceAll(',', ''));
  if (compound) return [literal('figure', compound)];
  if (pair) return [literal('pair', pair)];
  if (path) return [literal('path', path)];
  return word ? spell(word.toLowerCase()) : [{ key: text, terms: [{ concept: SIGNS[text] ?? 'unknown' }] }];
}

/** Reads quoted text. Quoted words are things asked about, never the asker's own verbs. */
function readQuote(quote: string, spell: (word: string) => Token[]): Token[] {
  if (/^[a-z\d-]{3,}$/i.test(quote)) return [literal('name', quote.toLowerCase())];
  const inner = tokenize(quote, spell);
  return inner.length === 1 && /[\p{L}\d]/u.test(quote) ? inner : [literal('quote', quote)];
}

/**
 * Reads a host name. An apex such as example.com is a `zone`. A name below the apex is a `host` with a `parent`, so
 * that no rule can mistake it for the whole zone.
 */
function readHost(host: string, isHomePage: boolean): Token {
  const domain = zoneOf(host);
  if (!domain) return literal('path', host);
  const below = [
    { concept: 'host', value: host },
    { concept: 'parent', value: domain },
  ];
  const place = host === domain ? [{ concept: 'zone', value: host }] : below;
  return { key: '{host}', terms: isHomePage ? [...place, { concept: 'homePage' }] : place };
}

/** The registered domain that a host is in. A name with no known ending, such as "app.js", has none. */
export function zoneOf(host: string): string | undefined {
  const { domain, publicSuffix, isIcann, isPrivate } = parse(host.replace('*.', ''), { allowPrivateDomains: true });
  return domain && (isIcann || isPrivate || RESERVED_SUFFIXES.includes(publicSuffix ?? '')) ? domain : undefined;
}

/** Whether an "a" is the letter, as in "A records", and not the article that comes before an English word. */
function isLetterA({ 0: text, index, input }: RegExpExecArray): boolean {
  if (text !== 'a' && text !== 'A') return false;
  const before = input.slice(Math.max(0, index - 12), index);
  const after = input.slice(index + 1, index + 14);
  if (text === 'A' && /[a-z가-힣,] ?$/.test(before)) return true;
  if (/\b(?:there|does|is|have|has|got|get|need|want|add|create|me|us) $/i.test(before)) return false;
  return !/^ (?!rec(?:ords?|s)\b|and\b|or\b|for\b)(?:["']|[a-z\d-]+(?![\w.-])|[a-z]+[.-](?: |$))/i.test(after);
}
