// Splits the tokens into terms. Every way to look words up is tried, and the split with the fewest terms wins, so
// "cache hit ratio" is one term and not three. The split depends on the subject, because the words do.
import type { Language } from '#libs/base';
import type { Subject } from '#libs/forms';
import { hintsOf, isDeclared, pastFiller, type Hint, type Sense, type Term } from '../grammar/sense.ts';
import type { Entry } from './lexicon.ts';
import type { Words } from './look-up.ts';
import type { Match } from './matches.ts';
import type { Span, Stretch, Token } from './tokens.ts';

interface Terms {
  terms: Term[];
  /** The hints of all the filler. */
  hints: Set<Hint>;
  /** The words that nothing explains. */
  unknown: string[];
}

/** How strongly the words point to the subject. */
export interface Evidence {
  /** How many of the terms are the subject's own words. */
  ownWords: number;
  /** Whether one of those is no other subject's, apart from those about the same kind of thing. */
  hasDistinctWord: boolean;
  /** Whether a word that is only a value here is the name of some other kind of thing. */
  namesOtherSubject: boolean;
  /** Whether it has a verb that only this subject passes over, as "hitting" is for traffic. */
  hasOwnVerb: boolean;
}

export interface Split extends Terms, Evidence {
  subject: Subject;
  /** About the number of terms. Lower is better. */
  cost: number;
}

/** The last stretch of the cheapest way to reach a token. */
interface Step extends Stretch {
  cost: number;
  previous?: Step;
}

const UNKNOWN_COST = 100;

const isFiller = ({ kind }: Sense): boolean => kind === 'filler';
const isField = ({ kind }: Sense): boolean => kind === 'field';

export function splitTerms(words: Words, subject: Subject): Split {
  const steps = cheapestPath(words.tokens, stretchesByStart(words, subject));
  const cost = steps.at(-1)?.cost ?? 0;
  return { subject, cost, ...termsOf(steps, words.tokens), ...evidenceOf(steps, words.matches, subject) };
}

/** For each token, the stretches that start there, by where they end. */
function stretchesByStart({ tokens, values, matches, labels }: Words, subject: Subject): Map<number, Stretch>[] {
  const options: Map<number, Stretch>[] = [];
  const add = ({ from, to }: Span, senses: Sense[]): void => {
    const earlier = options[from]?.get(to)?.senses ?? [];
    if (senses.length > 0) (options[from] ??= new Map()).set(to, { from, to, senses: [...earlier, ...senses] });
  };
  for (const match of matches) add(match, sensesFor(subject, match, tokens));
  for (const value of values) add(value, value.senses);
  for (const label of labels) {
    const starting = (options[label.from] ??= new Map());
    if (!starting.has(label.to)) starting.set(label.to, label);
  }
  return options;
}

/** Returns what a match can mean in a question about the subject. The subject's senses come before the grammar's. */
function sensesFor(subject: Subject, { from, entries }: Match, tokens: Token[]): Sense[] {
  const isAttached = tokens[from]?.isAttached === true;
  // People put a space between a Latin word and its particle, so only a Korean word must be attached to it.
  const canBeSuffix = from > 0 && (isAttached || tokens[from - 1]?.kind !== 'syllable');
  let own = entries.filter((entry) => (entry.subject ?? subject) === subject && (canBeSuffix || !entry.isSuffix));
  // 는 is a particle far more often than it is a form of 늘다 (to grow).
  if (isAttached && own.some(({ isSuffix }) => isSuffix))
    own = own.filter(({ isVerb, isSuffix }) => isSuffix || !isVerb);
  // A word as declared hides a variant of another, except that "zone" is both the field and one of the "zones".
  const hidesVariants = own.some((entry) => !entry.isVariant && (entry.subject ?? entry.sense.kind === 'count'));
  return own
    .filter(({ isVariant, sense }) => !(isVariant && hidesVariants) || sense.kind === 'subject')
    .sort((a, b) => Number(!a.subject) - Number(!b.subject))
    .map(({ sense }) => sense);
}

function cheapestPath(tokens: Token[], options: Map<number, Stretch>[]): Step[] {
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
  return steps;
}

/** Of two splits with as many terms, the one that passes over fewer tokens as filler is better. */
function costOf({ from, to, senses, cost = 1 }: Stretch): number {
  return cost + (senses.every(isFiller) ? (to - from) / 100 : 0);
}

/** Filler makes no term. Its hints become the `leads` of the term after it. */
function termsOf(steps: Stretch[], tokens: Token[]): Terms {
  const found: Terms = { terms: [], hints: new Set(), unknown: [] };
  let leads: Hint[] = [];
  let isAfterFiller = false;
  for (const { from, to, senses } of steps) {
    const hints = hintsOf(senses);
    for (const hint of hints) found.hints.add(hint);
    // A vague noun stays, because it may be a name: "the data bucket".
    const isVague = hints.includes('vague');
    if (senses.every(isFiller) && !isVague) {
      leads = pastFiller(leads, senses);
      isAfterFiller = true;
      continue;
    }
    const typed = tokens.slice(from, to).reduce((text, token) => text + token.typed, '');
    const isUnknown = senses[0]?.kind === 'unknown';
    if (isUnknown) found.unknown.push(typed);
    // 률 (rate) after filler ends some other word: 이탈률 (bounce rate).
    const isStray = /^[율률]$/.test(typed) && isAfterFiller;
    isAfterFiller = false;
    // Only a whole Latin word can be a value. A stray syllable or sign keeps no sense, so nothing can use it.
    const isUsable = isUnknown ? tokens[from]?.kind === 'word' : !senses.some(({ kind }) => kind === 'unanswered');
    const own = isUsable && !isStray ? senses : [];
    const language = languageOf(typed);
    found.terms.push({ senses: isVague ? [...own, { kind: 'unknown' }] : own, typed, language, leads });
    leads = [];
  }
  return found;
}

function languageOf(typed: string): Language | undefined {
  if (/^[가-힣]/.test(typed)) return 'ko';
  return /^[a-z]/i.test(typed) ? 'en' : undefined;
}

function evidenceOf(steps: Stretch[], matches: Match[], subject: Subject): Evidence {
  const entriesAt = ({ from, to }: Span): Entry[] =>
    matches.filter((match) => match.from === from && match.to === to).flatMap(({ entries }) => entries);
  const isAlike = (other: Subject | undefined): boolean =>
    other === subject || other?.keyNames?.every((kind) => subject.keyNames?.includes(kind)) === true;
  const isDistinct = (entries: Entry[]): boolean =>
    entries.every((entry) => isFiller(entry.sense) || isAlike(entry.subject));
  const isOwnVerb = (entries: Entry[]): boolean =>
    entries.some((entry) => entry.subject === subject && isFiller(entry.sense)) &&
    entries.every((entry) => entry.subject?.kind === 'dataset' || entry.sense.kind === 'seeks');

  const own = steps.filter(({ senses }) => senses.some(({ kind }) => isDeclared(kind)) && !senses.some(isFiller));
  const namesOther = (entry: Entry): boolean =>
    entry.sense.kind === 'subject' && entry.subject?.scope !== 'self' && !isAlike(entry.subject);
  return {
    namesOtherSubject: own.some((step) => !step.senses.some(isField) && entriesAt(step).some(namesOther)),
    ownWords: own.length,
    hasDistinctWord: own.some((step) => isDistinct(entriesAt(step))),
    hasOwnVerb: steps.some((step) => isOwnVerb(entriesAt(step))),
  };
}
