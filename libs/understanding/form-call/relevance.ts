// Chooses the subjects that a message may be about.
import { label, type Subject } from '#libs/forms';
import { senseOf } from '../forms/grammar/sense.ts';
import type { Words } from '../forms/words/look-up.ts';
import { scheduleNotices } from '../schedule-warnings.ts';
import { findMentions, is, says, sensesOf, type Said } from './message/mentions.ts';
import type { Question } from './message/question.ts';

const ASKS_WHY = /\b(?:whys?|how come|root cause|what(?:'?s| is| was)? caus)|왜|원인|이유가|어째서/i;
const MAX_SUBJECTS = 6;
/** A subject that scores under this part of the best score shares only a stray word with the message. */
const MIN_PART_OF_BEST = 0.4;

/** Returns what the message says about each subject that it touches, likeliest first. */
export function relevantSubjects(words: Words, question: Question): Said[] {
  const all = question.subjects.map((subject) => findMentions(words, subject));
  // No form gives a cause, or repeats itself. "Hourly" may be a schedule, but it is more often a grouping.
  const hasGrain = all.some((said) => sensesOf(said, 'time').some(({ phrase }) => phrase.kind === 'grain'));
  if (ASKS_WHY.test(words.text) || (!hasGrain && scheduleNotices(question.text).length > 0)) return [];

  const mostUnknown = Math.max(...all.map(unknownWords));
  const scored = all
    .filter((said) => isCandidate(said, question))
    .map((said) => ({ said, score: evidence(said, question) + mostUnknown - unknownWords(said) }))
    .toSorted((a, b) => b.score - a.score);
  const [best] = scored;
  const close = scored.filter(({ score }) => score >= (best?.score ?? 0) * MIN_PART_OF_BEST);
  // A follow-up cannot be read without the last form's subject, however little of it the message names.
  const last = scored.find(({ said }) => said.subject.name === question.lastForm?.of);
  // A setting can be asked about in any words, so a host is enough to bring in the subject that has the settings.
  const settings = best && all.find((said) => said.subject.scope === 'self' && namesHost(said));
  const ranked = [
    best?.said,
    last?.said,
    ...close.slice(0, 2).map(({ said }) => said),
    settings,
    ...close.map(({ said }) => said),
  ];
  return [...new Set(ranked)].filter((said) => said !== undefined).slice(0, MAX_SUBJECTS);
}

function namesHost(said: Said): boolean {
  return sensesOf(said, 'literal').some(({ shape }) => shape === 'host');
}

function isCandidate(said: Said, question: Question): boolean {
  const { subject } = said;
  const { subjects, topics } = question;
  if (subject.name === question.lastForm?.of) return true;
  // "Slow queries in the DB" has a word of DNS queries, but its topics are another source's.
  const isElsewhere = topics.length > 0 && !subjects.some((each) => isOnTopic(each, question));
  if (isElsewhere) return isNamedOutright(said) || explainsAll(said);
  const mayBeMeant = subject.implied === true || suitedLiterals(said).some((shape) => shape !== 'host');
  return (
    touched(said) > 0 || hasOwnName(said) || hasForm(subject, question) || (mayBeMeant && isOnTopic(subject, question))
  );
}

/** "Pages" is too common a word for the rules to take as the product, but a model can tell. */
function hasOwnName({ subject, text }: Said): boolean {
  return text
    .toLowerCase()
    .split(/[^a-z]+/)
    .includes(subject.name);
}

/** "auth-edge exceptions" has the topic of logs, and may as well be about a Worker of that name. */
function explainsAll(said: Said): boolean {
  return said.unknown.length === 0 && says(said, 'literal') && says(said, 'value', 'measure');
}

function isNamedOutright({ subject, mentions }: Said): boolean {
  const stem = (words: string): string => words.toLowerCase().replaceAll(/\s|s$/g, '');
  const labels = [label(subject, 'en'), label(subject, 'ko')].map(stem);
  return mentions.some(({ typed }) => labels.includes(stem(typed)));
}

/** The shapes of the message's literals that one of the subject's fields takes. */
function suitedLiterals(said: Said): string[] {
  const shapes: string[] = Object.values(said.subject.fields).flatMap(({ literals = [] }) => literals);
  return sensesOf(said, 'literal').flatMap(({ shape }) => (shape !== 'name' && shapes.includes(shape) ? shape : []));
}

function evidence(said: Said, question: Question): number {
  const { subject } = said;
  const suited = suitedLiterals(said).reduce((sum, shape) => sum + (shape === 'host' ? 0.5 : 1.5), 0);
  // "The last 20" and "who" ask for entries of a log, and not for a figure.
  const asksForEntries = said.mentions.some(
    (mention) => senseOf(mention, 'rank')?.of === 'time' || is(mention, 'when'),
  );
  const clues: [isPresent: boolean, weight: number][] = [
    [hasForm(subject, question), 2],
    [says(said, 'subject') || hasOwnName(said), 1],
    [hasOwnName(said), 1],
    [says(said, 'measure'), 1],
    [isOnTopic(subject, question), 1],
    [subject.implied === true, 0.5],
    [asksForEntries && subject.kind === 'resource' && subject.time !== undefined, 2],
  ];
  return clues.reduce((sum, [isPresent, weight]) => sum + (isPresent ? weight : 0), touched(said) + suited);
}

function touched({ mentions }: Said): number {
  return mentions.filter((mention) => is(mention, 'subject', 'phrase', 'measure', 'field', 'value', 'verb')).length;
}

/** Korean is unknown a syllable at a time, and a word has about two. */
function unknownWords({ unknown }: Said): number {
  return unknown.reduce((sum, typed) => sum + (/^\w/.test(typed) ? 1 : 0.5), 0);
}

function hasForm({ name }: Subject, { lastForm, nearestForms }: Question): boolean {
  return [lastForm, ...nearestForms].some((form) => form?.of === name);
}

function isOnTopic(subject: Subject, { topics }: Question): boolean {
  return subject.topics.some((topic) => topics.includes(topic));
}
