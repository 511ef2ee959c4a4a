// Reads a request for a change as a recipe and its parameters. Take "pls block 192.0.2.7 on example.com for 2h, it's
// hammering login":
//
// 1. pieces.ts cuts the text up, and keeps each literal as typed. lexicon.ts looks the rest up in grammar.ts and in the
//    source's words, and quantities.ts joins "2" and "h" into a span. end-time.ts joins "until 9am".
// 2. reasons.ts sets "it's hammering login" aside, since it is a statement with nothing in it that could limit the order.
// 3. roles.ts drops "pls" and turns the prepositions into roles: [block] [192.0.2.7] [on: example.com] [for: 2h].
// 4. fit.ts tries each order that the source declares (../phrasing/order-words.ts). Its slots (slots.ts) take the values. If a word
//    is left over, the order does not fit.
// 5. conversation.ts supplies what "that IP" points at, or reads a fragment as an edit of the last order. lists.ts
//    has the forms read a target such as "zones without HSTS".
//
// An order that would fit but for its timing is refused, and so is one that the source declares impossible
// (refusals.ts).
import type { Phrase } from '#libs/base';
import type { RecipeCall } from '#libs/messages';
import type { FormParser } from '../forms/index.ts';
import type { RecipeSignature } from '../phrasing/phrasing.ts';
import { declared } from '../phrasing/term.ts';
import type { LastOrder, PreviousTurn } from '../recipes/follow-ups.ts';
import { edited, isCorrection, pointedAt } from './conversation.ts';
import type { OrderWords, Word } from '../phrasing/order-words.ts';
import { withEndTime } from './end-time.ts';
import { fit, type Fit, type Lenders } from './fit.ts';
import { createOrderLexicon, lookUp, type OrderLexicon } from './lexicon.ts';
import { withListRead } from './lists.ts';
import { splitPieces } from './pieces.ts';
import { withQuantities } from './quantities.ts';
import { withoutReasons } from './reasons.ts';
import { readSentence, type Sentence } from './roles.ts';
import { impossibleChange, timingRefusal } from './refusals.ts';

const { hasAny } = declared;

/** Enough for a purge of 200 URLs. The slots take time with the square of the words. */
const MAX_WORDS = 500;

export type OrderReading = {
  /** Whether the words are so terse that a question comes first, if they make one. */
  mayAsk: boolean;
  order?: LastOrder;
  /** Whether it takes the place of the last order. */
  corrects?: boolean;
} & ({ recipe: RecipeCall; action: string; refusal?: undefined } | { refusal: Phrase });

export type OrderReader = (message: string, previous?: PreviousTurn) => OrderReading | undefined;

/** A lexicon is slow to build, so it is built on first use, and once. */
const lexicons = new WeakMap<OrderWords, OrderLexicon>();

export function createOrderReader(source: OrderWords, recipes: RecipeSignature[], parseForm: FormParser): OrderReader {
  function firstFit(sentence: Sentence, lenders: Lenders, only?: string): Fit | undefined {
    for (const order of source.orders) {
      const recipe = recipes.find(({ name }) => name === order.recipe && name === (only ?? name));
      const found = recipe && fit(order, recipe, sentence, lenders);
      if (found) return found;
    }
    return undefined;
  }

  function asEdit(sentence: Sentence, lenders: Lenders, { order, isSettled }: PreviousTurn): Fit | undefined {
    // A change that has been made cannot be corrected by making another.
    if (!order || (isSettled && sentence.refers !== 'also')) return undefined;
    const words = edited(order, sentence, source.alike);
    return words && firstFit({ ...sentence, words, force: 'firm' }, lenders, order.name);
  }

  function onList([clause = [], ...others]: Word[][], lenders: Lenders): Fit | undefined {
    const sentences = withListRead(clause, source, parseForm).flatMap(
      (words) => readSentence([words, ...others]) ?? [],
    );
    return sentences.map((sentence) => firstFit(sentence, { ...lenders, pointed: [] })).find(Boolean);
  }

  return (message, previous = { params: {} }) => {
    const lexicon = lexicons.get(source) ?? createOrderLexicon(source);
    lexicons.set(source, lexicon);
    const words = lookUp(splitPieces(message), lexicon);
    if (words.length > MAX_WORDS) return undefined;
    const { own, told, mentioned } = withoutReasons(withEndTime(withQuantities(words)));
    const sentence = readSentence(own);
    if (!sentence) return undefined;

    const lenders = { mentioned, pointed: pointedAt(sentence.words, previous, source) };
    const edit = asEdit(sentence, lenders, previous);
    const whole = firstFit(sentence, lenders) ?? onList(own, lenders);
    // "Challenge instead" and "block 192.0.2.8 too" are orders in themselves, but they lean on the last for the rest.
    const leans = sentence.refers !== undefined || hasAny(sentence.words, 'that those');
    const found = leans ? (edit ?? whole) : (whole ?? edit);
    if (found) {
      const { action } = found.order;
      const recipe = { name: found.order.recipe, params: found.params };
      const corrects = found === edit && isCorrection(sentence);
      return { mayAsk: mayAsk(sentence, previous), recipe, action, order: remembered(found), corrects };
    }
    const isTerse = previous.form !== undefined || sentence.force !== 'firm';
    const timing = timingRefusal(sentence, (untimed) => firstFit(untimed, lenders));
    if (timing)
      return { mayAsk: isTerse, refusal: timing.refusal, order: { ...remembered(timing.untimed), isRefused: true } };
    const refusal = impossibleChange(
      sentence,
      [...lenders.pointed, ...told.filter(({ isVerb, value }) => !isVerb && value === undefined)],
      source.impossible,
    );
    return refusal && { mayAsk: isTerse, refusal };
  };
}

/** After an answer, "http3 off" and "차단" (blocks) narrow it. "중국 차단 24시간" may ask for a day of China's blocks. */
function mayAsk({ words, force }: Sentence, { form }: PreviousTurn): boolean {
  if (force !== 'likely')
    return form !== undefined && (force === 'bare' || (force === 'asked' && hasAny(words, 'number')));
  if (hasAny(words, 'that those row rows')) return false;
  const last = words.at(-1);
  return (
    (form !== undefined && !hasAny(words, 'span')) ||
    (last?.concept === 'span' && last.isKorean === true && !last.role && !hasAny(words, 'ip'))
  );
}

const remembered = ({ order, words }: Fit): LastOrder => ({ name: order.recipe, words });
