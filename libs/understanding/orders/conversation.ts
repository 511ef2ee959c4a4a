// What an order takes from its conversation: the things that it points at in the last answer, or the rest of the last
// order, which it completes or corrects.
import { declared } from '../phrasing/term.ts';
import type { LastOrder, PreviousTurn } from '../recipes/follow-ups.ts';
import type { OrderWords, Word } from '../phrasing/order-words.ts';
import { splitPieces } from './pieces.ts';
import type { Sentence } from './roles.ts';
import { saidOf } from './slots.ts';

const { isAny, hasAny } = declared;

/** Words that only lead up to the new value, as in "make it 2h". */
const LEAD_IN = 'set take change raise lower that those and';
const DEGREES = 'span end forever rate mode number ttl';
const NAMES = 'host url path ip asn country name';

export function pointedAt(words: Word[], previous: PreviousTurn, source: OrderWords): Word[] {
  const { form, rows = [] } = previous;
  if (!form) return namedBefore(words, previous).map((word) => ({ ...word, role: undefined, isLent: true }));
  const places = words.flatMap(({ concept, value }) => {
    if (concept === 'row') return [Number(value) - 1];
    return concept === 'rows' ? Array.from({ length: Math.min(Number(value), rows.length + 1) }, (_, at) => at) : [];
  });
  const picked = places.map((at) => rows[at]).filter((row) => row !== undefined);
  if (picked.length < places.length) return [];
  const answer = {
    form,
    rows,
    picked: places.length > 0 ? picked : undefined,
    isPlural: hasAny(words, 'those both all'),
  };
  return source.pointedAt(answer, saidOf(words)).map((word) => ({ ...word, isLent: true }));
}

/**
 * With no form to go by, "there" is the place of the last order, and "it" is the one address or URL that the last
 * question named, on the site that it named.
 */
function namedBefore(words: Word[], { order, isOrder, text = '' }: PreviousTurn): Word[] {
  if (order)
    return hasAny(words, 'there') ? order.words.filter((word) => isAny(word, 'host') && !isTarget(word.role)) : [];
  if (isOrder === true || hasAny(words, `${NAMES} those row rows unknown stray`) || !words.some(({ isVerb }) => isVerb))
    return [];
  const named = splitPieces(text).filter((piece) => isAny(piece, 'ip asn url host') && !piece.isUnclear);
  const [things, hosts] = [
    named.filter((piece) => !isAny(piece, 'host')),
    named.filter((piece) => isAny(piece, 'host')),
  ];
  const isOfVisitor = hasAny(things, 'ip asn') === hasAny(words, 'mode');
  return things.length === 1 && hosts.length <= 1 && isOfVisitor && hasAny(words, 'mode purge cache') ? named : [];
}

/** Puts the values of a fragment, such as "example.org too" or "2시간으로" (make it 2 hours), into the last order. */
export function edited(
  { words: last, isRefused }: LastOrder,
  { words, refers, force }: Sentence,
  alike: string[],
): Word[] | undefined {
  const isRepeated = (word: Word): boolean =>
    word.value === undefined && !isAny(word, 'unknown zones') && last.some(({ concept }) => concept === word.concept);
  const given = words
    .filter((word) => !isAny(word, LEAD_IN) && word.role !== 'former' && !isRepeated(word))
    .map((word) => completed(word, last));
  const groupOf = ({ concept }: Word): string => alike.find((group) => isAny({ concept }, group)) ?? concept;
  const isMarked =
    refers !== undefined || force !== 'bare' || words.some(({ role }) => role === 'former' || role === 'target');
  let result = last
    .map((word): Word => ({ ...word, isLent: false }))
    .filter((word) => !isAny(word, 'that those both there row rows'));

  for (const [group, values] of Map.groupBy(given, groupOf)) {
    const rivals = result.filter((word) => isAny(word, group));
    const roles = new Set(rivals.map(({ role }) => role));
    const old = roles.size > 1 ? rivals.filter(({ role }) => isTarget(role) && isTarget(values[0]?.role)) : rivals;
    // After a change, a name on its own may as well be a question about that name.
    if (rivals.length > 0 && (old.length === 0 || (!isMarked && hasAny(values, NAMES)))) return undefined;
    const [first] = old;
    const placed = values.map((word) => ({ ...word, role: first ? first.role : word.role }));
    result = first
      ? result.flatMap((word) => (word === first ? placed : old.includes(word) ? [] : word))
      : [...result, ...placed];
  }
  // "Do it now" takes up an order that was refused for its timing.
  const isNews = given.length > 0 || (isRefused && force !== 'bare');
  // "Traffic from 192.0.2.8 too, please" asks to see it.
  return isNews && !hasAny(given, 'unknown stray both') && !hasAny(words, 'traffic') ? result : undefined;
}

/**
 * Whether an edit takes the last order back. It does if it says so, or if it only changes how strict or how long that
 * order is. "Now 192.0.2.8" may well mean both addresses.
 */
export function isCorrection({ words, refers }: Sentence): boolean {
  // "Sorry, add 192.0.2.8" forgot something, and takes nothing back.
  if (isAny(words[0], 'and create')) return false;
  if (refers) return refers === 'correction';
  if (words.some(({ role }) => role === 'former')) return true;
  return words.every((word) => !isAny(word, 'and') && isAny(word, `${LEAD_IN} ${DEGREES}`));
}

const isTarget = (role: Word['role']): boolean => role === 'to' || role === 'target';

/** Completes a value that is given in part, such as ".40", ".org", "main.js" or "/js/app.js", from the last order's. */
function completed(word: Word, last: Word[]): Word {
  const from = (concepts: string, part: RegExp, text = word.typed): Word => {
    const [only, ...others] = last.filter((each) => isAny(each, concepts));
    if (!only || others.length > 0 || !part.test(only.typed)) return word;
    const replaced = (old: string): string => old.replace(part, () => text);
    const zone = only.zone && isAny(only, 'host') ? { zone: replaced(only.zone) } : {};
    return {
      ...only,
      ...zone,
      typed: replaced(only.typed),
      value: replaced(String(only.value)),
      role: word.role,
      isUnclear: false,
    };
  };
  if (isAny(word, 'path') && !word.isUnclear) return hasAny(last, 'path') ? word : from('url', /(?<=[^/:])\/(?!\/).*/);
  if (isAny(word, 'number') && !hasAny(last, 'number'))
    return { ...(last.find((each) => isAny(each, 'rate')) ?? word), value: word.value };
  if (!isAny(word, 'name unknown')) return word;
  if (/^\.\d{1,3}$/.test(word.typed)) return from('ip', /\.\d+$/);
  if (/^\.?(?:com|net|org)$/.test(word.typed))
    return from('host', /(?<=\.)(?:com|net|org)$/, word.typed.replace('.', ''));
  return /^[\w.-]+\.[a-z]\w{1,4}$/.test(word.typed) ? from('url', /(?<=\/)[\w.-]+\.\w+$/) : word;
}
