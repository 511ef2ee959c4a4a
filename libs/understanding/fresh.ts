// Finds the words that ask for a live read, such as "fresh" or "새로 조회". They can go with any question, so they are
// lifted out before it is read.
import { isDeepStrictEqual } from 'node:util';
import type { Form, RecipeCall } from '#libs/messages';

interface FreshWords {
  /** The message without them. It is empty when they are the whole follow-up. */
  rest: string;
  /**
   * False when they may be part of the question, as in "zones that went live" and "캐시 말고 리다이렉트 규칙" (not cache
   * but redirect rules).
   */
  isSure: boolean;
  /** Whether they are the whole message, or punctuation sets them apart. */
  isApart: boolean;
}

const PLEASE = String.raw`(?: please| ?(?:좀 ?)?(?:부탁(?:해요?|드려요|드립니다|합니다)|요))?`;
const DO_IT = String.raw`(?: ?좀)? ?(?:해|하여)? ?(?:서|줘요?|주세요|줄래요?|봐(?: ?줘)?|보세요)?`;
const READ_IT = String.raw`(?:다시 ?)?(?:조회|확인|읽어|가져와|불러와)${DO_IT}`;
const AGAIN_KO = String.raw`(?: ?(?:${READ_IT}|다시${DO_IT}|(?:보여|알려|해)${DO_IT}))?`;
const NO_CACHE_KO = String.raw` ?(?:는 ?)?(?:말고|없이|쓰지 ?말고|무시하고)`;

/** These mean nothing else. */
const SURE = [
  String.raw`(?:re-?)?(?:read|check|fetch|get|pull|run|do) (?:it|that|them|this|everything) (?:again )?(?:fresh|afresh|live)`,
  String.raw`(?:(?:with|using|from|do) )?(?:an? )?(?:fresh|live) (?:read|data)`,
  String.raw`(?:no|without|skip|ignore|ignoring|not from|(?:don['’]?t|do not) use) (?:the )?snapshot`,
  String.raw`afresh`,
  String.raw`(?:새로|실시간(?:으로)?|라이브로) ?${READ_IT}`,
  String.raw`스냅샷${NO_CACHE_KO}${AGAIN_KO}`,
  String.raw`캐시${NO_CACHE_KO} ?(?:(?:새로|실시간으로)${AGAIN_KO}|${READ_IT})`,
];

/** These have other senses too. */
const UNSURE = [
  String.raw`(?:fresh|live)(?: again)?`,
  String.raw`(?:no|without|skip|skipping|ignore|ignoring|not from|(?:don['’]?t|do not) use)[ -](?:the )?cache`,
  String.raw`in real[ -]?time`,
  String.raw`(?:실시간(?:으로)?|라이브로|캐시${NO_CACHE_KO})${AGAIN_KO}`,
];

const WORDS = `(?:(?<sure>${SURE.join('|')})|${UNSURE.join('|')})${PLEASE}`;
const BREAK = String.raw`[,.;:?!·(–—]`;
const END = String.raw`[\s.?!)]{0,5}$`;
const WHOLE = new RegExp(`^(?:(?:and|now|again|same|but|ok|please|그럼|이번엔|다시),? ){0,3}${WORDS}${END}`, 'i');
const LEADING = new RegExp(String.raw`^\(?${WORDS}(?<mark>\s?[,.:;·)–—])?\s`, 'i');
const TRAILING = new RegExp(String.raw`(?:(?<mark>${BREAK}\s|\s[(-]\s?)|\s)(?:(?:and|but) )?${WORDS}${END}`, 'i');
/** "Give me a fresh list of…". In Korean they stand before the verb: "SSL 모드 실시간으로 뽑아줘". */
const INSIDE = new RegExp(String.raw`\s(?=[가-힣]|fresh (?:list|count|look|fleet|review))${WORDS}(?=\s)`, 'i');

/** Bare words that describe the things asked about: "live zones", "which are live", "records with the comment fresh". */
const DESCRIBES = [
  /^live\s|^fresh (?:zone|domain|site|deploy|record|cert)/i,
  /\b(?:is|are|was|were|be|been|go|goes|going|gone|went|not|still|yet|now|already|currently|with|has|have|having|or|to) (?:live|fresh|no cache)\W*$/i,
  /\b(?:name|named|called|comment|description|value|content|tag|contains?|containing|mentions?) (?:live|fresh)\W*$/i,
  /^(?:is|are|was|were|did|has|have|when)\b.*\s(?:live|fresh)\W*$/i,
  /\b(?:zone|domain|site|rule)s? without (?:the )?cache\W*$/i,
];

export function findFreshWords(message: string): FreshWords | undefined {
  const text = message.trim();
  const whole = WHOLE.exec(text);
  const found = whole ?? TRAILING.exec(text) ?? LEADING.exec(text) ?? INSIDE.exec(text);
  if (!found) return undefined;
  const { sure, mark } = found.groups ?? {};
  const isApart = whole !== null || mark !== undefined;
  const isSure = sure !== undefined || (isApart && /fresh/i.test(found[0]));
  if (!isSure && !isApart && DESCRIBES.some((pattern) => pattern.test(text))) return undefined;
  const questionMark = mark?.startsWith('?') ? '?' : '';
  const rest = `${text.slice(0, found.index)}${questionMark} ${text.slice(found.index + found[0].length)}`;
  return { rest: rest.trim(), isSure, isApart };
}

interface Call {
  intent: string;
  topics: string[];
  recipe?: RecipeCall;
  form?: Form;
}

/** Chooses between the reading of a whole message, and that of the `rest` without its words for a live read. */
export function withFresh<Reading extends Call>(whole: Reading, words: FreshWords, rest: Reading | undefined): Reading {
  const call = (reading?: Reading): object | undefined => reading?.recipe ?? reading?.form;
  if (call(whole) && whole.intent !== 'read') return whole;
  // Figures are always live, and among them "cache" and "live" have their other senses.
  if (!words.isSure && rest?.topics.includes('analytics')) return whole;
  const isExplained = call(whole) !== undefined && !isDeepStrictEqual(call(whole), call(rest));
  if (isExplained && !words.isSure && !words.isApart) return whole;
  if (rest?.intent === 'read' && call(rest))
    return { ...rest, fresh: true, form: rest.form && { ...rest.form, fresh: true } };
  // A model may yet fill in a form.
  return !call(whole) && ['read', 'unsure'].includes(whole.intent) ? { ...whole, fresh: true } : whole;
}
