// A form's periods must be the message's, and the message's must be in the form. Two spellings are one period if they
// mean the same instants, so "yesterday" may come back as its date.
import { isDeepStrictEqual } from 'node:util';
import { OpsError, type Clock } from '#libs/base';
import { readComparison, refinePeriod, resolveRange, type TimePhrase } from '#libs/forms';
import type { Form } from '#libs/messages';
import type { Parts } from '../../forms/grammar/sense.ts';
import type { Question } from '../message/question.ts';
import { says, sensesOf, shorthandsOf, type Said } from '../message/mentions.ts';
import { filtersOf } from './uses.ts';

const STEP_BACK = 'the period before';

/** Returns a period of the form that the message and the last form do not give. */
export function inventedPeriod(form: Form, said: Said, { lastForm, clock }: Question): string | undefined {
  const phrases = sensesOf(said, 'time').map(({ phrase }) => phrase);
  const spoken = (isAhead: boolean): string[] => phrases.flatMap((phrase) => readings(phrase, said, lastForm, isAhead));
  const isAmong = (period: string, known: (string | undefined)[]): boolean =>
    known.some((other) => other !== undefined && isSamePeriod(period, other, clock));

  const { window, compare } = form;
  // A shorthand such as "expiring soon" brings its own period.
  const given = [...shorthandsOf(said), ...(lastForm ? [lastForm] : [])];
  // "Against last week" sets this week beside it.
  const implied = [
    ...phrases.map((phrase) => (phrase.kind === 'step' ? phrase.window : undefined)),
    compare?.replace(/^yesterday$/, 'today').replace(/^last (?=\D+$)/, 'this '),
  ];
  if (window && !isAmong(window, [...spoken(false), ...implied, ...given.map((each) => each.window)])) return window;

  const compares = says(said, 'versus', 'versusAfter', 'compare', 'growth');
  const isBeside = compares || phrases.length > 1 || phrases[0]?.kind === 'step' || lastForm !== undefined;
  const comparable = [...(isBeside ? spoken(false) : []), compares ? STEP_BACK : undefined, lastForm?.compare];
  if (compare && !isAmong(compare, comparable)) return compare;

  const earlier = given.flatMap((each) => [each.window, ...datesOf(each).map(({ period }) => period)]);
  return datesOf(form).find(
    ({ field, period }) => !isAmong(period, [...spoken(said.subject.fields[field]?.ahead === true), ...earlier]),
  )?.period;
}

export function holdsPeriod(form: Form, phrase: TimePhrase, said: Said, { lastForm, clock }: Question): boolean {
  if (phrase.kind === 'grain') return phrase.grain === 'auto' ? form.grain !== undefined : form.grain === phrase.grain;
  const { subject } = said;
  const dates = datesOf(form).map(({ period }) => period);
  // Beside things that have no history, "now" means "as they are", and "recently" means the newest first.
  const isTimeless = subject.kind === 'resource' && subject.time === undefined;
  if (isTimeless && (phrase.past === 'now' || (phrase.past === 'recently' && form.order))) return true;
  const meant = [false, true].flatMap((isAhead) => readings(phrase, said, lastForm, isAhead));
  return [form.window, form.compare, ...dates].some(
    (period) => period !== undefined && meant.some((other) => isSamePeriod(period, other, clock)),
  );
}

/** Lists what a phrase can stand for: alone, within the last form's window, or together with another phrase. */
function readings(phrase: TimePhrase, said: Said, lastForm: Form | undefined, isAhead: boolean): string[] {
  if (phrase.kind === 'grain') return [];
  if (phrase.kind === 'step') return [phrase.words, ...(phrase.past === undefined ? [] : [phrase.past])];
  const own = isAhead ? (phrase.ahead ?? phrase.past) : phrase.past;
  if (own === undefined) return [];
  const others = sensesOf(said, 'time').flatMap(({ phrase: other }) =>
    other !== phrase && other.kind === 'period' ? (other.past ?? []) : [],
  );
  // `refinePeriod` gives back its second argument when the two do not combine.
  const narrowed = others.map((other) => refinePeriod(own, other)).filter((period) => !others.includes(period));
  const within = [...others, ...(lastForm?.window ? [lastForm.window] : [])].map((wider) => refinePeriod(wider, own));
  return [own, ...within, ...narrowed];
}

function datesOf(form: Parts): { field: string; period: string }[] {
  return filtersOf(form).flatMap(({ field, op, values }) =>
    op === 'within' ? { field, period: String(values[0]) } : [],
  );
}

function isSamePeriod(a: string, b: string, clock: Clock): boolean {
  if (readComparison(a) === readComparison(b)) return true;
  try {
    return isDeepStrictEqual(resolveRange(a, clock), resolveRange(b, clock));
  } catch (error) {
    // A step back, such as "1 week earlier", has no instants of its own.
    if (error instanceof OpsError) return false;
    throw error;
  }
}
