import { standardKorean } from '../vocabulary/chat-spellings.ts';
import { unwrapMarkup } from './slack-markup.ts';

const numbered = (words: string, first: number, step: number): [string, number][] =>
  words.split(' ').map((word, index) => [word, first + index * step]);

const NUMERALS = new Map([
  ...numbered('one two three four five six seven eight nine ten eleven twelve', 1, 1),
  ...numbered('thirteen fourteen fifteen sixteen seventeen eighteen nineteen', 13, 1),
  ...numbered('twenty thirty forty fifty sixty seventy eighty ninety', 20, 10),
  ...numbered('한 두 세 네 다섯 여섯 일곱 여덟 아홉 열', 1, 1),
  ...numbered('스무 서른 마흔', 20, 10),
  ['스물', 20],
]);
const NUMERAL = [...NUMERALS.keys()].sort((a, b) => b.length - a.length).join('|');
const ENGLISH_NUMBER = new RegExp(
  `(?<![\\w./=-])(?=[a-z])(${NUMERAL})(?:(?<=ty)[ -](${NUMERAL}))?(?![\\w-]|\\.\\w)`,
  'gi',
);
/**
 * Matches a Korean numeral. The numerals are also common syllables, so they count only before a unit such as 개 (items)
 * or 시간 (hours).
 */
const KOREAN_NUMBER = new RegExp(
  `(?<=^|[^가-힣]|최근|지난|상위)(?=[가-힣])(${NUMERAL}) ?(${NUMERAL})?(?= ?(?:개|건|곳|군데|시간|주|달))`,
  'g',
);
const SINO_KOREAN_NUMBER =
  /(?<=^|[^가-힣]|최근|지난)([이삼사오육칠팔구]?)십([일이삼사오육칠팔구]?)(?= ?(?:분|일|개|건|시간))/g;

/** An emoji as Slack spells it, such as ":pray:". */
export const EMOJI_NAME = /(?<![\w:]):[a-z_+][\w+-]{0,40}:/;

/**
 * Matches what is removed from a message: Korean chat laughter and tears (ㅋㅋ, ㅠㅠ), mentions, emoticons and emoji.
 * Flags and emoji of refusal carry meaning, so they stay.
 */
const DECORATION =
  /[ㅋㅎㅠㅜㅡ]+|(?<![\w.+-])@[\w.-]+|(?<![\w:]):(?!flag|x:|no_entry|wastebasket)[a-z_+][\w+-]{0,40}:|(?![❌🚫⛔🗑])\p{Extended_Pictographic}|\p{Emoji_Modifier}|\^\^|[:;]-?[)D](?!\w)/gu;

/**
 * Matches bold or italic words. The leading * of "*.example.com" and the leading _ of "_dmarc.example.com" do not start
 * emphasis.
 */
const EMPHASIS = /(?<!\S)([*_])(?![\s.])(?!(?<=_)[\w-]{1,63}\.[^\s_]{1,200}\s)([^*_\n]{1,200})(?<!\s)\1(?![\w.])/g;

/** Tidies a message, so that each character, contraction and number has only one spelling. Case is kept. */
export function plainText(text: string): string {
  return standardKorean(unwrapMarkup(text).normalize('NFC'))
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(
      /ㅇㅇ|ㄱㅅ|ㅎㅇ|ㄱㄱ|ㅃㄹ|ㅈㅅ|ㅂㅌ|ㄷㄷ+|(?<![ㄱ-ㅣ])ㄱ(?![ㄱ-ㅣ])/g,
      (initials) => ({ ㄱㅅ: ' 감사 ', ㅎㅇ: ' 하이 ', ㄱㄱ: ' 고고 ', ㄱ: ' 고고 ', ㅂㅌ: ' 부탁 ' })[initials] ?? ' ',
    )
    .replace(DECORATION, ' ')
    .replace(/(?<=\d)[²³¹⁰-⁹]/g, '^$&')
    .normalize('NFKC')
    .replaceAll('&amp;', '&')
    .replaceAll('。', '.')
    .replace(/(?:--?|=)(?:>|&gt;)|[⇒➔]/g, ' → ')
    .replace(/(?<!\S)(?:now)?-(?=\d+[mhdw]\b)|(?<=\btail )-(?:n ?)?(?=\d)/gi, 'last ')
    .replace(/\bw\/(?=\s)|(?<=[a-z]s )w(?= [a-z])/gi, 'with')
    .replace(/(?<=[a-z]s )@(?= )/gi, 'on')
    .replace(/(?<=[a-z]\.(?:com|net|org|io|kr))(?=\d+[a-z가-힣]*(?![\w./-]))/gi, ' ')
    .replace(/(?<=(?:recs|records|mode|settings|servers|rules|certs|traffic) )4(?= [\w.-]{1,253}\.[a-z])/gi, 'for')
    .replace(SINO_KOREAN_NUMBER, sinoInDigits)
    .replace(/,(?=https?:)/gi, ', ')
    .replace(/[‘’]/g, "'")
    .replace(/[“”`「」]/g, '"')
    .replace(/^[*•] /gm, '')
    .replace(EMPHASIS, '$2')
    .replace(/\b(?:can't|cannot|won't)/gi, 'fails to')
    .replace(/\b(let|what)'s\b/gi, '$1s')
    .replace(/n't\b/gi, ' not')
    .replace(/(?<=[a-z])'(?:s|d|m|ll|re|ve)\b/gi, '')
    .replace(ENGLISH_NUMBER, inDigits)
    .replace(KOREAN_NUMBER, inDigits);
}

/**
 * Whether the text exceeds the limit, either as typed or after Unicode normalization, which can turn one character into
 * eighteen.
 */
export function isLongerThan(limit: number, text: string): boolean {
  return text.length > limit || text.normalize('NFKC').length > limit;
}

function inDigits(_: string, tens: string, units?: string): string {
  return String((NUMERALS.get(tens.toLowerCase()) ?? 0) + (NUMERALS.get(units?.toLowerCase() ?? '') ?? 0));
}

function sinoInDigits(_: string, tens: string, units: string): string {
  const digit = (syllable: string): number => ' 일이삼사오육칠팔구'.indexOf(syllable);
  return String((digit(tens) || 1) * 10 + digit(units));
}
