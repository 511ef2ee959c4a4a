// One index of every declared word: the grammar's, and each subject's. A word keeps all its senses, and each sense
// remembers the subject that it belongs to.
import type { Subject, Words } from '#libs/forms';
import { GRAMMAR } from '../grammar/index.ts';
import type { Sense } from '../grammar/sense.ts';
import { bySound, spellingsOf, type Spelling } from './spellings.ts';

export interface Entry extends Omit<Spelling, 'key'> {
  sense: Sense;
  /** Absent for a word of the grammar. */
  subject?: Subject;
  /** Set on a Korean particle, which cannot begin a word. */
  isSuffix: boolean;
  /** Set when the key is not as declared, but a plural or another spelling. The declared words come first. */
  isVariant: boolean;
  needsAnswer?: true | undefined;
}

export interface Lexicon {
  entries: Map<string, Entry[]>;
  /** Every English word of every phrase, for correcting typos. */
  words: Set<string>;
}

/** The time grammar has its own words. These are the ones that are typed often enough to be mistyped. */
const TIME_WORDS =
  'last past since today yesterday minutes hours days week weeks weekend month months hourly daily'.split(' ');

let latest: { subjects: Subject[]; lexicon: Lexicon } | undefined;

/** Building the index takes a third of a second, so everything in a process that has the same subjects shares one. */
export function lexiconOf(subjects: Subject[]): Lexicon {
  const isSame =
    latest?.subjects.length === subjects.length && latest.subjects.every((subject, at) => subject === subjects[at]);
  if (!latest || !isSame) latest = { subjects, lexicon: createLexicon(subjects) };
  return latest.lexicon;
}

function createLexicon(subjects: Subject[]): Lexicon {
  const lexicon: Lexicon = { entries: new Map(), words: new Set(TIME_WORDS) };
  for (const { words = '', suffixes = '', sense, needsAnswer } of GRAMMAR) {
    addWords(lexicon, words, { sense, isSuffix: false, needsAnswer });
    addWords(lexicon, suffixes, { sense, isSuffix: true });
  }
  for (const subject of subjects) {
    for (const [{ en, ko }, sense] of declarations(subject))
      addWords(lexicon, `${en},${ko}`, { sense, subject, isSuffix: false });
  }
  return lexicon;
}

/** Adds each spelling as it is declared, as it sounds in Korean, and, for a subject's English, in the other number. */
function addWords(
  lexicon: Lexicon,
  list: string,
  meaning: Pick<Entry, 'sense' | 'subject' | 'isSuffix' | 'needsAnswer'>,
): void {
  const { sense, subject } = meaning;
  for (const { key, ...spelling } of spellingsOf(list)) {
    const last = spelling.words.at(-1) ?? '';
    const isPlural = PLURAL.test(last);
    const entry = { ...spelling, ...meaning, isVariant: false, sense: inNumber(sense, isPlural) };
    put(lexicon, key, entry);
    for (const word of spelling.words) lexicon.words.add(word);
    if (bySound(key) !== key && key.length > 2) put(lexicon, bySound(key), { ...entry, isVariant: true });
    if (!subject || spelling.exact || !key.endsWith(last) || last.length < 2) continue;
    const other = otherNumber(last);
    put(lexicon, key.slice(0, -last.length) + other, { ...entry, isVariant: true, sense: inNumber(sense, !isPlural) });
    lexicon.words.add(other);
  }
}

/** An entry is left out if an earlier one has its sense, and matches wherever it would. */
function put({ entries }: Lexicon, key: string, entry: Entry): void {
  const earlier = entries.get(key) ?? [];
  const covers = ({ sense, isVariant, exact, isVerb, isSuffix }: Entry): boolean =>
    sense === entry.sense && !isVariant && !exact && (isVerb || !entry.isVerb) && isSuffix === entry.isSuffix;
  if (!earlier.some(covers)) entries.set(key, [...earlier, entry]);
}

function inNumber(sense: Sense, isPlural: boolean): Sense {
  return isPlural && (sense.kind === 'field' || sense.kind === 'subject') ? { ...sense, isPlural } : sense;
}

/** An abbreviation such as DNS, TLS or CORS is no plural. */
const PLURAL = /^(?!(?:dns|tls|hsts|cors|https|os|ddos|rps|qps|aws|ns|js|series|alias)$).+[^su]s$/;

function otherNumber(word: string): string {
  if (PLURAL.test(word)) return word.replace(/ies$/, 'y').replace(/(?<=ss|us|x|[^a]ch)es$|s$/, '');
  return /(?:s|x|ch)$/.test(word) ? `${word}es` : `${word.replace(/(?<=[^aeiou])y$/, 'ie')}s`;
}

/** Lists every set of words that a subject declares. A word with several senses has them in this order. */
function declarations(subject: Subject): [Words, Sense][] {
  const { fields, names = [], phrases = [], followUps = [], filler, unanswered } = subject;
  const declared: [Words, Sense][] = [];
  const add = (words: Words | undefined, sense: Sense): void => {
    if (words) declared.push([words, sense]);
  };
  add(subject, { kind: 'subject' });
  add(unanswered, { kind: 'unanswered' });
  for (const words of names) add(words, { kind: 'subject', means: words.means });
  for (const words of phrases) add(words, { kind: 'phrase', means: words.means });
  for (const words of followUps) add(words, { kind: 'followUp', means: (last) => words.means(last) });
  const measures = subject.kind === 'dataset' ? subject.measures : {};
  for (const [name, words] of Object.entries(measures)) add(words, { kind: 'measure', name });
  for (const [name, field] of Object.entries(fields)) {
    add(field, { kind: 'field', name });
    add(field.loosely, { kind: 'field', name, isWeak: true });
    add(field.verbs, { kind: 'verb', name });
    for (const [value, words] of Object.entries(field.values ?? {}))
      add(words, { kind: 'value', field: name, values: [value] });
  }
  add(filler, { kind: 'filler' });
  return declared;
}
