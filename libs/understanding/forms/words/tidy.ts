// Prepares a message for look-up: it lifts the literals out, and rewrites loose wording as the grammar knows it.
import { plainText } from '../../terms/plain-text.ts';
import { unwrapMarkup } from '../../terms/slack-markup.ts';
import { LONG_FORMS } from '../../vocabulary/chat-spellings.ts';
import type { Shape } from '../grammar/sense.ts';
import { FILTER_REWORDINGS } from './filters.ts';
import { findLiterals, type Literal } from './literals.ts';
import { withoutOccasions, withZoneAtTime } from './occasions.ts';

/** A tidied text, in which each literal is stood in for by one character of Unicode's private area. */
export interface Lifted {
  text: string;
  literals: Literal[];
}

const FIRST_PLACEHOLDER = 0xe0_00;
export const PLACEHOLDER = /[\uE000-\uF8FF]/;

/** A host name or an address, typed with an input method left in its full-width mode. */
const FULL_WIDTH_NAME = /(?<![０-ｚ])[０-９Ａ-Ｚａ-ｚ－]{1,63}(?:．[０-９Ａ-Ｚａ-ｚ－]{1,63})+/g;
/** A zone that is called by its ending: "the dot com", 닷넷 (dot net). */
const SPOKEN_ENDINGS: Record<string, string> = {
  컴: 'com',
  넷: 'net',
  오알지: 'org',
  오르그: 'org',
  com: 'com',
  org: 'org',
};
const SPOKEN_ENDING = /(?<![\w가-힣])(?:닷 ?(?:컴|넷|오알지|오르그)|dot[ -]?(?:com|org)\b)/gi;
/** With Caps Lock on, "IN" is no country and "GET" no method. Only a few words are still codes. */
const NOT_A_CODE =
  /\b(?!(?:POSTS?|PUTS?|PATCH|DELETE|A(?= RECORD)|GETS|GET(?= (?:REQ|VS|AND|OR))|(?<=(?:FROM|IN|THE) )US)\b)[A-Z]+\b/g;

const REWORDINGS: [loose: RegExp, plain: string][] = [
  [/[^\S\n]+/g, ' '],
  ...FILTER_REWORDINGS,
  // The mark of a quotation or of an item in a list.
  [/^ ?(?:>|&gt;|-) /g, ''],
  // The time grammar looks for its words at the start of a word, and people run Korean words together.
  [/(?<=[가-힣])(?=오늘|어제|그저께|(?:지난|이번|저번) ?[주달])(?<!지)/g, ' '],
  [/(?<=오늘|어제)(?=[1-5]\d\d(?!\d))/g, ' '],
  // "몇 건이었어요" (how many was it?) ends as a correction does.
  [/(?<=몇 ?[가-힣]{0,3}?)(?:이었|였)어요/g, '요'],
  // "Views-wise".
  [/-wise\b| wise(?=\W*$)/g, ''],
  // After 만 (only), 따로 (apart) asks for no breakdown.
  [/(?<=만) 따로/g, ''],
  // Here "one" was no number.
  [/(?<=\b(?:is there|ha(?:ve|s)|got)) 1(?=\W*$)/gi, ''],
  // "Is 192.0.2.1 blocked on example.com?" asks how the rules stand.
  [/(?<=^is [\uE000-\uF8FF] )(?=blocked (?:on|for) [\uE000-\uF8FF](?: ?[?.]|$))/gi, 'still '],
  // 오늘자 is "today's".
  [/(?<=오늘|어제)자/g, ''],
  // "example.com's" and "404ing" lose their endings.
  [/(?<=[\uE000-\uF8FF])'s\b|(?<=\b[1-5]\d\d)'?(?:ing|e?d)\b/g, ''],
  // 이래요 (they say that it is) is only a polite ending here.
  [/이래요(?![가-힣])/g, '요'],
  // After an article, "a" is a type of record.
  [/\b(the|an|all|our|any) a(?= records?\b)/g, '$1 A'],
  // 주세용 is a playful 주세요 (please).
  [/(?<=[세나어아해가까데좀예에돼])[여용염욤](?![가-힣])/g, '요'],
  // After a literal, 이거 (this one) only repeats it.
  [/(?<=[\uE000-\uF8FF]) 이거(?= )/g, ''],
  // 연내 is "within this year".
  [/(?<![가-힣])연내(?:에|로)?(?![가-힣])/g, '올해'],
  // 샵 is "shop", the host.
  [/(?<![가-힣])샵(?![가-힣])/g, 'shop'],
  // 10개국 is "10 countries".
  [/(?<=\d ?)개국(?!가)/g, '개 국가'],
  // In "막힌 적은" (ever blocked), 적은 is not "few".
  [/(?<=[힌난뜬온린된한본]) ?적은(?! ?[순거것곳데])/g, ' 적이'],
  // The time grammar would take the "on" of "up on yesterday" for its own.
  [/\b(?:up or down|up|down) on (?=yesterday|last |the (?:day|week|month|year) before)/gi, 'vs '],
  // "Requests/day".
  [/(?<=[a-z])\/(day|hour|hr|min|minute|week|month)\b/gi, ' per $1'],
  // In "3일 전까지 넓혀" (widen it as far as 3 days ago), the time is where the period starts.
  [/(?<=전)까지(?= ?(?:넓|늘|거슬))/g, '부터'],
  // A scale alone is one of it: 백만 건 and "a million" requests.
  [/(?<![\d가-힣]|\d )(?=(?:[십백천]만|[백천만억]) ?(?:건|번|회|개|명))|\ba (?=million|thousand|billion)/gi, '1'],
  // In "최근 20건" (the latest 20), 최근 is no period.
  [/(?<!가장 |제일 )최근(?= ?\d+ ?[개건](?!월))/g, '최신'],
  // "A full week".
  [/\b(a|1) (?:full|whole) (?=day|week|month)/gi, '$1 '],
  // "Non-proxied" and "top10" are two words each.
  [/\b(non|top|per)-|\b(top|last|past)(?=\d)/gi, '$1$2 '],
];

export function liftLiterals(message: string): Lifted {
  // A placeholder that was typed must not pass for a literal.
  const typed = unwrapMarkup(message.normalize('NFC'))
    .replace(new RegExp(PLACEHOLDER, 'g'), '\uFFFD')
    .replace(FULL_WIDTH_NAME, (name) => name.normalize('NFKC'))
    .replace(SPOKEN_ENDING, (spoken) => ` .${SPOKEN_ENDINGS[spoken.replace(/^(?:닷|dot)[ -]?/i, '').toLowerCase()]}`);
  const literals: Literal[] = [];
  let text = '';
  let at = 0;
  for (const { start, end, literals: found } of findLiterals(typed)) {
    const placeholders = found.map((literal) => String.fromCharCode(FIRST_PLACEHOLDER + literals.push(literal) - 1));
    text += typed.slice(at, start) + placeholders.join('');
    at = end;
  }
  return { text: tidy(text + typed.slice(at)), literals };
}

/** Returns the literal that a token stands in for, if it is a placeholder. */
export function literalFor(typed: string, literals: Literal[]): Literal | undefined {
  return literals[typed.charCodeAt(0) - FIRST_PLACEHOLDER];
}

/** Returns the shapes of the literals in a part of a lifted text. */
export function shapesIn(text: string, literals: Literal[]): Shape[] {
  return text.split('').flatMap((character) => literalFor(character, literals)?.shape ?? []);
}

function tidy(typed: string): string {
  // ㅇㅋ is "OK".
  const said = typed.replace(/ㅇㅋ+/g, ' ');
  const isShouted =
    !/(?<![\w-])[a-z]+(?![\w-])|[가-힣]/.test(said) && /\b(?:ON|IN|FOR|BY|THE|TOP|HOW|WHAT|WHICH|LAST)\b/.test(said);
  const plain = plainText(isShouted ? said.replace(NOT_A_CODE, (word) => word.toLowerCase()) : said);
  return withZoneAtTime(
    withoutOccasions(REWORDINGS.reduce((text, [loose, wording]) => text.replace(loose, wording), plain)),
  )
    .replace(/(?<![\w-])[a-z]+1?(?![\w-])/gi, longForm)
    .trim();
}

/** Spells out a chat spelling. A word in capitals stays, because it may be a code. */
function longForm(word: string): string {
  return word === word.toUpperCase() ? word : (LONG_FORMS.get(word)?.join(' ') ?? word);
}
