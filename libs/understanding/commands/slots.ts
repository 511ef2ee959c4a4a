// The kinds of value that commands take.
import type { Words } from '#libs/forms';
import { AMOUNT, parseAmount } from './amount.ts';
import type { Slot } from './declaration.ts';
import { patternOf } from './notation.ts';

/** `value` is undefined when the text looks like an amount and is none, such as "1,5m" or "$5000". */
export interface Amount {
  value: number | undefined;
  isPercent: boolean;
}

const PERCENT = / ?(?:%|percent)$/i;

const asTyped = (shape: RegExp): Slot<string> => ({ shape, read: (typed) => typed });

export const slots = {
  /** One word that names something. A Korean word counts only after a space, or it would be an ending. */
  id: asTyped(/(?<=[ :])[^ :]+?|\w+/),
  /** Any text, as much of it as the phrase allows. */
  text: asTyped(/.*[^ ,.!?~]/),
  /** Any text, as little of it as the phrase allows, so it leaves out the polite words after it. */
  description: asTyped(/.+?/),
  /** A few words. */
  words: asTyped(/.{1,30}?/),

  /** "200k", "half a million", "20만 5천", "10%". */
  amount: {
    shape: new RegExp(`[$-]?${AMOUNT.source}(?: ?(?:%|percent))?`),
    // In "20만만", the second 만 means "only".
    read: (typed): Amount => ({
      value: parseAmount(typed.replace(PERCENT, '').replace(/(?<=만)만$/, '')),
      isPercent: PERCENT.test(typed),
    }),
  } satisfies Slot<Amount>,

  /** "#12 #15", "#12, #15 and #16", "#12와 #15". */
  numbers: {
    shape: /#\d+(?:(?:,? ?|,? and |[와과] )#\d+)*/,
    read: (typed): number[] => typed.match(/\d+/g)?.map(Number) ?? [],
  } satisfies Slot<number[]>,

  /** Words that count by being there, such as "as not planned". */
  flag: (words: Words): Slot<true> => ({ shape: new RegExp(patternOf(words)), read: () => true }),
};
