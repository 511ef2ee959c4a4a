// Finds the words with which people describe a literal that they also give exactly. labels.ts passes over them.
import type { Shape } from '../grammar/sense.ts';
import { PLACEHOLDER, shapesIn, type Lifted } from './tidy.ts';

/** The characters of one word of a description. */
export interface Word {
  start: number;
  end: number;
  /** Where the words that go with it end, such as the noun after it. */
  reach: number;
  /** Set when the literal is so plainly meant that the word is passed over even if another subject declares it. */
  isDefined?: boolean;
}

/** The nouns that end a description, by the shape of what is described. */
const NOUNS: Partial<Record<Shape, string>> = {
  path: 'page|video|file|endpoint|url|link|post|article|webhook|callback|feed|form',
  ip: 'ip|address|range|box|server',
  email: 'account|user',
  pair: 'campaign|link|tag',
  host: 'site|domain|host|사이트|도메인|호스트',
};
/** An English description has an article or an owner, which keeps a verb from passing for one. */
const ENGLISH = String.raw`\b(?:the|our|their) (?:[a-z][\w'-]* ){1,3}?`;
/** A word with one of these endings is a verb, or has a particle. */
const KOREAN_NOUN = String.raw`(?:[A-Z]*[가-힣]+(?<![는은한된던고서에로을를가외른별])|[A-Z]{2,})`;
const KOREAN = String.raw`(?<![^\s(])(?:${KOREAN_NOUN} ){1,3}?`;
const BEFORE_LITERAL = String.raw`(?: |(?=\())(?=\(?${PLACEHOLDER.source})`;

const DESCRIBED = Object.entries(NOUNS).map(([shape, nouns]): [string, RegExp] => [
  shape,
  new RegExp(`(?<words>${ENGLISH}|${KOREAN})(?:${nouns}|IP|URL)${BEFORE_LITERAL}`, 'g'),
]);
const KOREAN_NAME = new RegExp(String.raw`(?<![^\s(])(?:${KOREAN_NOUN} ){0,3}${KOREAN_NOUN}${BEFORE_LITERAL}`, 'g');
const KOREAN_NAME_AFTER = new RegExp(
  String.raw`(?<=${PLACEHOLDER.source} )(?:${KOREAN_NOUN} ){1,2}(?:콜백|웹훅|피드)`,
  'g',
);
/** A page's name has several nouns, or ends in one for a page. A lone word may narrow its requests: 중복 (duplicate). */
const NAMES_PAGE = /\S \S|(?:페이지|영상|파일|배너|기획전|이벤트|웹훅|콜백) ?$/;
/** These say whose requests for a page are meant: members, customers, new visitors, an app's. */
const AUDIENCE = /(?:회원|고객|유저|사용자|방문자|가입자|신규|재방문|내부|외부|직원|봇)(?![가-힣])|앱 ?$/;
/** A few words, and then brackets that hold a literal. */
const DEFINED = new RegExp(
  String.raw`(?:${ENGLISH}|\b|(?<![^\s(])(?:[가-힣]+ )?)(?:[a-z]+ ?|[가-힣]+)(?=\([^()]{0,30}${PLACEHOLDER.source})`,
  'g',
);
const SITE_NAME = /(?:^| )(?:site|website|shop|store|blog|쇼핑몰|홈페이지|블로그|사이트) ?$/i;
/** Korean words cannot be looked for in a path, so the usual kinds of page are listed. */
const KOREAN_KIND_OF_PAGE = /(?:상품|제품|블로그|뉴스|공지|도움말|기획전|이벤트) ?(?=페이지|글)/g;
const EXCLUDES = /빼|제외|말고/;
const LITERALS = new RegExp(`${PLACEHOLDER.source}+`);
/** These words pick out something other than the literal, or only a part of its requests. */
const OTHER =
  /\b(?:other|similar|near\w*|neighbo\w+|next|wrong|fail\w*|errors?|slow)\b|인접|주변|근처|실패|오류|에러|느린|아닌|말고|빼고/i;

export function describingWords(lifted: Lifted): Word[] {
  return [beforeNoun, koreanNames, beforeBrackets, wordsOfPath].flatMap((find) => find(lifted));
}

/** "The pentest vendor's IP 192.0.2.99". */
function beforeNoun(lifted: Lifted): Word[] {
  return DESCRIBED.flatMap(([shape, pattern]) =>
    found(pattern, lifted)
      .filter(({ 0: all, index }) => shapesFrom(index + all.length, lifted).at(-1) === shape)
      .flatMap(({ 0: all, index, groups }) =>
        wordsIn(groups?.words ?? '', index).map((word, at, words) =>
          at === words.length - 1 ? { ...word, reach: index + all.length } : word,
        ),
      ),
  );
}

/** Bare Korean nouns beside a literal name it, as in "협력사 192.0.2.99" (the partner). From any of them, the rest go too. */
function koreanNames(lifted: Lifted): Word[] {
  const names = (all: string, shape: Shape | undefined): boolean =>
    shape === 'path'
      ? NAMES_PAGE.test(all) && !AUDIENCE.test(all)
      : shape === 'ip' || shape === 'email' || shape === 'pair';
  return [
    ...found(KOREAN_NAME, lifted).filter(({ 0: all, index }) =>
      names(all, shapesFrom(index + all.length, lifted).at(-1)),
    ),
    ...found(KOREAN_NAME_AFTER, lifted).filter(({ 0: all, index }) => names(all, shapesFrom(index - 2, lifted)[0])),
  ].flatMap(({ 0: all, index }) => wordsIn(all, index).map((word) => ({ ...word, reach: index + all.length })));
}

/** "헬스체크(/healthz)" (the health check). */
function beforeBrackets(lifted: Lifted): Word[] {
  return found(DEFINED, lifted).flatMap(({ 0: all, index }) => {
    const shapes = shapesFrom(index, lifted);
    // A host in brackets only says where to look, unless the word before it is a name for a site.
    if (!SITE_NAME.test(all) && shapes.every((shape) => shape === 'host')) return [];
    // An address picks out its client, whatever it is called. A word before a page's name may narrow its requests.
    const words = wordsIn(all, index).slice(shapes.includes('path') ? -1 : 0);
    return words.map((word, at) => ({ ...word, isDefined: at === words.length - 1 }));
  });
}

/** A word that the path has too, as in "blog views" beside /blog/. */
function wordsOfPath(lifted: Lifted): Word[] {
  const { text, literals } = lifted;
  const paths = literals.flatMap(({ shape, value }) => (shape === 'path' ? value.toLowerCase() : []));
  if (paths.length === 0) return [];
  const english = found(/\b[a-z]{4,}\b(?=(?<pages> (?:pages|posts|articles|urls))?)/gi, lifted).filter(([word]) =>
    paths.some((path) => path.includes(word.toLowerCase())),
  );
  const korean = EXCLUDES.test(text) ? [] : found(KOREAN_KIND_OF_PAGE, lifted);
  return [...english, ...korean].flatMap(({ 0: all, index, groups }) =>
    wordsIn(all, index).map((word) => ({ ...word, isDefined: !groups || groups.pages !== undefined })),
  );
}

function found(pattern: RegExp, { text }: Lifted): RegExpExecArray[] {
  return [...text.matchAll(pattern)].filter(([all]) => !OTHER.test(all));
}

/** The shapes of the next literals in the text. A URL is several in a row. */
function shapesFrom(at: number, { text, literals }: Lifted): Shape[] {
  return shapesIn(LITERALS.exec(text.slice(at))?.[0] ?? '', literals);
}

function wordsIn(words: string, from: number): Word[] {
  return [...words.matchAll(/\S+/g)].map(({ 0: word, index }) => {
    const end = from + index + word.length;
    return { start: from + index, end, reach: end };
  });
}
