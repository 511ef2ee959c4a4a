// How a follow-up changes what is shown.
import type { Form } from '#libs/messages';
import { fieldsSplitBy } from '../../subjects/traits.ts';
import { hasCondition } from '../conditions.ts';
import { usualShown, type Edit } from './edit.ts';

/** After an error rate, "except 503" or a threshold still needs the rate, which the new filter would distort. */
export function spoilsRate(edit: Edit): boolean {
  const { previous, parts, narrowing } = edit;
  const needsRate = previous.having !== undefined || narrowing.some(({ not }) => not);
  return needsRate && !parts.show && (previous.show ?? []).some((name) => isNarrowedRate(name, edit));
}

function isNarrowedRate(measure: string, { subject, narrowing }: Edit): boolean {
  return fieldsSplitBy(subject, [measure]).some((field) => hasCondition(field, narrowing));
}

/** A hit ratio among misses would be 0%, so a filter on what a rate divides asks for counts. */
export function editShow(form: Form, edit: Edit): void {
  const { previous, parts, adds, removed } = edit;
  if (!parts.show) form.show = previous.show?.filter((name) => !removed.includes(name) && !isNarrowedRate(name, edit));
  else if (adds) form.show = [...new Set([...(previous.show ?? usualShown(edit)), ...parts.show])];
}

export function showsShare({ share, by, show = [] }: Form, { subject }: Edit): boolean {
  const isPercent = (name: string): boolean => subject.kind === 'dataset' && subject.measures[name]?.unit === 'percent';
  return share !== undefined || !!by?.length || show.some(isPercent);
}
