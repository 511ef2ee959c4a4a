// Splits the tokens into terms. Every way to look words up is tried, and the split with the fewest terms wins, so
// "cache hit ratio" is one term and not three. The split depends on the subject, because the words do.
import type { Subject } from '#libs/forms';
import { VERB_ENDING } from '../grammar/index.ts';
import { hintsOf, isDeclared, pastFiller, type Hint, type Sense, type Term } from '../grammar/sense.ts';
import type { Entry, Lexicon } from './lexicon.ts';
import { inOneScript } from './loanwords.ts';
import { bySound, isJoiningForm } from './spellings.ts';
import type { Stretch, Token } from './tokens.ts';

/** A stretch that the lexicon knows. */
export interface Match extends Omit<Stretch, 'senses'> {
  entries: Entry[];
}

export interface Split {
  subject: Subject;
  terms: Term[];
  /** The hints of all the filler. */
  hints: Set<Hint>;
  /** Lower is better. */
  cost: number;
  /** How many of the terms are the subject's own words. */
  ownWords: number;
  /** Whether one of those is no other subject's, apart from those about the same kind of thing. */
  hasDistinctWord: boolean;
  /** Whether it has a verb that only this subject passes over, as "hitting" is for traffic. */
  hasOwnVerb: boolean;
  /** The words that nothing explains. */
  unknown: string[];
}

const MAX_KEY_CHARS = 48;
const MAX_ENDING_SYLLABLES = 6;
const UNKNOWN_COST = 100;

export function findMatches(tokens: Token[], { entries }: Lexicon): Match[] {
  const matches: Match[] = [];
  for (const [from, first] of tokens.entries()) {
    if (first.key === '') continue;
    let key = '';
    for (let to = from + 1; to <= tokens.length && key.length < MAX_KEY_CHARS; to++) {
      key += tokens[to - 1]?.key ?? '';
      if (tokens[to - 1]?.key === '') continue;
      const known =
        entries.get(key) ??
        otherSpellings(key)
          .map((other) => entries.get(other))
          .find(Boolean);
      const fitting =
        known?.filter(
          (entry) =>
            fits(entry, tokens.slice(from, to)) &&
            !isPartOfWord(entry, tokens, from, to) &&
            !completesOrder(key, tokens[from - 1]),
        ) ?? [];
      if (fitting.length === 0) continue;
      matches.push({ from, to, entries: fitting });
      const verbs = fitting.filter(({ isVerb }) => isVerb);
      if (verbs.length > 0) matches.push(...endings(tokens, to).map((end) => ({ from, to: end, entries: verbs })));
    }
  }
  return matches;
}

const MAX_RESPELLED_CHARS = 20;

function otherSpellings(key: string): string[] {
  if (key.length < 3 || key.length > MAX_RESPELLED_CHARS || !/[가-힣]/.test(key)) return [];
  return [bySound(key), ...inOneScript(key)];
}

/** The one-syllable words that other syllables follow with no space, as in 거만 and 몇개. */
const LEADING_SYLLABLE = /[거것걸건게꺼곳뭐좀몇안총각쪽때적데수값표날별탑큰켠끈뺀싹쭉왜]/;

/** These are words only where a word begins. In 걸어 (put on), 어 is no "uh". */
const LONE_SYLLABLE = /[아어음오참네넵헐았엇었약제나그저잘등얘]/;

/** Most syllables of the grammar also begin other words. 중지 (stop) is not 중 (among) with an ending. */
function isPartOfWord({ subject, isSuffix, isVerb }: Entry, tokens: Token[], from: number, to: number): boolean {
  const [token, next] = [tokens[from], tokens[to]];
  const isFollowed = to - from === 1 && token?.kind === 'syllable' && next?.kind === 'syllable' && next.isAttached;
  if (token?.isAttached && to - from === 1 && !subject && !isSuffix && !isVerb && LONE_SYLLABLE.test(token.key))
    return true;
  return isFollowed && !subject && !isSuffix && !isVerb && !LEADING_SYLLABLE.test(token.key);
}

/** 줘 (give) asks for a list after a noun. After a verb's joining form it makes an order: "꺼 줘" (turn it off). */
function completesOrder(key: string, before: Token | undefined): boolean {
  return /^(?:줘|주세|줄|주실)/.test(key) && before?.kind === 'syllable' && isJoiningForm(before.key);
}

function fits({ exact, isSuffix, words, sense }: Entry, tokens: Token[]): boolean {
  // In capitals, "IT" is a country and "A" a type of record.
  if (
    sense.kind === 'filler' &&
    tokens.length === 1 &&
    /^(?!I$|CF|R2)[A-Z]{1,2}$/.test(tokens[0]?.typed ?? '') &&
    !exact &&
    !words.includes('ok')
  )
    return false;
  // People put a space between a Latin word and its particle, so only a Korean word must be attached to it.
  if (isSuffix && tokens.slice(1).some(({ isAttached }) => !isAttached)) return false;
  if (exact !== undefined && exact !== tokens.map(({ typed }) => typed.replace(/[_-]/g, '')).join('')) return false;
  // "a re" must not be read as "are", nor "is p" as "ISP".
  const typed = tokens.filter(({ kind }) => kind === 'word');
  return (
    typed.length < 2 || typed.length <= words.length || typed.every(({ key }) => key.length > 2 || words.includes(key))
  );
}

/** Returns each place where the ending of a verb could stop, given where its stem stops. */
function endings(tokens: Token[], stemEnd: number): number[] {
  const ends: number[] = [];
  let ending = '';
  for (const { kind, isAttached, key } of tokens.slice(stemEnd, stemEnd + MAX_ENDING_SYLLABLES)) {
    if (kind !== 'syllable' || !isAttached) break;
    ending += key;
    if (VERB_ENDING.test(ending)) ends.push(stemEnd + ending.length);
  }
  return ends;
}

interface Step extends Stretch {
  cost: number;
  previous?: Step;
}

export function splitTerms(tokens: Token[], values: Stretch[], matches: Match[], subject: Subject): Split {
  const options = stretchesByStart(tokens, values, matches, subject);
  const best: Step[] = [{ from: 0, to: 0, senses: [], cost: 0 }];
  for (const from of tokens.keys()) {
    const previous = best[from];
    const unknown: Stretch = { from, to: from + 1, senses: [{ kind: 'unknown' }] };
    for (const stretch of [...(options[from]?.values() ?? []), unknown]) {
      const cost = (previous?.cost ?? 0) + (stretch === unknown ? UNKNOWN_COST : costOf(stretch));
      if (cost < (best[stretch.to]?.cost ?? Infinity)) best[stretch.to] = { ...stretch, cost, previous };
    }
  }
  const steps: Step[] = [];
  for (let step = best[tokens.length]; step?.previous; step = step.previous) steps.unshift(step);
  const isAbout = (other: Subject | undefined): boolean =>
    other === subject || other?.keyNames?.every((kind) => subject.keyNames?.includes(kind)) === true;
  const isShared = ({ from, to }: Stretch): boolean =>
    matches.some(
      (match) =>
        match.from === from &&
        match.to === to &&
        match.entries.some((entry) => entry.sense.kind !== 'filler' && !isAbout(entry.subject)),
    );
  const isOwnVerb = ({ from, to }: Stretch): boolean => {
    const entries = matches.flatMap((match) => (match.from === from && match.to === to ? match.entries : []));
    return (
      entries.some((entry) => entry.subject === subject && entry.sense.kind === 'filler') &&
      entries.every((entry) => entry.subject?.kind === 'dataset')
    );
  };
  const own = steps.filter(
    ({ senses }) => senses.some(({ kind }) => isDeclared(kind)) && !senses.some(({ kind }) => kind === 'filler'),
  );
  return {
    subject,
    ...withoutFiller(steps, tokens),
    ownWords: own.length,
    hasDistinctWord: !own.every(isShared),
    hasOwnVerb: steps.some(isOwnVerb),
    cost: best[tokens.length]?.cost ?? 0,
  };
}

/** Of two splits with as many terms, the one that passes over fewer tokens as filler is better. */
function costOf({ from, to, senses }: Stretch): number {
  return 1 + (senses.every(({ kind }) => kind === 'filler') ? (to - from) / 100 : 0);
}

function stretchesByStart(
  tokens: Token[],
  values: Stretch[],
  matches: Match[],
  subject: Subject,
): Map<number, Stretch>[] {
  const options: Map<number, Stretch>[] = [];
  const add = (from: number, to: number, senses: Sense[]): void => {
    const earlier = options[from]?.get(to)?.senses ?? [];
    if (senses.length > 0) (options[from] ??= new Map()).set(to, { from, to, senses: [...earlier, ...senses] });
  };
  for (const { from, to, entries } of matches) {
    const canAttach = from > 0 && (tokens[from]?.isAttached === true || tokens[from - 1]?.kind !== 'syllable');
    let own = entries.filter(
      (entry) => (!entry.subject || entry.subject === subject) && (canAttach || !entry.isSuffix),
    );
    // 는 is a particle far more often than it is a form of 늘다 (to grow).
    if (tokens[from]?.isAttached && own.some(({ isSuffix }) => isSuffix))
      own = own.filter(({ isVerb, isSuffix }) => isSuffix || !isVerb);
    const declared = own.filter(({ isVariant }) => !isVariant);
    // A variant still counts beside the grammar's words, and "zone" may be both the field and one of the "zones".
    const kept = own.filter(
      ({ isVariant, sense }) =>
        !isVariant ||
        sense.kind === 'subject' ||
        !declared.some((other) => other.subject ?? other.sense.kind === 'count'),
    );
    add(
      from,
      to,
      kept.toSorted((a, b) => Number(!a.subject) - Number(!b.subject)).map(({ sense }) => sense),
    );
  }
  for (const { from, to, senses } of values) add(from, to, senses);
  return options;
}

function withoutFiller(steps: Stretch[], tokens: Token[]): Pick<Split, 'terms' | 'hints' | 'unknown'> {
  const split: Pick<Split, 'terms' | 'hints' | 'unknown'> = { terms: [], hints: new Set(), unknown: [] };
  let leads: Hint[] = [];
  for (const { from, to, senses } of steps) {
    const hints = hintsOf(senses);
    for (const hint of hints) split.hints.add(hint);
    const typed = tokens
      .slice(from, to)
      .map((token) => token.typed)
      .join('');
    if (senses.every(({ kind }) => kind === 'filler') && !hints.includes('vague')) {
      leads = pastFiller(leads, senses);
      continue;
    }
    const isUnknown = senses[0]?.kind === 'unknown';
    if (isUnknown) split.unknown.push(typed);
    // Only a whole Latin word can be a value. A stray syllable or sign keeps no sense, so nothing can use it.
    const isUsable = isUnknown ? tokens[from]?.kind === 'word' : !senses.some(({ kind }) => kind === 'unanswered');
    const own = isUsable ? senses : [];
    split.terms.push({ senses: hints.includes('vague') ? [...own, { kind: 'unknown' }] : own, typed, leads });
    leads = [];
  }
  return split;
}
