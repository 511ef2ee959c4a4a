// Works out what to read about an alert. Only domain names and plain words are taken from its text.
import { domainToASCII } from 'node:url';
import { parse } from 'tldts';
import type { AlertLook, Form } from '#libs/messages';
import type { Episode } from './group.ts';

/** A first look examines this many closely, and would only screen more. */
const MAX_NAMES = 3;
const MAX_PHRASES = 12;
const MAX_VALUE_CHARS = 2_048;
/** Words of an alert's name that say how bad a thing is, and that its runbook's title is unlikely to have. */
const DEGREE = /\b(?:too|very|high|low|many|elevated|critical|warning|rate|alert)\b/gi;

/** The domain name in a label's value, which may have a port or be a URL. An address or a machine's name gives none. */
export function domainIn(value: string | undefined): string | undefined {
  const { hostname, domain, isIp } = parse(value?.slice(0, MAX_VALUE_CHARS).trim().replace(/^\*\./, '') ?? '');
  const name = hostname && domain && !isIp ? domainToASCII(hostname) : '';
  return /^(?:[\w-]{1,63}\.){1,10}[a-z][a-z\d-]{1,62}$/.test(name) ? name : undefined;
}

/** Scopes to try in turn: the names together, and then each alone, in case one of them is unknown. */
export function scopesOf(given: (string | undefined)[]): string[][] {
  const names = [...new Set(given.filter((name) => name !== undefined))].slice(0, MAX_NAMES);
  return [...(names.length > 1 ? [names] : []), ...names.map((name) => [name])];
}

/** Hosts come first, because a small host's trouble can be lost in its zone's figures. Many hosts give way to zones. */
export function namesOf(episodes: Episode[]): string[][] {
  const hosts = episodes.map(({ host }) => host);
  const scopes = [scopesOf(hosts), scopesOf(episodes.map(({ zone }) => zone))];
  return (new Set(hosts).size > MAX_NAMES ? scopes.toReversed() : scopes).flat();
}

export const firstLookAt = (scope: string[]): Form => ({ of: 'firstLook', scope });

/** "HighLoginErrors" gives itself, "High Login Errors" and "Login Errors". */
export function runbookPhrases(names: string[]): string {
  const phrases = names.flatMap((name) => {
    const plain = name.replace(/[^\p{L}\d]+/gu, ' ').trim();
    const words = plain.replace(/(?<=\p{Ll})(?=\p{Lu}|\d)|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, ' ');
    const core = words.replace(DEGREE, '').trim().split(/ +/);
    // One word, such as "errors", would fit the runbook of anything.
    return [plain, words, ...(core.length > 1 ? [core.join(' ')] : [])];
  });
  return [...new Set(phrases.filter(Boolean))].slice(0, MAX_PHRASES).join(', ');
}

/** `now` is the latest that the alerts can have begun, whatever their sender's clock says. */
export function lookFor(episodes: Episode[], now: string): AlertLook {
  // A runbook's link is never fetched, but its last part is usually the page's name.
  const pages = episodes
    .flatMap(({ annotations }) => annotations.filter(([name]) => /^runbook(?:_url)?$/.test(name)))
    .map(
      ([, link]) =>
        link
          .replace(/[?#].*|\.md\b/gs, '')
          .split('/')
          .findLast(Boolean) ?? '',
    );
  return {
    at: [now, ...episodes.map(({ startsAt }) => startsAt)].sort()[0] ?? now,
    forms: namesOf(episodes).map(firstLookAt),
    runbook: runbookPhrases([...new Set([...pages, ...episodes.map(({ name }) => name)])]),
  };
}

export const LOOK_INTO_THIS = { en: 'Look into this alert', ko: '이 알림 확인해줘' };
