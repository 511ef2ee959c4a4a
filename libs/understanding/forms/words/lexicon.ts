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
  const put = (key: string, entry: Entry): void => {
    const entries = lexicon.entries.get(key) ?? [];
    if (
      !entries.some(
        (other) => other.sense === entry.sense && !other.isVariant && !other.exact && other.isVerb >= entry.isVerb,
      )
    )
      lexicon.entries.set(key, [...entries, entry]);
  };
  const add = (list: string, sense: Sense, subject?: Subject, isSuffix = false): void => {
    for (const { key, ...spelling } of spellingsOf(list)) {
      const last = spelling.words.at(-1) ?? '';
      const numbered = (isPlural: boolean): Sense =>
        (sense.kind === 'field' || sense.kind === 'subject') && isPlural ? { ...sense, isPlural } : sense;
      const entry = { ...spelling, subject, isSuffix, isVariant: false, sense: numbered(PLURAL.test(last)) };
      put(key, entry);
      for (const word of spelling.words) lexicon.words.add(word);
      if (bySound(key) !== key && key.length > 2) put(bySound(key), { ...entry, isVariant: true });
      if (!subject || spelling.exact || !key.endsWith(last) || last.length < 2) continue;
      const other = otherNumber(last);
      put(key.slice(0, -last.length) + other, { ...entry, isVariant: true, sense: numbered(!PLURAL.test(last)) });
      lexicon.words.add(other);
    }
  };

  for (const { words = '', suffixes = '', sense } of GRAMMAR) {
    add(words, sense);
    add(suffixes, sense, undefined, true);
  }
  for (const subject of subjects) {
    for (const [{ en, ko }, sense] of declarations(subject)) add(`${en},${ko}`, sense, subject);
  }
  return lexicon;
}

/** An abbreviation such as DNS, TLS or CORS is no plural. */
const PLURAL = /^(?!(?:dns|tls|hsts|cors|https|os|ddos|rps|qps|aws|ns|js|series|alias)$).+[^su]s$/;

function otherNumber(word: string): string {
  if (PLURAL.test(word)) return word.replace(/ies$/, 'y').replace(/(?<=ss|us|x|[^a]ch)es$|s$/, '');
  return /(?:s|x|ch)$/.test(word) ? `${word}es` : `${word.replace(/(?<=[^aeiou])y$/, 'ie')}s`;
}

function declarations(subject: Subject): [Words, Sense][] {
  const { fields, names = [], phrases = [], suggests = [], filler, unanswered } = subject;
  const measures = subject.kind === 'dataset' ? subject.measures : {};
  return [
    [subject, { kind: 'subject' }],
    ...(unanswered ? [[unanswered, { kind: 'unanswered' }] satisfies [Words, Sense]] : []),
    ...names.map((name): [Words, Sense] => [name, { kind: 'subject', means: name.means }]),
    ...phrases.map((phrase): [Words, Sense] => [phrase, { kind: 'phrase', means: phrase.means }]),
    ...suggests.map((phrase): [Words, Sense] => [phrase, { kind: 'suggestion', means: phrase.means }]),
    ...Object.entries(measures).map(([name, words]): [Words, Sense] => [words, { kind: 'measure', name }]),
    ...Object.entries(fields).flatMap(([name, field]): [Words, Sense][] => [
      [field, { kind: 'field', name }],
      ...(field.verbs ? [[field.verbs, { kind: 'verb', name }] satisfies [Words, Sense]] : []),
      ...Object.entries(field.values ?? {}).map(([value, words]): [Words, Sense] => [
        words,
        { kind: 'value', field: name, values: [value] },
      ]),
    ]),
    ...(filler ? [[filler, { kind: 'filler' }] satisfies [Words, Sense]] : []),
  ];
}
