// Slots for where a change applies: its zones or hosts, and its path.
import { takeList, takeOne, type OrderSlot, type Said, type Word } from '#libs/understanding';

/** The words that only say what kind of place a name is. */
export const PLACE_NOUNS = 'zone hostNoun cloudflare';
/** A smaller number before "zones" may be something else, such as a version. */
const MIN_FLEET = 10;

const HOST_PART = /^(?:https?:\/\/)?([^/]*)/i;
const hostOf = ({ value }: Word): string => HOST_PART.exec(String(value))?.[1]?.toLowerCase() ?? '';
export const pathIn = (address: string): string => address.replace(HOST_PART, '');
const pathOf = ({ value }: Word): string => pathIn(String(value));

export const isZone = ({ value, zone }: Word): boolean => value === zone;
const areLent = (words: Word[]): boolean => words.every(({ isLent }) => isLent);

/** In "api.example.com on example.com", the zone only says where the host is. With an "and" they are two places. */
export function narrowest({ words }: Said, places: Word[]): string[] {
  const hosts = [...new Set(places.map(hostOf))];
  const [first, second] = places.map((word) => words.indexOf(word));
  const isList = hosts.length !== 2 || words.slice(first, second).some(({ concept }) => concept === 'and');
  return isList ? hosts : hosts.filter((host) => !hosts.some((other) => other.endsWith(`.${host}`)));
}

/** The named zones or hosts, or `all`. A pasted link to a site's home page stands for the site. */
export const scope: OrderSlot = (said) =>
  scopeOf(
    said,
    said.find('host url').filter((word) => word.isLent === true || ['', '/'].includes(pathOf(word))),
  );

export function scopeOf(said: Said, places: Word[]): string[] | 'all' | undefined {
  const [zones] = said.find('zones');
  if (zones && areLent(places) && !said.has('those')) return said.has('all') ? fleet(said, zones) : undefined;
  if (places.length === 0 || !(areLent(places) || takeList(said, places))) return undefined;
  places.forEach(said.take);
  // In Korean, "example.com 존 전부" is the whole of that zone.
  if (!said.has('all') || said.has('those') || /^[존도사]/.test(zones?.typed ?? '')) said.take(zones);
  // "On the whole zone" widens the host of the last answer.
  return said.has('zone') && areLent(places)
    ? [...new Set(places.map(({ zone }) => String(zone)))]
    : narrowest(said, places);
}

/** Takes the words of "all 300 zones". */
function fleet(said: Said, zones: Word): 'all' {
  const size = said.words[said.words.indexOf(zones) - (zones.isKorean ? 2 : 1)];
  if (['number', 'count'].includes(size?.concept ?? '') && Number(size?.value) >= MIN_FLEET) said.take(size);
  said.take(zones);
  return 'all';
}

/** Whether a path stands for everything that begins with it. */
export function isPrefix(said: Said, word: Word): boolean {
  return word.role === 'under' || String(word.value).endsWith('*') || said.has('prefix');
}

/** The one path of a rule, and the hosts that it is on. With `mayBorrow`, a reason or the last answer may give the path. */
export function pathAndScope({ mayBorrow }: { mayBorrow: boolean }): Record<'path' | 'scope', OrderSlot> {
  const paths = (said: Said): Word[] =>
    said.find('path url').filter((word) => (mayBorrow || !word.isLent) && pathOf(word) !== '/');
  // A rule cannot hold a query, or a wildcard in the middle.
  const isPlain = (word: Word): boolean => !/[?#]|\*./.test(pathOf(word));
  return {
    path(said) {
      const [word] = paths(said);
      if (!word || !isPlain(word) || takeOne(said, paths(said)) === undefined) return undefined;
      return isPrefix(said, word) ? pathOf(word).replace(/(?<![/*])$/, '/') : pathOf(word);
    },
    scope(said) {
      const places = said.find('host url');
      const pages = places.filter((word) => paths(said).includes(word));
      // The path of one URL is not meant for another host.
      const isMixed = pages.length > 0 && narrowest(said, places).length > 1;
      return isMixed || !pages.every(isPlain) || pages.length > 1 ? undefined : scopeOf(said, places);
    },
  };
}

/** Takes a URL, or a path and the one host that it can be on. A word with no value stands for the home page. */
export function fullAddress(said: Said, word: Word, [host, ...others]: Word[]): string | undefined {
  if (word.concept === 'url') return String(said.take(word));
  return host && others.length === 0 ? `${said.take(host)}${said.take(word) ?? '/'}` : undefined;
}
