// Plain answers to orders that cannot be carried out, so that nobody waits for a model to say so.
import type { Phrase } from '#libs/base';
import { declared } from '../phrasing/term.ts';
import type { Impossible, Word } from '../phrasing/order-words.ts';
import type { Fit } from './fit.ts';
import type { Sentence } from './roles.ts';
import { saidOf } from './slots.ts';

const { isAny, hasAny, hasAll } = declared;

const LATER: Phrase = {
  en: 'opsgate cannot make a change at a later time or on a schedule, so nothing was planned. Ask when it is due, without the time: a change is made as soon as it is approved.',
  ko: 'opsgate는 변경을 예약하거나 반복할 수 없어 아무것도 계획하지 않았습니다. 필요한 때에 시각을 빼고 다시 요청해 주세요. 변경은 승인되는 즉시 적용됩니다.',
};
const NO_LIMIT: Phrase = {
  en: 'That change cannot have a time limit, so nothing was planned. Ask for it without one, and say "undo" in the same conversation when it should end.',
  ko: '이 변경에는 기한을 둘 수 없어 아무것도 계획하지 않았습니다. 기한 없이 요청한 뒤, 끝낼 때 같은 대화에서 "되돌려줘"라고 해 주세요.',
};
const OTHER_LIMIT: Phrase = {
  en: 'A time limit must be a length of time, from 1 minute to 7 days, or a time of today or tomorrow, so nothing was planned. How long should it last? Answer with "for 6 hours" or "until 9am", say, or with "permanently".',
  ko: '기한은 1분에서 7일 사이의 길이나 오늘 또는 내일의 시각으로 정해야 해서 아무것도 계획하지 않았습니다. 얼마 동안 적용할까요? "6시간 동안", "오전 9시까지", "영구"처럼 답해 주세요.',
};

/** Refuses an order that fits once its timing is left out. The next message can then give it another. */
export function timingRefusal(
  sentence: Sentence,
  fitOf: (untimed: Sentence) => Fit | undefined,
): { refusal: Phrase; untimed: Fit } | undefined {
  const { words, force } = sentence;
  if (force === 'bare') return undefined;
  const without = (isTiming: (word: Word, at: number) => boolean): Fit | undefined =>
    words.some(isTiming) ? fitOf({ ...sentence, words: words.filter((word, at) => !isTiming(word, at)) }) : undefined;

  // What follows "until" is the end, whatever its words.
  const until = words.findIndex((word) => isAny(word, 'until') && !word.isKorean);
  const dated = without(
    (word, at) => isAny(word, 'later until') || (until >= 0 && at > until && !isAny(word, 'host url ip')),
  );
  const isEnd = words.some((word) => isAny(word, 'until') || (isAny(word, 'later') && word.role === 'for'));
  if (dated && !isEnd) return { refusal: LATER, untimed: dated };
  const untimed =
    dated ??
    without((word) => isAny(word, 'awhile') || (isAny(word, 'span') && word.role === 'for')) ??
    without((word) => isAny(word, 'span end'));
  if (!untimed || (untimed.order.isTimed && !dated && hasAny(words, 'rate'))) return undefined;
  return { refusal: untimed.order.isTimed && untimed.params.on !== false ? OTHER_LIMIT : NO_LIMIT, untimed };
}

/**
 * Finds the rule that refuses an order. `around` are the words of its reasons and of the last answer, which count only
 * if the order names no thing of its own, as in "the token leaked, roll it".
 */
export function impossibleChange({ words, force }: Sentence, around: Word[], rules: Impossible[]): Phrase | undefined {
  const verbs = words.filter(({ isVerb }) => isVerb);
  const [verb] = verbs;
  // A word that the rules do not know may make a question of the message, unless it is plainly an order. Amid Korean,
  // though, a Latin word is a name.
  const isDoubtful = words.some(
    (word) => isAny(word, 'unknown stray modal') && (word.isKorean === true || !verb?.isKorean),
  );
  const isPlain = verb?.isKorean
    ? force === 'firm' || !isDoubtful
    : force === 'firm' && (!isDoubtful || verb === words[0]);
  if (verb ? !isPlain : isDoubtful) return undefined;
  // 띄워 (put up) shows the asker a list as well as it shows visitors a page.
  if (verb?.typed === '띄워' && !words.some(({ typed }) => typed.endsWith('페이지'))) return undefined;
  // A second verb may ask for something that can be done.
  if (hasAny(words, 'elsewhere') || (hasAny(words, 'and') && verbs.length > 1)) return undefined;

  const ruleFor = (all: Word[]): Impossible | undefined =>
    rules.find(
      ({ needs, unless, when }) => hasAll(all, needs) && !hasAny(all, unless) && (when?.(saidOf(all)) ?? true),
    );
  const known = around.filter((word) => !isAny(word, 'unknown'));
  return (ruleFor(words) ?? (hasAny(words, 'unknown stray host url') ? undefined : ruleFor([...words, ...known])))
    ?.refusal;
}
