// Orders to add a redirect.
import type { Order, OrderSlot, Said, Word } from '#libs/understanding';
import { fullAddress, PLACE_NOUNS } from './places.ts';

const PERMANENT = [301, 308];
const TEMPORARY = [302, 307];

/** The two ends of a redirect. The second is the one with a "to", and may be just "the apex", "the home page" or "www". */
function ends(said: Said): Word[] {
  const isTarget = ({ role }: Word): boolean =>
    role === 'to' || role === 'target' || (role === 'at' && said.has('point'));
  const isShort = (word: Word): boolean =>
    (['apex', 'homePage'].includes(word.concept) || word.typed === 'www') && isTarget(word);
  const places = said.words.filter((word) => said.find('source url path host').includes(word) || isShort(word));
  const [to, ...rivals] = places.filter(isTarget).toReversed();
  const others = places.filter((word) => word !== to && !isShort(word));
  const from = others.find(({ concept }) => concept !== 'host') ?? others[0];
  // In "send visitors to /old to /new", the start has a "to" as well.
  const isClear = rivals.every((rival) => rival === from && said.has('arrives traffic'));
  return from && to && isClear ? [from, to] : [];
}

const withAllBelow = (address: string | undefined): string | undefined => address?.replace(/\/?\*?$/, '/*');

const from: OrderSlot = (said) => {
  const [start, end] = ends(said);
  if (!start || start.concept === 'host' || start.concept === 'source') return said.take(start);
  const address = fullAddress(
    said,
    start,
    said.find('host').filter((host) => host !== end),
  );
  return start.role === 'under' ? withAllBelow(address) : address;
};

const to: OrderSlot = (said) => {
  const [start, end] = ends(said);
  if (!start || !end) return undefined;
  const typed = said.takeTyped(end);
  const zone = start.zone ?? said.find('host')[0]?.zone;
  if (end.concept === 'homePage') return start.concept === 'host' ? undefined : '/';
  const address = end.concept === 'apex' ? zone : typed === 'www' ? zone && `www.${zone}` : typed;
  if (!said.has('keepsPath')) return address;
  return start.concept === 'host' || start.role === 'under' || start.typed.endsWith('*')
    ? withAllBelow(address)
    : undefined;
};

/** "For a while" is a time limit and no status, so it is left over. So are words that contradict each other. */
const status: OrderSlot = (said) => {
  const codes = said.find('number status').filter(({ value }) => [...PERMANENT, ...TEMPORARY].includes(Number(value)));
  const kinds = said.find('forever awhile').filter(({ typed }) => !/^for a|잠/i.test(typed));
  const isPermanent = ({ concept, value }: Word): boolean => concept === 'forever' || PERMANENT.includes(Number(value));
  const [first, ...others] = [...codes, ...kinds];
  if (
    !first ||
    others.some((word) => isPermanent(word) !== isPermanent(first) || (word.value ?? first.value) !== first.value)
  )
    return undefined;
  [first, ...others].forEach(said.take);
  return first.value ?? (isPermanent(first) ? PERMANENT : TEMPORARY)[0];
};

export const redirect: Order = {
  recipe: 'redirect.create',
  action: 'rules:updateRedirects',
  needs: 'redirect|number|status|point|attach|change',
  allows: `create set attach new all rule traffic arrives apex modal keepsQuery keepsPath page pathNoun ${PLACE_NOUNS}`,
  // "Point" is said of a record too, so it needs a path to be a redirect.
  when: (said) =>
    (said.has('redirect number status') && !said.has('change')) ||
    (said.has('url path') && (said.has('point arrives') || said.find('change')[0]?.typed === '돌려')),
  borrows: 'source host|url',
  slots: { from, to, status },
  without: 'bare',
};
