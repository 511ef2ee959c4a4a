// Tries one declared order on the words of a message. It fits only if every word is taken by a slot or allowed.
import type { RecipeCall } from '#libs/messages';
import type { RecipeSignature } from '../phrasing/phrasing.ts';
import { declared, parseNeeds } from '../phrasing/term.ts';
import type { Order, Word } from '../phrasing/order-words.ts';
import type { Clauses } from './reasons.ts';
import type { Sentence } from './roles.ts';
import { saidOf } from './slots.ts';

const { isAny, hasAny, hasAll } = declared;

export interface Fit {
  order: Order;
  params: RecipeCall['params'];
  /** Its words, with those that it borrowed. */
  words: Word[];
}

/** What an order can borrow from. */
export interface Lenders {
  mentioned: Clauses['mentioned'];
  pointed: Word[];
}

export function fit(order: Order, recipe: RecipeSignature, sentence: Sentence, lenders: Lenders): Fit | undefined {
  const { words: own, force } = sentence;
  if ((force === 'bare' && order.without !== 'bare') || (force === 'asked' && !order.without)) return undefined;
  const borrowed = [
    ...new Set(parseNeeds(order.borrows).flatMap((concepts) => borrow(concepts.join(' '), own, lenders))),
  ];
  const words = [...borrowed, ...own];
  if (!hasAll(words, order.needs)) return undefined;

  const taken = new Set<Word>();
  const said = saidOf(words, taken);
  if (order.when && !order.when(said)) return undefined;
  const filled = Object.entries(order.slots).map(([name, slot]): [string, unknown] => [name, slot(said)]);
  const params = Object.fromEntries(filled.filter(([, value]) => value !== undefined));
  if (order.requires?.some((name) => !(name in params))) return undefined;

  const used = [...taken];
  const counts = Object.values(params).flatMap((value) => (Array.isArray(value) ? value.length : []));
  const isExplained = (word: Word, at: number): boolean => {
    if (taken.has(word)) return !word.isUnclear || !isAny(word, 'url path') || /\/[a-z\d-]*\*?$/.test(word.typed);
    if (word.role === 'former') return used.some((each) => replaces(each, word));
    // "Both" and "세 개" (three of them) may only count the values.
    if (isAny(word, 'both count')) return counts.includes(Number(word.value));
    // "That IP" may only introduce a value of the message, but "that IP and 192.0.2.1" names two.
    if (isAny(word, 'that those'))
      return borrowed.length > 0 || !hasAny(words.slice(Math.max(at - 1, 0), at + 3), 'and');
    if (isAny(word, 'there row rows')) return borrowed.some((each) => isAny(word, 'there') || !isAny(each, 'host'));
    return isAny(word, `and ${order.allows ?? ''}`) || (word.value === undefined && isAny(word, order.needs));
  };
  const isAccountedFor = (word: Lenders['mentioned'][number]): boolean =>
    word.isHarmless ||
    taken.has(word) ||
    isAny(word, order.mayMention) ||
    used.some(
      (each) =>
        each.value === word.value || (each.zone !== undefined && isAny(word, 'host') && each.zone === word.zone),
    );

  const isWhole = words.every(isExplained) && lenders.mentioned.every(isAccountedFor);
  if (!isWhole || !recipe.params.safeParse(params).success) return undefined;
  return { order, params, words };
}

function borrow(concepts: string, own: Word[], { mentioned, pointed }: Lenders): Word[] {
  if (hasAny(own, concepts)) return [];
  // "Bots from China are scraping us, block them" is not about all of China.
  const told = mentioned.filter((word) => isAny(word, concepts) && isAny(word, 'host url ip asn path'));
  const firm = told.filter(({ isHarmless }) => !isHarmless);
  return [firm, told, pointed.filter((word) => isAny(word, concepts))].find((words) => words.length > 0) ?? [];
}

/** "Not B" takes B back only if B is no part of what is meant. Otherwise it is an exception. */
function replaces(meant: Word, former: Word): boolean {
  if (meant.concept !== former.concept || meant.value === former.value) return false;
  const [wide, narrow] = [String(meant.value), String(former.value)];
  if (isAny(meant, 'ip')) return !wide.includes('/');
  return !isAny(meant, 'host url path') || !narrow.includes(wide.replace(/\*$/, ''));
}
