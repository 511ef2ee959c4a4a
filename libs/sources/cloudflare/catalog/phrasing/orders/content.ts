// Orders to purge the cache, to add a redirect, and to add a bucket or a zone.
import { takeList, type Order, type OrderSlot, type Said, type Word } from '#libs/understanding';
import { PurgedUrl } from '../../actions/purge.ts';
import { isPrefix, isZone, pathOf, PLACE_NOUNS, scope } from './places.ts';

/** A path's full address, if the message names just one host. */
function onHost(said: Said, word: Word, hosts = said.find('host')): string | undefined {
  if (word.concept === 'url') return String(said.take(word));
  const [host, ...others] = hosts;
  if (!host || others.length > 0) return undefined;
  return `${said.take(host)}${said.take(word) ?? '/'}`;
}

function addresses(said: Said): [Word, string][] {
  const words = said.find('url path homePage').filter((word) => word.concept !== 'homePage' || !said.has('url path'));
  const full = takeList(said, words)?.map((word): [Word, string] => [word, onHost(said, word) ?? '']) ?? [];
  // A zone beside a URL only says where the URL is.
  said
    .find('host')
    .filter((host) => isZone(host) && words.every(({ zone }) => zone === host.value))
    .forEach(said.take);
  return full.every(([, address]) => address) ? full : [];
}

/** A URL is purged as a browser would request it, so "#top" would be dropped and Korean encoded. */
function isPurgedAsTyped(url: string): boolean {
  const path = (value: string): string => pathOf({ concept: 'url', value, typed: value });
  return !url.includes('*') && path(PurgedUrl.safeParse(url).data ?? '') === path(url);
}

const urls: OrderSlot = (said) => {
  const found = addresses(said);
  return found.every(([word, url]) => !word.isUnclear && !isPrefix(said, word) && isPurgedAsTyped(url))
    ? found.map(([, url]) => url)
    : undefined;
};

const prefixes: OrderSlot = (said) => {
  const found = addresses(said);
  const isFolder = ([word, url]: [Word, string]): boolean =>
    isPrefix(said, word) ||
    found.at(word.isKorean === false ? 0 : -1)?.[0].role === 'under' ||
    found.at(-1)?.[0].role === 'under' ||
    (said.has('all') && url.endsWith('/'));
  const bare = found.map(([, url]) => url.replace(/^https?:\/\//i, '').replace(/(?<=\/)\*$/, ''));
  return found.every(isFolder) && bare.every((prefix) => /^[^/]+\/[^*?#/][^*?#]*$/.test(prefix)) ? bare : undefined;
};

/** A tag is a name beside the word "tag", or in a list that begins there. */
const tags: OrderSlot = (said) => {
  const names = said.find('name quote unknown').filter(({ typed }) => /^[!-~]+$/.test(typed));
  const at = said.words.findIndex(({ concept }) => concept === 'tag');
  const isBeside =
    said.words[at + 1] === names[0] ||
    (said.words[at - 1] === names.at(-1) &&
      (names.at(-1)?.concept !== 'unknown' || said.words[at]?.isKorean || names.length === 1));
  const isPlain = names.every(
    ({ concept, typed }) =>
      concept !== 'unknown' || !/^(?:no|not|never|except|but|if|unless|old|other|maybe|which|what|by)$/i.test(typed),
  );
  if (!(isBeside || names.every(({ concept }) => concept !== 'unknown')) || !isPlain) return undefined;
  const listed = takeList(
    said,
    names.map((word) => Object.assign(word, { value: word.typed })),
  );
  return listed?.map(({ typed }) => typed);
};

const PURGE_WORDS = `purge delete lower refresh set cache page pathNoun address ${PLACE_NOUNS}`;

/** "Purge" needs no object, but "delete" and "refresh" are purges only with the word "cache". */
const purging = (order: Omit<Order, 'needs'>, needs = ''): Order[] => [
  { ...order, needs: `purge ${needs}` },
  { ...order, needs: `delete|lower|refresh cache ${needs}` },
];

const purges: Order[] = [
  ...purging({
    recipe: 'cache.purge',
    action: 'cache:purgeUrls',
    allows: `${PURGE_WORDS} homePage`,
    borrows: 'url|path|homePage host|url',
    slots: { urls },
  }),
  ...purging({
    recipe: 'cache.purgeScoped',
    action: 'cache:purgeScoped',
    allows: `${PURGE_WORDS} all prefix by`,
    slots: { prefixes },
  }),
  ...purging(
    {
      recipe: 'cache.purgeScoped',
      action: 'cache:purgeScoped',
      allows: `${PURGE_WORDS} all by`,
      slots: { tags, scope },
    },
    'tag',
  ),
];

/** The two ends of a redirect. The second must have a "to", unless the first has a "from". */
function ends(said: Said): Word[] {
  const places = said
    .find('source url path host apex')
    .filter((word) => word.concept !== 'apex' || word.role === 'to' || word.role === 'target');
  const [to, ...rivals] = places
    .filter(({ role }) => role === 'to' || role === 'target' || (role === 'at' && said.has('point')))
    .toReversed();
  const others = places.filter((word) => word !== to);
  const from = others.find(({ concept }) => concept !== 'host') ?? others[0];
  const isClear = rivals.length === 0 || (rivals.length === 1 && rivals[0] === from && said.has('arrives traffic'));
  return from && to && isClear ? [from, to] : [];
}

const STATUSES = [301, 302, 307, 308];

const redirect: Order = {
  recipe: 'redirect.create',
  action: 'rules:updateRedirects',
  needs: 'redirect|number|point',
  // "Point" is said of a record too, so it needs a path to be a redirect.
  when: (said) => said.has('redirect number url path'),
  allows: `redirect create set point attach new all rule traffic arrives apex modal keepsQuery keepsPath page pathNoun ${PLACE_NOUNS}`,
  borrows: 'source host|url',
  slots: {
    from(said) {
      const [from, to] = ends(said);
      if (!from || from.concept === 'apex') return undefined;
      if (from.concept === 'host' || from.concept === 'source') return said.take(from);
      const address = onHost(
        said,
        from,
        said.find('host').filter((host) => host !== to),
      );
      return from.role === 'under' ? address?.replace(/\/?\*?$/, '/*') : address;
    },
    to(said) {
      const [from, to] = ends(said);
      said.take(to);
      const address = to?.concept === 'apex' ? from?.zone : to?.typed;
      if (!said.has('keepsPath')) return address;
      const isFolder = from?.concept === 'host' || from?.typed.endsWith('*');
      return isFolder ? address?.replace(/\/?\*?$/, '/*') : undefined;
    },
    status(said) {
      const numbers = said
        .find('number status')
        .filter(({ value }) => STATUSES.includes(Number(value)))
        .map(said.take);
      const kinds = said.find('forever awhile').filter(({ typed }) => !/^for a|잠/.test(typed));
      kinds.forEach(said.take);
      const isPermanent = [
        ...numbers.map((status) => status === 301 || status === 308),
        ...kinds.map(({ concept }) => concept === 'forever'),
      ];
      if (new Set(isPermanent).size > 1 || new Set(numbers).size > 1) return 'unclear';
      return numbers[0] ?? (kinds.length > 0 ? (isPermanent[0] ? 301 : 302) : undefined);
    },
  },
  without: 'bare',
};

/** A word is a bucket's name only where people put names, so "a temporary bucket" and "for team-a" give none. */
const bucketName: OrderSlot = (said) => {
  const { words } = said;
  const at = words.findIndex(({ concept }) => concept === 'bucket');
  const isAmidKorean = words.some(({ isKorean }) => isKorean);
  const name = words.find((word, place) => {
    if (!['name', 'quote', 'unknown'].includes(word.concept) || !/^[a-z\d-]+$/.test(word.typed)) return false;
    if (word.role !== undefined) return word.role === 'called' || (word.role === 'target' && isAmidKorean);
    return (
      word.concept !== 'unknown' ||
      (place === at + 1 && !/ly$|^(?:not|never|maybe|soon|here|first)$/.test(word.typed)) ||
      (place < at && isAmidKorean)
    );
  });
  return name && !name.isPart ? (said.take(name), name.typed) : undefined;
};

export const content: Order[] = [
  ...purges,
  redirect,
  {
    recipe: 'r2.create',
    action: 'r2:createBucket',
    needs: 'create|set|new|onboard bucket',
    allows: 'create new r2 cloudflare',
    slots: { name: bucketName },
    without: 'bare',
  },
  {
    recipe: 'zone.create',
    action: 'zone:create',
    needs: 'create|onboard|new|attach zone|cloudflare|onboard',
    allows: 'create onboard new zone cloudflare nameServers',
    borrows: 'host',
    slots: { name: (said) => (said.find('host').length === 1 ? said.take(said.find('host').find(isZone)) : undefined) },
    without: 'bare',
  },
];
