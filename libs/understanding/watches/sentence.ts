// A message from which phrases are lifted, one after another. What is left at the end is the question.
import { unwrapMarkup } from '../terms/slack-markup.ts';

export type Groups = Partial<Record<string, string>>;

export interface Sentence {
  /** What is left, with each literal as one `LITERAL` character. */
  text: string;
  literals: string[];
}

/** Stands for a name, a path or a quotation, so that no word inside one is lifted. */
export const LITERAL = '[\\uE000-\\uE3FF]';
const FIRST_LITERAL = 0xe000;
const LITERALS =
  /"[^"]*"|“[^”]*”|`[^`]*`|[\uE000-\uE3FF]|https?:\/\/[!-~]+|(?<![\w#.-])(?:(?:\d+\.){3}\d+(?:\/\d+)?|[\w*-]+(?:\.[\w-]+)*\.[a-z]{2,}(?:\/[\w./-]*)?|(?!mon(?:day)?-|heads-|on-call)[a-z][a-z\d]*(?:[_-][a-z\d]+)+)(?![\w-])|(?<![\w%가-힣] ?(?=\/(?:s|sec|m|min|minute|h|hr|hour|day)\b)|[\w%가-힣])\/[\w.*-][\w./*-]*/gi;
const ZONE_NAME = /^[A-Z][a-z]+_[A-Z]/;
const DECORATION = /[ㅋㅎㅠㅜ]+|(?<![\w:]):[a-z_+][\w+-]{0,40}:|\p{Extended_Pictographic}|\uFE0F|\^\^/gu;

const NUMBERS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const KOREAN_NUMBERS = '영 한 두 세 네 다섯 여섯 일곱 여덟 아홉 열 열한 열두'.split(' ');
/** A Hangul syllable's last consonant is its code modulo 28, and ㄹ is the eighth. */
const FINAL_RIEUL = 8;

/** Builds a pattern that ignores case. A line break and the indent after it do not count. */
export function pattern(parts: TemplateStringsArray, ...values: string[]): RegExp {
  return new RegExp(source(parts, ...values), 'i');
}

export function source(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values).replaceAll(/\n */g, '');
}

export function sentenceOf(message: string): Sentence {
  const literals: string[] = [];
  const text = unwrapMarkup(message)
    .normalize('NFC')
    .replaceAll('’', "'")
    .replaceAll(/(?<=\d ?)([ap])\.m\b\.?/gi, '$1m')
    .replace(LITERALS, (found) =>
      ZONE_NAME.test(found) ? found : String.fromCodePoint(FIRST_LITERAL + literals.push(found) - 1),
    )
    .replace(DECORATION, ' ')
    .replaceAll(/\s+/g, ' ')
    .replace(
      new RegExp(
        `\\b(?:${NUMBERS.join('|')})(?= (?:min|hour|day|week|percent|sec|[ap]m|o'))|\\bzero\\b(?! trust)`,
        'gi',
      ),
      (word) => String(NUMBERS.indexOf(word.toLowerCase())),
    )
    .replace(
      new RegExp(`(?<![가-힣])(${KOREAN_NUMBERS.join('|')}) ?(?=시(?![작도])|주 ?(?:동안|간))`, 'g'),
      (_, word: string) => String(KOREAN_NUMBERS.indexOf(word)),
    )
    .replaceAll(/(?<![\d가-힣])([이삼사오육칠팔구])(?=분[에당 ]|[백천만] ?(?:[건개회명번]|넘|이상))/g, (digit) =>
      String('영일이삼사오육칠팔구'.indexOf(digit)),
    )
    .replaceAll(/(?<=[되하]는|바뀌는) ?(?:순간|즉시)/g, '면')
    .replaceAll('는면', '면')
    .replaceAll(/(?<![\d가-힣])(?=(?:[십백천]?만|[백천]) ?(?:[건개회명번]|넘|이상))/g, '1')
    .replaceAll(/([가-힣]) ?(?:때(?:마다|만|에?는|에)?|경우에?만?)(?![가-힣])/g, asCondition)
    .replaceAll(
      /(?<=초과|변경|추가|삭제|발생|생성|감지|탐지|도달|급증|실패|미만|이상|이하) ?시에?(?![가-힣])/g,
      '되면',
    );
  return { text: text.trim(), literals };
}

/** "바뀔 때" (when it changes) becomes "바뀌면" (if it changes), so that a condition has one spelling. */
function asCondition(whole: string, syllable: string): string {
  const code = syllable.codePointAt(0) ?? 0;
  return (code - 0xac00) % 28 === FINAL_RIEUL ? `${String.fromCodePoint(code - FINAL_RIEUL)}면` : whole;
}

/** Takes the first match out of the sentence, and returns its named groups. */
export function lift(sentence: Sentence, phrase: RegExp): Groups | undefined {
  const found = phrase.exec(sentence.text);
  if (!found) return undefined;
  const [before, after] = [sentence.text.slice(0, found.index), sentence.text.slice(found.index + found[0].length)];
  sentence.text = `${before.trimEnd()} ${after.trimStart()}`.trim();
  return { ...found.groups };
}

/** Lifts every match. Returns whether there was any. */
export function liftAll(sentence: Sentence, phrase: RegExp): boolean {
  const before = sentence.text;
  for (let last = ''; last !== sentence.text && ((last = sentence.text), lift(sentence, phrase)););
  return sentence.text !== before;
}

const POLITE = pattern`
  ^(?:please|pls|plz|kindly|hi|hey(?: bot)?|yo|(?:good )?morning(?=[!,])|ok(?:ay)?|great|nice|cool|perfect|lovely|love it|thanks|actually|hmm?|oo?h|you can|and|also|so|just|then|
    (?:can|could|would|will) (?:you|u)|do(?= let))\b[,.!]*|
  \b(?:please|pls|plz|thanks|thank you|thx|cheers|without delay|for me|from now on|going forward)\b|
  (?<![가-힣])(?:혹시|안녕하세요|봇님|바쁘신데|죄송(?:하지만|한데)|가능하다면|(?:금일|오늘)부터|(?:다음|담)부터|미리|좀|앞으로는?|이제부터|그럼|그리고|좋네요?|좋아요?|오케이|감사합니다|고마워요?|아|자동으로|꼭)(?![가-힣])`;
const LOOSE_ENDS = /^(?:[ ,.:;!?~—–-]|(?:and|but|then)\b)+|(?:[ ,.:;!?~—–-]|\b(?:and|but|then))+$/i;

/** Lifts polite words, and the punctuation and conjunctions that lifted phrases leave at the ends. */
export function tidy(sentence: Sentence): Sentence {
  while (liftAll(sentence, POLITE) || liftAll(sentence, LOOSE_ENDS));
  return sentence;
}

/** What is left, as it was typed. */
export function wordsOf({ text, literals }: Sentence): string {
  const literalAt = (mark: string): string => literals[(mark.codePointAt(0) ?? 0) - FIRST_LITERAL] ?? '';
  return tidy({ text, literals }).text.replaceAll(new RegExp(LITERAL, 'g'), literalAt);
}

/** The ending of a Korean request, as in 알려줘, 올려주세요 and 알림 부탁드려요. */
export const PLEASE = source`
  (?: ?(?:줘요?|줘라|줄래요?|주라|주고|주삼|주셈|주세[요여]|주실래요|주시겠어요|주십시오|(?:줄|주실) ?수 ?있[가-힣]{1,3}|주(?:시)?면 [가-힣]{2,6}|
    부탁[가-힣]{0,4}|요청 ?(?:드립니다|드려요|합니다)|필요(?:해요?|합니다)?|바랍니다|바람|요망|주고요|놔(?: ?줘)?|둬|요))?(?![가-힣])`;
