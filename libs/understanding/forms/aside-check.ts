// Decides whether an aside can be passed over, now that the question beside it has been read.
import type { Subject } from '#libs/forms';
import type { Candidate } from './candidate.ts';
import { isInventory, isLog, takesShape } from './subjects/traits.ts';
import type { Entry } from './words/lexicon.ts';
import { subjectsTouched, type Words } from './words/look-up.ts';
import { splitTerms } from './words/terms.ts';

type Reading = Pick<Candidate, 'subject' | 'form'>;

/** Words that tie the question to a time: 이후 is "after", 전에 "before" and 부터 "since". */
const TIME_LINK = /\b(?:before|after|since|during)\b|이후|전에|부터/i;

/** Whether the aside has something that the question lacks: "the Worker is slow, what is the p99?" is about Workers. */
export function narrows(aside: Words, question: Words, reading: Reading): boolean {
  if (givesPeriod(aside, reading)) return true;
  if (picksById(reading)) return false;
  // A report covers whatever is said of a site, unless it disclaims that. With no site named, the trouble may be a
  // database's.
  const { subject, form } = reading;
  if (subject.kind === 'report') return (form.scope ?? form.show) === undefined || isDisclaimed(aside, subject);
  if (subject.implied && !saysWhat(question, reading)) return true;
  // "We were threatened, anything on any domain?" is more than a list of the zones.
  if (subject.scope === 'self' && !(form.show ?? form.where ?? form.count ?? form.by)) return true;
  if (givesName(aside, reading) || givesValue(aside, reading)) return true;
  if (splitTerms(aside, subject).unknown.length > 0 && isComplete(reading))
    return subject.kind === 'dataset' && addedWords(aside, question).some((entry) => isValueOf(subject, entry));
  return isExplained(aside, reading) || addsWord(aside, question, reading);
}

/**
 * A subject that needs no naming fits almost any words, so the question must ask something without the aside's help.
 * "What is HSTS?" has nowhere to look, and "how many last week?" does not say of what.
 */
function saysWhat(question: Words, { subject, form }: Reading): boolean {
  if (Object.keys(form).every((part) => part === 'of' || part === 'show')) return false;
  return (
    splitTerms(question, subject).ownWords > 0 ||
    (subject.kind === 'dataset' && (form.where ?? form.share ?? form.grain) !== undefined)
  );
}

/** A question that says where to look and what to look for leaves nothing for a statement's words to supply. */
function isComplete({ subject, form: { scope, where, show = [], window } }: Reading): boolean {
  if (!Array.isArray(scope)) return false;
  return isInventory(subject)
    ? show.length > 0 || where !== undefined
    : window !== undefined && (isLog(subject) || !!where);
}

function isDisclaimed(aside: Words, report: Subject): boolean {
  return wholeWords(aside).some(({ subject, sense }) => subject === report && sense.kind === 'unanswered');
}

/** "It broke yesterday, any 500s?". */
function givesPeriod(aside: Words, { subject, form }: Reading): boolean {
  return !isInventory(subject) && !form.window && (hasPastPeriod(aside) || TIME_LINK.test(aside.text));
}

/** An ID picks out one thing, whatever is said around it. */
function picksById({ subject, form: { where = [] } }: Reading): boolean {
  return where.some(({ field, op }) => field === subject.key && op === 'is' && takesShape(subject.fields[field], 'id'));
}

/** "Img-resize keeps failing, what is its CPU time?" is about that one Worker. */
function givesName({ values }: Words, { subject, form: { where = [] } }: Reading): boolean {
  const isOfAll = subject.kind === 'dataset' && !subject.scope && !where.some(({ field }) => field === subject.key);
  return (
    isOfAll && values.some(({ senses }) => senses.some((sense) => sense.kind === 'literal' && sense.shape === 'name'))
  );
}

/** "They get 403s" narrows a question about traffic, and only explains one about the firewall or a setting. */
function givesValue(aside: Words, { subject, form }: Reading): boolean {
  return subject.kind === 'dataset' && subject.implied === true && !form.by?.includes('status') && hasNumber(aside);
}

/** A clause that some subject explains whole is part of the question: "MX는 있는데" (that have an MX record). */
function isExplained(aside: Words, reading: Reading): boolean {
  // Beside a figure, "the deploy went out" only tells what happened.
  const others = [...subjectsTouched(aside)].filter((subject) => !isLog(subject) || reading.subject.kind !== 'dataset');
  return others.some((subject) => splitTerms(aside, subject).unknown.length === 0);
}

/** Whether the aside has a declared word that would change the reading: one of its subject's, or another subject. */
function addsWord(aside: Words, question: Words, reading: Reading): boolean {
  const asked = question.matches.flatMap(({ entries }) => entries);
  const isNamed = asked.some(({ subject, sense }) => subject === reading.subject && sense.kind === 'subject');
  return addedWords(aside, question).some((entry) =>
    entry.subject === reading.subject ? addsPart(entry, reading) : !isNamed && namesRival(entry, reading.subject),
  );
}

function addedWords(aside: Words, question: Words): Entry[] {
  const asked = question.matches.flatMap(({ entries }) => entries);
  return wholeWords(aside).filter((entry) => !asked.some(({ sense }) => sense === entry.sense));
}

/** "Japan is affected" says whose events matter, however complete the question is. */
function isValueOf(subject: Subject, entry: Entry): boolean {
  return entry.subject === subject && subject.implied === true && ['value', 'phrase'].includes(entry.sense.kind);
}

function addsPart({ sense }: Entry, { subject, form }: Reading): boolean {
  if (sense.kind === 'field') return sense.name !== subject.scope && !form.by && !form.show;
  return sense.kind === 'subject' ? sense.means !== undefined : ['measure', 'value', 'phrase'].includes(sense.kind);
}

function namesRival({ sense, subject: rival }: Entry, subject: Subject): boolean {
  if (rival?.kind !== subject.kind || rival.scope === 'self') return false;
  return sense.kind === 'subject' || (sense.kind === 'field' && sense.name === rival.key && !rival.scope);
}

/** A number or a literal that is no part of a time phrase. */
function hasNumber({ values }: Words): boolean {
  const times = values.filter(({ senses }) => senses.some(({ kind }) => kind === 'time'));
  return values.some(
    ({ from, senses }) =>
      senses.some(({ kind }) => kind === 'number' || kind === 'literal') &&
      !times.some((time) => time.from <= from && from < time.to),
  );
}

function hasPastPeriod({ values }: Words): boolean {
  const phrases = values.flatMap(({ senses }) =>
    senses.flatMap((sense) => (sense.kind === 'time' ? sense.phrase : [])),
  );
  return phrases.some((phrase) => phrase.kind === 'period' && phrase.past !== undefined && phrase.past !== 'now');
}

/** In free Korean text, a declared word counts only where it begins a word and has two syllables or more. */
function wholeWords({ matches, tokens }: Words): Entry[] {
  return matches
    .filter(({ from, to }) => tokens[from]?.kind !== 'syllable' || (to - from > 1 && !tokens[from].isAttached))
    .flatMap(({ entries }) => entries.filter((entry) => !isChanceVariant(entry)));
}

/** A maintenance "window" is not the singular of Windows. */
function isChanceVariant({ isVariant, sense, words }: Entry): boolean {
  return isVariant && sense.kind === 'value' && words.length === 1;
}
