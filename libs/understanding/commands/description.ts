// Reads the words that point at an earlier change, such as "the block on 192.0.2.1, it's a customer". They are taken
// apart into values, kinds of change and other words. The caller compares those with the changes that it knows.
import { findTimePhrases, type Words } from '#libs/forms';
import { findLiterals, type Literal } from '../forms/words/literals.ts';
import { hasAny, isAny, type Term } from '../phrasing/term.ts';
import { createLexicon, type Lexicon } from '../terms/lexicon.ts';
import { readTerms } from '../terms/read-terms.ts';
import { vocabulary } from '../vocabulary/index.ts';
import { patternOf } from './notation.ts';

export interface Mention<Kind> {
  values: Literal[];
  kinds: Kind[];
  /** The text without those, in lower case. */
  rest: string;
}

export interface Description<Kind> {
  /** The clause that has the verb. */
  main: Mention<Kind>;
  /** The clauses around it, which mostly give a reason. */
  aside: Mention<Kind>;
  /** Whether those clauses may limit the order, put it off, or give another. */
  isQualified: boolean;
}

/** The text of a command's slots: the verb's object, and whatever stands before and after the two. */
export interface Described {
  before?: string;
  change?: string;
  after?: string;
}

/** The Korean endings that close a reason, and those that close a sentence. */
const KOREAN_END =
  '(?:니까|으니|[는은인]데|[어아해라돼]서|이[래라])요?|[네대어아해예에]요|니다|[았었했됐났졌왔갔렸켰껐][어음다네고]|[남함됨임듯]';
/** Where a clause ends: at punctuation, before a conjunction or a new subject, or after a Korean ending. */
const CLAUSE_END = new RegExp(
  `[,;!()] ?|\\. | [-–—] | (?=(?:because|since|now that|(?:it|that|they)(?:['’]?s|['’]?re| is| was| are| were)) )|(?<=[가-힣](?:${KOREAN_END})|[났했됐][어음]) `,
  'i',
);
const HANGUL = /[가-힣]/;

/** Nouns for any change or any value, and words for a moment ago. They tell no change from another. */
const GENERAL = wordPattern({
  en: `(what|whatever) (i|we|you) (just|) (did|changed), change, changes, one, request, thing, earlier, previous, back, mode,
    ip, ips, address, addresses, asn, range, country, ua, user agent, temporary, temp, did, made, your, traffic, visitors, last, put (in|on|up)`,
  ko: `(방금|아까|좀|조금) (전|), 직전, 이전, 이제, 변경, 작업, 요청, 설정, 모드, 아이피, 주소, 대역, 국가, 임시, 그거, 그것, 위,
    (내|제) 가, (걸어|켜) (둔|놓은), 걸린, 상태 (로|), 꺼,
    (한|했던|건|걸었던|켠|바꾼|만든) (거|것|걸|건|), (적용|추가|생성|수정) (한|했던)`,
});

let lexicon: Lexicon | undefined;
/** The lexicon takes a moment to build, and most messages never need it. */
const termsOf = (text: string): Term[] => readTerms(text, (lexicon ??= createLexicon([vocabulary])));

/** Matches any of the words, but not inside a longer English word. */
export function wordPattern(words: Words): RegExp {
  return new RegExp(`(?<![a-z\\d-](?![가-힣]))${patternOf(words)}(?!(?<![가-힣])[a-z\\d-])`, 'gi');
}

/** Whether the text has only words such as "that", "please" and "방금 바꾼 거". */
export function saysNothing(text: string): boolean {
  return termsOf(text.replace(GENERAL, ' ')).every((term) =>
    isAny(
      term,
      'filler the that ours article all request polite greeting thanks changed edits recent now and from stop pause',
    ),
  );
}

export const saysAll = (text: string): boolean => hasAny(termsOf(text), 'all');

function qualifies(text: string): boolean {
  const plain = text.replace(GENERAL, ' ');
  return (
    findTimePhrases(plain).some((phrase) => phrase.kind !== 'period' || phrase.ahead !== undefined) ||
    hasAny(
      termsOf(plain),
      'filter supposing condition instead query which calendar create change set delete purge block',
    )
  );
}

/** `implied` is a word that the verb stands for, as "unblock" does for "block". */
export function createDescriptionReader<Kind extends Words>(
  kinds: Kind[],
): (described: Described, implied?: string) => Description<Kind> {
  const patterns = new Map(kinds.map((kind) => [kind, wordPattern(kind)]));

  function mention(text: string): Mention<Kind> {
    const spans = findLiterals(text);
    let rest = spans.reduceRight((left, { start, end }) => `${left.slice(0, start)} ${left.slice(end)}`, text);
    const named = patterns.entries().filter(([, pattern]) => rest !== (rest = rest.replace(pattern, ' ')));
    return {
      values: spans.flatMap(({ literals }) => literals),
      kinds: [...named].map(([kind]) => kind),
      rest: rest.toLowerCase(),
    };
  }

  return ({ before = '', change = '', after = '' }, implied = '') => {
    // The verb comes first in English, and last in Korean.
    const clauses = `${change} `.split(CLAUSE_END);
    const [nearest = '', ...others] = HANGUL.test(change) ? clauses.reverse() : clauses;
    // The commas of "A, B and C" end no clause.
    const { listed = [], apart = [] } = Object.groupBy(others, (clause) =>
      saysNothing(mention(clause).rest) ? 'listed' : 'apart',
    );
    const aside = mention([before, ...apart, after].join(' , '));
    return { main: mention([nearest, ...listed, implied].join(' , ')), aside, isQualified: qualifies(aside.rest) };
  };
}
