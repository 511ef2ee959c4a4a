// People describe a thing before they give it exactly: "the pentest vendor's IP 192.0.2.99", "헬스체크(/healthz)" (the
// health check). The literal says all that the description does, so words that nothing declares are passed over there.
import type { Shape } from '../grammar/sense.ts';
import type { Match } from './matches.ts';
import { PLACEHOLDER, shapesIn, type Lifted } from './tidy.ts';
import type { Span, Stretch, Token } from './tokens.ts';

/** A label costs more than any declared words and less than one unknown word, so it is the last resort. */
const LABEL_COST = 20;

/** The nouns that end an English description, by the shape of what is described. */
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
const KOREAN_NOUN = String.raw`(?:[A-Z]*[가-힣]+(?<![는은한된던고서에로을를가외른])|[A-Z]{2,})`;
const KOREAN = String.raw`(?<![^\s(])(?:${KOREAN_NOUN} ){1,3}?`;
const BEFORE_LITERAL = String.raw`(?: |(?=\())(?=\(?${PLACEHOLDER.source})`;
const DESCRIBED = Object.entries(NOUNS).map(([shape, nouns]): [string, RegExp] => [
  shape,
  new RegExp(`(?<words>${ENGLISH}|${KOREAN})(?:${nouns}|IP|URL)${BEFORE_LITERAL}`, 'g'),
]);
/** In Korean, any bare nouns before a literal name it, unless it is a host. After a path, only some nouns do. */
const KOREAN_NAMES = [
  new RegExp(String.raw`(?<![^\s(])(?:${KOREAN_NOUN} ){0,3}${KOREAN_NOUN}${BEFORE_LITERAL}`, 'g'),
  new RegExp(String.raw`(?<=${PLACEHOLDER.source} )(?:${KOREAN_NOUN} ){1,2}(?:콜백|웹훅|피드)`, 'g'),
];
/** These say whose requests for a page are meant, and so do not name it: members, customers, new visitors, the app's. */
const AUDIENCE = /(?:회원|고객|유저|사용자|방문자|신규|재방문|내부|외부|직원|봇)(?![가-힣])|앱 ?$/;
/** A few words, and then brackets that hold a literal. */
const DEFINED = new RegExp(
  String.raw`(?:${ENGLISH}|\b|(?<![^\s(])(?:[가-힣]+ )?)(?:[a-z]+ ?|[가-힣]+)(?=\([^()]{0,30}${PLACEHOLDER.source})`,
  'g',
);
/** A word that the path has too, as in "blog views" beside /blog/. Korean words cannot be told so, and are listed. */
const KIND_OF_PAGE = /\b([a-z]{4,})\b|(?:상품|제품|블로그|뉴스|공지|도움말|기획전|이벤트) ?(?=페이지|글)/gi;
const EXCLUDES = /빼|제외|말고/;
const SITE_NAME = /(?:^| )(?:site|website|shop|store|blog|쇼핑몰|홈페이지|블로그|사이트) ?$/i;
const LITERALS = new RegExp(`${PLACEHOLDER.source}+`);
/** These words pick out something other than the literal, or only a part of its requests. */
const OTHER =
  /\b(?:other|similar|near\w*|neighbo\w+|next|wrong|fail\w*|errors?|slow)\b|인접|주변|근처|실패|오류|에러|느린|아닌|말고|빼고/i;

/** Each word of a label is a stretch of its own, so that a word which does mean something is still read. */
export function findLabels(lifted: Lifted, tokens: Token[], matches: Match[], values: Stretch[]): Stretch[] {
  const spanOf = ({ start, end }: Word): Span => ({
    from: tokens.findIndex((token) => token.start >= start),
    to: tokens.findLastIndex((token) => token.start < end) + 1,
  });
  const isDeclared = ({ from, to }: Span): boolean =>
    matches.some(
      (match) => match.from === from && match.to === to && match.entries.some(({ sense }) => sense.kind !== 'filler'),
    );
  const hasValue = ({ from, to }: Span): boolean => values.some((value) => value.from < to && from < value.to);
  return labelWords(lifted)
    .filter(({ start, end, nounEnd = end }) => !hasValue(spanOf({ start, end: nounEnd })))
    .filter((word) => word.isDefined === true || !isDeclared(spanOf(word)))
    .map(({ start, end, nounEnd = end }) => ({
      ...spanOf({ start, end: nounEnd }),
      senses: [{ kind: 'filler' }],
      cost: LABEL_COST,
    }));
}

/** The characters of one word of a label. */
interface Word {
  start: number;
  end: number;
  /** Where the noun after a description's last word ends. It goes with that word. */
  nounEnd?: number;
  /** Set on the word that brackets define. It is a label even if another subject declares it. */
  isDefined?: boolean;
}

function labelWords({ text, literals }: Lifted): Word[] {
  const shapesFrom = (at: number): Shape[] => shapesIn(LITERALS.exec(text.slice(at))?.[0] ?? '', literals);
  const found = (pattern: RegExp): RegExpExecArray[] => [...text.matchAll(pattern)].filter(([all]) => !OTHER.test(all));

  const described = DESCRIBED.flatMap(([shape, pattern]) =>
    found(pattern)
      .filter(({ 0: all, index }) => shapesFrom(index + all.length).at(-1) === shape)
      .flatMap(({ 0: all, index, groups }) => wordsIn(groups?.words ?? '', index, { nounEnd: index + all.length })),
  );
  // A host in brackets only says where to look, unless the word before it is a name for a site.
  const defined = found(DEFINED)
    .filter(({ 0: all, index }) => SITE_NAME.test(all) || shapesFrom(index).some((shape) => shape !== 'host'))
    // An address picks out its client, whatever it is called. A word before a page's name may narrow its requests.
    .flatMap(({ 0: all, index }) =>
      wordsIn(all, index, { isDefined: true }).slice(shapesFrom(index).includes('path') ? -1 : 0),
    );
  const paths = literals.flatMap(({ shape, value }) => (shape === 'path' ? value.toLowerCase() : []));
  const namesPages = (at: number): boolean => /^ (?:pages|posts|articles|urls)/i.test(text.slice(at));
  const kinds = found(KIND_OF_PAGE)
    .filter(([, word]) => paths.some((path) => (word ? path.includes(word.toLowerCase()) : !EXCLUDES.test(text))))
    .flatMap(({ 0: all, index }) =>
      wordsIn(all, index, { isDefined: !/^\w/.test(all) || namesPages(index + all.length) }),
    );
  const named = KOREAN_NAMES.flatMap((pattern, at) =>
    found(pattern).flatMap(({ 0: all, index }) => {
      const shape = at === 0 ? shapesFrom(index + all.length).at(-1) : paths.length > 0 && 'path';
      const isName = shape === 'path' ? !AUDIENCE.test(all) : shape === 'ip' || shape === 'email' || shape === 'pair';
      return isName ? wordsIn(all, index, {}).map((word) => ({ ...word, nounEnd: index + all.length })) : [];
    }),
  );
  return [...described, ...defined, ...kinds, ...named];
}

function wordsIn(words: string, start: number, ofLast: Partial<Word>): Word[] {
  return [...words.matchAll(/\S+/g)].map(({ 0: word, index }, at, all) => ({
    start: start + index,
    end: start + index + word.length,
    ...(at === all.length - 1 && ofLast),
  }));
}
