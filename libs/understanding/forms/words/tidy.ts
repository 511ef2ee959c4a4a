// Prepares a message for look-up: it lifts the literals out, and rewrites loose wording as the grammar knows it.
import { plainText } from '../../terms/plain-text.ts';
import { unwrapMarkup } from '../../terms/slack-markup.ts';
import { LONG_FORMS } from '../../vocabulary/chat-spellings.ts';
import type { Shape } from '../grammar/sense.ts';
import { FILTER_REWORDINGS } from './filters.ts';
import { findLiterals, type Literal } from './literals.ts';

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

/** Things that a team does at a known time: a deployment, a cut-over, a launch, an outage and so on. */
const KOREAN_EVENT = '(?:배포|전환|오픈|출시|점검|푸시|발송|장애|이전|작업|롤백)(?:한|하고|된)?';

const REWORDINGS: [loose: RegExp, plain: string][] = [
  [/[^\S\n]+/g, ' '],
  ...FILTER_REWORDINGS,
  // The mark of a quotation or of an item in a list.
  [/^ ?(?:>|&gt;|-) /g, ''],
  // The time grammar looks for its words at the start of a word, and people run Korean words together.
  [/(?<=[가-힣])(?=오늘|어제|그저께|(?:지난|이번|저번) ?[주달])(?<!지)/g, ' '],
  [/(?<=오늘|어제)(?=[1-5]\d\d(?!\d))/g, ' '],
  // 오늘자 is "today's".
  [/(?<=오늘|어제)자/g, ''],
  // "example.com's" and "404ing" lose their endings.
  [/(?<=[\uE000-\uF8FF])'s\b|(?<=\b[1-5]\d\d)'?(?:ing|e?d)\b/g, ''],
  // 이래요 (they say that it is) is only a polite ending here.
  [/이래요(?![가-힣])/g, '요'],
  // "Since the deploy at 14:00" is "since 14:00", and so is "14시 배포 이후".
  [/\b(since|after) (?:the |we |it )(?:[a-z]+ ){1,3}?(?:at|on) (?=\d|[a-z]+day\b|the \d)/gi, '$1 '],
  // "뉴스레터 보낸 10시 이후" (since 10, when the newsletter was sent) is "10시 이후".
  [
    /(?<![가-힣])[가-힣]{2,6} (?:보낸|나간|발송한|배포한|오픈한) (?=(?:오[전후] )?\d\d?시(?: ?\d\d?분)? ?(?:이?후|부터))/g,
    '',
  ],
  // So is "since the 14:00 deploy".
  [/\b(since|after) the (\d\d?(?::\d\d|[ap]m)) (?:deploy\w*|release|launch|push|change|cutover|rollout)\b/gi, '$1 $2'],
  // After an article, "a" is a type of record.
  [/\b(the|an|all|our|any) a(?= records?\b)/g, '$1 A'],
  // "Since the release (the 12th)".
  [/\b(since|after) (?:the )?[a-z]+ \((the \d\d?[a-z]{2}|[a-z]+day|\d\d?:\d\d)\)/gi, '$1 $2'],
  [new RegExp(String.raw`(?<=\d시|\d분|:\d\d)에? ${KOREAN_EVENT} (?=이?후|뒤|부터)`, 'g'), ' '],
  // 주세용 is a playful 주세요 (please).
  [/(?<=[세나어아해가까데좀예에돼])[여용염욤](?![가-힣])/g, '요'],
  // After a literal, 이거 (this one) only repeats it.
  [/(?<=[\uE000-\uF8FF]) 이거(?= )/g, ''],
  // 연내 is "within this year".
  [/(?<![가-힣])연내(?:에|로)?(?![가-힣])/g, '올해'],
  // A holiday's name adds nothing to its dates: "삼일절 연휴 3/1~3/3".
  [/(?<![가-힣])(?:(?:설날?|추석|[가-힣]{2,3}[절날]) ?)?연휴 (?=\d\d?(?:\/|월))/g, ''],
  // 샵 is "shop", the host.
  [/(?<![가-힣])샵(?![가-힣])/g, 'shop'],
  // 10개국 is "10 countries".
  [/(?<=\d ?)개국(?!가)/g, '개 국가'],
  // In "막힌 적은" (ever blocked), 적은 is not "few".
  [/(?<=[힌난뜬온린된한본]) ?적은(?! ?[순거것곳데])/g, ' 적이'],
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
  return REWORDINGS.reduce((text, [loose, wording]) => text.replace(loose, wording), plain)
    .replace(/(?<![\w-])[a-z]+1?(?![\w-])/gi, longForm)
    .trim();
}

/** Spells out a chat spelling. A word in capitals stays, because it may be a code. */
function longForm(word: string): string {
  return word === word.toUpperCase() ? word : (LONG_FORMS.get(word)?.join(' ') ?? word);
}
