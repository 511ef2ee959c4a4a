// People describe a thing before they give it exactly: "the pentest vendor's IP 192.0.2.99", "헬스체크(/healthz)" (the
// health check). The literal says all that the description does, so words that nothing declares are passed over there.
import type { Shape } from '../grammar/sense.ts';
import type { Match } from './matches.ts';
import { PLACEHOLDER, shapesIn, type Lifted } from './tidy.ts';
import type { Span, Stretch, Token } from './tokens.ts';

/** A label costs more than any declared words and less than one unknown word, so it is the last resort. */
const LABEL_COST = 20;

/** The nouns that end a description, by the shape of what is described. */
const NOUNS: Partial<Record<Shape, string>> = {
  path: 'page|video|file|endpoint|url|link|post|article|webhook|callback|페이지|영상|파일|이미지|배너|주소|링크|엔드포인트|글|기획전|이벤트|웹훅|콜백|API',
  ip: 'ip|address|range|box|server|아이피|대역|주소|서버',
  email: 'account|user|퇴사자|계정|사용자|직원',
  pair: 'campaign|link|tag|캠페인|링크|태그',
  host: 'site|domain|host|사이트|도메인|호스트',
};
/** An English description has an article or an owner, which keeps a verb from passing for one. */
const ENGLISH = String.raw`\b(?:the|our|their) (?:[a-z][\w'-]* ){1,3}?`;
/** A Korean one is a few bare nouns. A word with one of these endings is a verb, or has a particle. */
const KOREAN = String.raw`(?<![^\s(])(?:(?:[A-Z]*[가-힣]+(?<![는은한된던고서에로을를가외른])|[A-Z]{2,}) ){1,3}?`;
const DESCRIBED = Object.entries(NOUNS).map(([shape, nouns]): [string, RegExp] => [
  shape,
  new RegExp(`(?<words>${ENGLISH}|${KOREAN})(?:${nouns}|IP|URL)(?: |(?=\\())(?=\\(?${PLACEHOLDER.source})`, 'g'),
]);
/** A few words, and then brackets that hold a literal. */
const DEFINED = new RegExp(
  String.raw`(?:${ENGLISH}|\b|(?<![^\s(])(?:[가-힣]+ )?)(?:[a-z]+ ?|[가-힣]+)(?=\([^()]{0,30}${PLACEHOLDER.source})`,
  'g',
);
/** "Product pages" beside /products/. Korean words cannot be told from the path, so the usual ones are listed. */
const KIND_OF_PAGE =
  /\b([a-z]{3,}) (?=pages|posts|articles|urls)|(?:상품|제품|블로그|뉴스|공지|도움말|기획전|이벤트) ?(?=페이지|글)/gi;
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
    .filter((word) => !hasValue(spanOf(word)))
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
  isDefined?: true;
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
  const kinds = found(KIND_OF_PAGE)
    .filter(([, word]) => paths.some((path) => (word ? path.includes(word.toLowerCase()) : !EXCLUDES.test(text))))
    .flatMap(({ 0: all, index }) => wordsIn(all, index, { isDefined: true }));
  return [...described, ...defined, ...kinds];
}

function wordsIn(words: string, start: number, ofLast: Partial<Word>): Word[] {
  return [...words.matchAll(/\S+/g)].map(({ 0: word, index }, at, all) => ({
    start: start + index,
    end: start + index + word.length,
    ...(at === all.length - 1 && ofLast),
  }));
}
