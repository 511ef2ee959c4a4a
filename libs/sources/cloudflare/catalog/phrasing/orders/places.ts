// Slots for where a change applies: its zones or hosts, and its path.
import { takeList, takeOne, type OrderSlot, type Said, type Word } from '#libs/understanding';

/** The words that only say what kind of place a name is. */
export const PLACE_NOUNS = 'zone hostNoun cloudflare';

export function hostOf({ concept, value }: Word): string {
  return concept === 'url'
    ? (/^(?:https?:\/\/)?([^/:]*)/i.exec(String(value))?.[1] ?? '').toLowerCase()
    : String(value);
}

export function pathOf({ concept, value }: Word): string {
  return concept === 'url' ? String(value).replace(/^(?:https?:\/\/)?[^/]*/i, '') : String(value);
}

export const isZone = ({ value, zone }: Word): boolean => value === zone;

/** A host that is named beside its own zone is the place, and the zone only says where the host is. */
export function narrowest(hosts: string[]): string[] {
  return hosts.length === 2 ? hosts.filter((host) => !hosts.some((other) => other.endsWith(`.${host}`))) : hosts;
}

/** The named zones or hosts, or `all`. A pasted link to a site's home page stands for the site. */
export const scope: OrderSlot = (said) => {
  const places = said.find('host url').filter((word) => word.concept === 'host' || word.isLent || pathOf(word) === '/');
  return scopeOf(said, places);
};

export function scopeOf(said: Said, places: Word[]): string[] | 'all' | undefined {
  if (said.has('zones') && places.every(({ isLent }) => isLent) && !said.has('those')) {
    // "Zones" alone does not say which.
    if (!said.has('all')) return undefined;
    said.find('zones').forEach(said.take);
    return 'all';
  }
  const named = places.every(({ isLent }) => isLent) ? places : takeList(said, places);
  if (!named?.length) return undefined;
  [...places, ...said.find('zones').filter(() => !said.has('all') || said.has('those'))].forEach(said.take);
  // "On the whole zone" widens the host of the last answer.
  const isWidened = said.has('zone') && named.every(({ isLent }) => isLent);
  const hosts = [...new Set(named.map((word) => (isWidened ? String(word.zone) : hostOf(word))))];
  return said.words.some((word, at) => word.concept === 'and' && places.includes(said.words[at + 1] ?? word))
    ? hosts
    : narrowest(hosts);
}

/** Whether a path stands for everything that begins with it. */
export function isPrefix(said: Said, word: Word): boolean {
  return word.role === 'under' || String(word.value).endsWith('*') || said.has('prefix');
}

/** The one path of a rule, and the hosts that it is on. */
export function pathAndScope({ mayBorrow }: { mayBorrow: boolean }): Record<'path' | 'scope', OrderSlot> {
  const paths = (said: Said): Word[] =>
    said.find('path url').filter((word) => (mayBorrow || !word.isLent) && pathOf(word) !== '/');
  return {
    path(said) {
      const [word] = paths(said);
      if (!word || /[?#]|\*./.test(pathOf(word)) || takeOne(said, paths(said)) === undefined) return undefined;
      return isPrefix(said, word) ? pathOf(word).replace(/(?<![/*])$/, '/') : pathOf(word);
    },
    scope: (said) => {
      const places = said.find('host url');
      // The path of one URL is not meant for the other hosts.
      const isMixed =
        places.some((word) => paths(said).includes(word)) && new Set(places.map(({ zone }) => zone)).size > 1;
      return isMixed
        ? undefined
        : scopeOf(
            said,
            places.filter((word) => word.concept === 'host' || word.isLent || !/[?#]|\*./.test(pathOf(word))),
          );
    },
  };
}
