// Orders to purge URLs, prefixes and tags.
import { takeList, type Order, type OrderSlot, type Said, type Word } from '#libs/understanding';
import { PurgedUrl } from '../../actions/purge.ts';
import { fullAddress, isPrefix, isZone, pathIn, PLACE_NOUNS, scope } from './places.ts';

const PURGE_WORDS = `purge delete lower refresh set cache page pathNoun address ${PLACE_NOUNS}`;

/** The URLs of an order, each with its word. A path is on the one host that is named. */
function addresses(said: Said): { word: Word; url: string }[] {
  const words = said.has('url path') ? said.find('url path') : said.find('homePage');
  // In "www.example.com/a and /b", the URL gives the path its host.
  const origins = said.find('url').map((url) => ({ ...url, value: url.typed.slice(0, -pathIn(url.typed).length) }));
  const hosts = origins.length > 0 ? origins : said.find('host');
  const found = takeList(said, words)?.map((word) => ({ word, url: fullAddress(said, word, hosts) ?? '' })) ?? [];
  // A zone beside a URL only says where the URL is.
  said
    .find('host')
    .filter((host) => isZone(host) && words.every(({ zone }) => zone === host.value))
    .forEach(said.take);
  return found.every(({ word, url }) => url !== '' && !word.isUnclear) ? found : [];
}

/** A URL is purged as a browser would request it, so "#top" would be dropped and Korean encoded. */
function isPurgedAsTyped(url: string): boolean {
  return !url.includes('*') && pathIn(PurgedUrl.safeParse(url).data ?? '') === pathIn(url);
}

const urls: OrderSlot = (said) => {
  const found = addresses(said);
  const areExact = found.every(({ word, url }) => !isPrefix(said, word) && isPurgedAsTyped(url));
  return areExact ? found.map(({ url }) => url) : undefined;
};

const prefixes: OrderSlot = (said) => {
  const found = addresses(said);
  // One "under" does for a whole list. English puts it first, and Korean last.
  const isUnder = found.at(said.words.some(({ isKorean }) => isKorean) ? -1 : 0)?.word.role === 'under';
  const areFolders = found.every(
    ({ word, url }) => isUnder || isPrefix(said, word) || (said.has('all') && url.endsWith('/')),
  );
  const bare = found.map(({ url }) => url.replace(/^https?:\/\//i, '').replace(/(?<=\/)\*$/, ''));
  return areFolders && bare.every((prefix) => /^[^/]+\/[^*?#/][^*?#]*$/.test(prefix)) ? bare : undefined;
};

/** A plain word is a tag only in a list that touches the word "tag". */
const tags: OrderSlot = (said) => {
  const names = said.find('name quote unknown').filter(({ typed }) => /^[!-~]+$/.test(typed));
  const at = said.words.findIndex(({ concept }) => concept === 'tag');
  const isBeside = said.words[at + 1] === names[0] || said.words[at - 1] === names.at(-1);
  const areClear = isBeside || names.every(({ concept }) => concept !== 'unknown');
  return areClear ? takeList(said, names)?.map(({ typed }) => typed) : undefined;
};

/** "Purge" needs no object, but "delete" and "refresh" are purges only with the word "cache". */
const purging = (order: Omit<Order, 'needs'>, needs = ''): Order[] => [
  { ...order, needs: `purge ${needs}` },
  { ...order, needs: `delete|lower|refresh|expire cache ${needs}` },
];

const scoped = { recipe: 'cache.purgeScoped', action: 'cache:purgeScoped', allows: `${PURGE_WORDS} all prefix by` };

export const purges: Order[] = [
  ...purging({
    recipe: 'cache.purge',
    action: 'cache:purgeUrls',
    allows: `${PURGE_WORDS} homePage`,
    borrows: 'url|path|homePage host|url',
    slots: { urls },
  }),
  ...purging({ ...scoped, slots: { prefixes } }),
  ...purging({ ...scoped, borrows: 'host', slots: { tags, scope } }, 'tag'),
];
