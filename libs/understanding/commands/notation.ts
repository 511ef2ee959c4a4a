// Compiles a list of phrases, in the notation of `CommandWords.says`, to the source of a regular expression.
import type { Words } from '#libs/forms';
import type { Slot } from './declaration.ts';

const PIECE = /\{(?<slot>\w+)\}|(?<sign>\)\*|[(|),])|(?<word>[가-힣]|[^\s(|),{가-힣]+)/g;
const SIGNS: Record<string, string> = { '(': '(?:', '|': '|', ',': '|', ')': ')', ')*': '){0,24}' };

/** What may come before a word: a particle, 좀 ("please"), spaces and punctuation. All are optional. */
const BEFORE_WORD = '(?: ?[을를])?[ ,.:!좀-]{0,5}';
/** A hyphen or a full stop before a value is part of it, as in "-50k" and ".5m". */
const BEFORE_SLOT = '(?:[을를](?![가-힣]))?(?:[ ,:]|좀 ){0,3}';
/** A value is never part of a longer word: "remove recipes" does not name the recipe "s". */
const WORD_EDGE = String.raw`(?!(?<=[\w-])[\w-])`;

/** Each slot becomes a named group. Throws if a phrase has a slot that is not in `slots`. */
export function patternOf({ en, ko }: Words, slots: Record<string, Slot<unknown>> = {}): string {
  const phrases = `(${en},${ko})`;
  const pieces = [...phrases.matchAll(PIECE)].map(({ groups: { slot, sign, word = '' } = {}, index }) => {
    if (sign) return SIGNS[sign];
    if (slot) {
      const shape = slots[slot]?.shape;
      if (!shape) throw new Error(`A phrase has the slot {${slot}}, which is not declared.`);
      return `${BEFORE_SLOT}${WORD_EDGE}(?<${slot}>${shape.source})${WORD_EDGE}`;
    }
    // Korean spacing is free, so a space may stand between the syllables of a word.
    const isInsideWord = /[가-힣]/.test(phrases.charAt(index - 1));
    return (
      (isInsideWord ? ' ?' : BEFORE_WORD) +
      word
        .split("'")
        .map((part) => RegExp.escape(part))
        .join("['’]?")
    );
  });
  return pieces.join('');
}
