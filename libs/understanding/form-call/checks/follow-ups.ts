// A follow-up keeps what it does not mention. A form that forgets a part of the last question answers a wider one.
import type { Condition, Form } from '#libs/messages';
import type { Question } from '../message/question.ts';
import { namesField, says, sensesOf, shorthandsOf, type Said } from '../message/mentions.ts';
import { filtersOf, placesOf } from './uses.ts';

export function findForgotten(form: Form, said: Said, { lastForm, lastText, places }: Question): string | undefined {
  const { subject, hints } = said;
  if (hints.has('anew')) return undefined;
  const namesPlace = sensesOf(said, 'literal').some(({ shape }) => shape === 'host');
  const isAcrossPlaces = says(said, 'all', 'everywhere') || namesField(said, subject.scope ?? '');
  const listsPlaces = subject.scope === 'self' && says(said, 'subject');
  const hadPlace = [...places, ...placesOf(lastForm)].length > 0;
  if (subject.scope && hadPlace && placesOf(form).length === 0 && !namesPlace && !isAcrossPlaces && !listsPlaces)
    return 'the scope';

  const refersBack = (['pronoun', 'back', 'also'] as const).some((hint) => hints.has(hint));
  const standsAlone = says(said, 'subject') || (namesPlace && says(said, 'measure', 'field', 'value', 'phrase'));
  if (standsAlone && !refersBack) return undefined;
  if (!lastForm) return lastText === undefined ? undefined : 'a question that no form answered';
  if (lastForm.of !== form.of && !hints.has('pronoun')) return undefined;

  const rates = subject.kind === 'dataset' ? (form.show ?? []).map((name) => subject.measures[name]?.splits) : [];
  const lost = filtersOf(lastForm).find(
    (earlier) => !isKept(earlier, form) && !rates.includes(earlier.field) && !isMentioned(earlier, said),
  );
  if (lost) return `the condition on ${lost.field}`;
  return lastForm.of === form.of && lastForm.window && !form.window ? 'the period' : undefined;
}

/** New values may replace a field's old ones, but the old ones cannot be turned round unasked. */
function isKept({ field, values, not = false }: Condition, form: Form): boolean {
  return filtersOf(form).some(
    (each) =>
      each.field === field && ((each.not ?? false) === not || each.values.some((value) => !values.includes(value))),
  );
}

function isMentioned({ field, values }: Condition, said: Said): boolean {
  const named = [...sensesOf(said, 'value'), ...sensesOf(said, 'literal')].flatMap((sense) => sense.values);
  const implied = shorthandsOf(said).flatMap(filtersOf);
  return (
    namesField(said, field) ||
    named.some((value) => values.includes(value)) ||
    implied.some((each) => each.field === field)
  );
}
