// Finds the literals of a message, such as names, URLs and quoted values, exactly as they were typed. A change must use
// each literal as typed, and not in its tidied form.
import { EMOJI_NAME, plainText } from './plain-text.ts';
import { typedText, unwrapMarkup } from './slack-markup.ts';
import { HOST } from './tokens.ts';

/** A stretch of a message, exactly as it was typed. Only `prose` may be tidied. */
export interface Span {
  kind: 'prose' | 'bare' | 'quoted';
  typed: string;
  /**
   * Adjacent text that may or may not be part of the span, such as the "!" of "/wiki/Yahoo!". Empty if there is none.
   */
  doubt: string;
}

const HANGUL = '\\p{Script=Hangul}';
const SIGN = '[.,!?;:~…)。，？！]';
const ARROW = '(?:(?:--?|=)(?:>|&gt;)|[→⇒➔])';
const QUOTATION = `["“”][^"“”\\n]+["“”]|['‘’][^'‘’\\n]+['‘’]|\`[^\`\\n]+\`|「[^「」\\n]+」`;
/** A host name or an IPv4 address. The shape of such a name shows where it ends, whatever text comes after it. */
const NAME = `${HOST}|\\d{1,3}(?:\\.\\d{1,3}){3}`;
const END = `(?=${SIGN}{0,8}(?:\\s|$)|${HANGUL}|${ARROW})`;
const SPAN = new RegExp(
  [
    `(?<link><[a-z]{1,16}://[^<>]*>)${END}`,
    `(?<quotation>${QUOTATION})${END}`,
    `(?<name>${NAME})${END}`,
    `(?<prose>\\s+|${HANGUL}+|(?:${ARROW}|:)(?=\\s|${QUOTATION}|${NAME})|\\((?=[a-z]{1,24}[ )]|${HANGUL}))`,
    '\\S+',
  ].join('|'),
  'giu',
);
/**
 * Captures the Hangul and punctuation at the end of a word. It looks back from the end, to read each character once.
 */
const TAIL = new RegExp(`$(?<=(${HANGUL}*${SIGN}*))`, 'u');
const WORD = /^(?:[a-z]*|[a-z]\d|[-–—=&]|(?:i|we|it|that|let)['’][a-z]{1,2}|[a-z]+n['’]t)$/i;
const PARTICLE = /^(?:[을를은는와과의만]|으?로|이?랑|하고|이고),?$/;
const NEXT_URL = /\s+(?:and )?(?:<?https?:|[\w.-]{1,253}\/)/iy;
/**
 * Matches text that is ambiguous without quotation marks. `&amp;` may be an escaped character, and `,http:` may be
 * where two URLs are joined.
 */
const TWOFOLD = /&(?:amp|lt|gt);|[,;]https?:/i;

/** Splits a message into its prose and its names, values and URLs. Mentions and emoji at either end are left out. */
export function splitLiterals(message: string): Span[] {
  const text = withoutDecoration(message);
  const isKorean = (text.match(new RegExp(`${HANGUL}+`, 'gu')) ?? []).length > 1;

  return [...text.matchAll(SPAN)].flatMap(({ 0: whole, groups = {}, index }): Span[] => {
    if (groups.prose) return [prose(whole)];
    if (groups.link) return [{ kind: 'quoted', typed: typedText(whole), doubt: '' }];
    if (groups.quotation) return [{ kind: 'quoted', typed: whole.slice(1, -1), doubt: rewritten(whole) ? whole : '' }];

    const end = index + whole.length;
    const tail = groups.name ? '' : (TAIL.exec(whole)?.[1] ?? '');
    const typed = whole.slice(0, whole.length - tail.length);
    const after = groups.name ? (/^\S*/.exec(text.slice(end, end + 8))?.[0] ?? '') : tail;
    NEXT_URL.lastIndex = end;
    const isSentence =
      (isKorean && PARTICLE.test(after) && /[a-z\d]$/i.test(typed)) || (after === ',' && NEXT_URL.test(text));
    const before = text.charAt(index - 1).trim();
    const doubt = rewritten(typed) || TWOFOLD.test(typed) ? typed : before + (isSentence ? '' : after);
    return [{ kind: WORD.test(typed) ? 'prose' : 'bare', typed, doubt }, prose(tail)];
  });
}

function prose(typed: string): Span {
  return { kind: 'prose', typed, doubt: '' };
}

/** Whether the text may stand for something else: Slack's form of a link or an emoji, or an escaped quotation mark. */
function rewritten(typed: string): boolean {
  return unwrapMarkup(typed) !== typed || EMOJI_NAME.test(typed) || /\\["']$/.test(typed);
}

function withoutDecoration(message: string): string {
  const words = message.split(/(?<=\s)(?=\S)/);
  const says = (word: string): boolean => plainText(word).trim() !== '';
  return words.slice(words.findIndex(says), words.findLastIndex(says) + 1).join('');
}
