// People describe a thing before they give it exactly: "the pentest vendor's IP 192.0.2.99", "헬스체크(/healthz)" (the
// health check). The literal says all that the description does, so words that nothing declares are passed over there.
import type { Shape } from '../grammar/sense.ts';
import type { Match } from './matches.ts';
import { PLACEHOLDER, shapesIn, type Lifted } from './tidy.ts';
import type { Stretch, Token } from './tokens.ts';

/** A label costs more than any declared words and less than one unknown word, so it is the last resort. */
const LABEL_COST = 20;

/** The nouns that end a description, by the shape of what is described. */
const NOUNS: Partial<Record<Shape, string>> = {
  path: 'page|video|file|endpoint|url|link|post|article|webhook|callback|페이지|영상|파일|이미지|배너|주소|링크|엔드포인트|글|웹훅|콜백|API',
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
  new RegExp(`(?<words>${ENGLISH}|${KOREAN})(?:${nouns}|IP|URL) (?=${PLACEHOLDER.source})`, 'g'),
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
const LITERALS = new RegExp(`${PLACEHOLDER.source}+`);
/** These words pick out something other than the literal, or only a part of its requests. */
const OTHER =
  /\b(?:other|similar|near\w*|neighbo\w+|next|wrong|fail\w*|errors?|slow)\b|인접|주변|근처|실패|오류|에러|느린/i;

export function findLabels({ text, literals }: Lifted, tokens: Token[], matches: Match[]): Stretch[] {
  const shapesFrom = (at: number): Shape[] => shapesIn(LITERALS.exec(text.slice(at))?.[0] ?? '', literals);
  const spanOf = (start: number, length: number): Pick<Stretch, 'from' | 'to'> => ({
    from: tokens.findIndex((token) => token.start >= start),
    to: tokens.findLastIndex((token) => token.start < start + length) + 1,
  });
  /** Whether some subject declares a word of these, which might then narrow the question. */
  const hasDeclaredWord = ({ from, to }: Pick<Stretch, 'from' | 'to'>): boolean =>
    matches.some(
      (match) =>
        match.from >= from &&
        match.to <= to &&
        !tokens[match.from]?.isAttached &&
        (match.to === to || !tokens[match.to]?.isAttached) &&
        match.entries.some(({ sense }) => sense.kind !== 'filler'),
    );

  const described = DESCRIBED.flatMap(([shape, pattern]) =>
    [...text.matchAll(pattern)].filter(
      ({ 0: whole, index, groups }) =>
        shapesFrom(index + whole.length).at(-1) === shape &&
        !hasDeclaredWord(spanOf(index, groups?.words?.length ?? 0)),
    ),
  );
  // A host in brackets says where to look, and defines nothing.
  const defined = [...text.matchAll(DEFINED)].filter(({ index }) =>
    shapesFrom(index).some((shape) => shape !== 'host'),
  );
  const paths = literals.flatMap(({ shape, value }) => (shape === 'path' ? value.toLowerCase() : []));
  const kinds = [...text.matchAll(KIND_OF_PAGE)].filter(([, word = '']) =>
    paths.some((path) => (word ? path.includes(word.toLowerCase()) : !EXCLUDES.test(text))),
  );
  return [...described, ...defined, ...kinds]
    .filter(([whole]) => !OTHER.test(whole))
    .map(({ 0: whole, index }) => ({ ...spanOf(index, whole.length), senses: [{ kind: 'filler' }], cost: LABEL_COST }));
}
