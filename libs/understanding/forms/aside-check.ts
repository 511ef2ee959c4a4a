// Decides whether an aside can be passed over, now that the question beside it has been read.
import type { Candidate } from './candidate.ts';
import type { Entry } from './words/lexicon.ts';
import { subjectsTouched, type Words } from './words/look-up.ts';
import { splitTerms } from './words/terms.ts';

/** Whether the aside brings something that the question lacks: "the Worker is slow, what is the p99?" is about Workers. */
export function narrows(
  aside: Words,
  question: Words,
  { subject, form }: Pick<Candidate, 'subject' | 'form'>,
): boolean {
  const isTimed = subject.kind === 'dataset' || subject.time !== undefined;
  if (
    isTimed &&
    !form.window &&
    (hasPastPeriod(aside) || /\b(?:before|after|since|during)\b|이후|전에|부터/i.test(aside.text))
  )
    return true;

  // An ID picks out one thing, whatever is said around it.
  if (
    form.where?.some(
      ({ field, op }) => op === 'is' && subject.fields[field]?.literals?.includes('id') && field === subject.key,
    )
  )
    return false;
  // "They get 403s" narrows a question about traffic, and only explains one about the firewall or a setting.
  if (subject.kind === 'dataset' && subject.implied && !form.by?.includes('status') && hasNumber(aside)) return true;

  // A clause that some subject explains whole is part of the question: "MX는 있는데" (that have an MX record).
  if ([...subjectsTouched(aside)].some((other) => splitTerms(aside, other).unknown.length === 0)) return true;

  const asked = new Set(question.matches.flatMap(({ entries }) => entries.map(({ sense }) => sense)));
  const isNamed = question.matches.some(({ entries }) =>
    entries.some((entry) => entry.subject === subject && entry.sense.kind === 'subject'),
  );
  return wholeWords(aside).some(({ sense, subject: owner }) => {
    if (!owner || asked.has(sense)) return false;
    if (owner !== subject) {
      const namesIt = sense.kind === 'subject' || (sense.kind === 'field' && sense.name === owner.key && !owner.scope);
      return namesIt && !isNamed && owner.kind === subject.kind && owner.scope !== 'self';
    }
    if (sense.kind === 'field') return sense.name !== subject.scope && !form.by && !form.show;
    return sense.kind === 'subject' ? sense.means !== undefined : ['measure', 'value', 'phrase'].includes(sense.kind);
  });
}

function hasNumber({ values }: Words): boolean {
  const times = values.filter(({ senses }) => senses.some(({ kind }) => kind === 'time'));
  return values.some(
    ({ from, senses }) =>
      senses.some(({ kind }) => kind === 'number' || kind === 'literal') &&
      !times.some((time) => time.from <= from && from < time.to),
  );
}

function hasPastPeriod({ values }: Words): boolean {
  return values.some(({ senses }) =>
    senses.some(
      (sense) =>
        sense.kind === 'time' &&
        sense.phrase.kind === 'period' &&
        sense.phrase.past !== undefined &&
        sense.phrase.past !== 'now',
    ),
  );
}

/** In free Korean text, a declared word counts only where it begins a word and has two syllables or more. */
function wholeWords({ matches, tokens }: Words): Entry[] {
  return matches
    .filter(({ from, to }) => tokens[from]?.kind !== 'syllable' || (to - from > 1 && !tokens[from].isAttached))
    .flatMap(({ entries }) => entries.filter(({ isVariant, sense }) => !isVariant || sense.kind !== 'value'));
}
