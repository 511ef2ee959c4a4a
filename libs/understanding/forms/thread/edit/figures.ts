// How a follow-up changes what is shown.
import type { Condition, Form } from '#libs/messages';
import { hasHint, hasLoose, isSame, type Draft } from '../../draft/draft.ts';
import { senseOf } from '../../grammar/sense.ts';
import { fieldsSplitBy, usualFigure } from '../../subjects/traits.ts';
import { hasCondition } from '../conditions.ts';
import { usualShown, type Edit } from './edit.ts';

/** These make a figure of a noun. 수 is "number", 순 "unique", and 몇 "how many". */
const FIGURE = /uniq|uv|count|many|volume|유니크|고유|[수순몇량]/i;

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
  const stays = (name: string): boolean =>
    !removed.includes(name) && !isNarrowedRate(name, edit) && !isCountedInstead(name, edit);
  if (!parts.show) form.show = previous.show?.filter(stays);
  else if (adds) form.show = [...new Set([...(previous.show ?? usualShown(edit)), ...parts.show])];
}

/** After a time or a size, "how many?" and a bare "errors?" ask for a count. */
function isCountedInstead(measure: string, edit: Edit): boolean {
  const { subject, loose, parts } = edit;
  if (subject.kind !== 'dataset' || !['ms', 'bytes'].includes(subject.measures[measure]?.unit ?? '') || !subject.scope)
    return false;
  const namesEvents = loose.length === 1 && senseOf(loose[0], 'condition')?.namesSubject === true;
  return (
    (hasLoose(edit, 'count') && !parts.count && !parts.top) ||
    (namesEvents && !hasHint(edit, 'only', 'pronoun', 'place'))
  );
}

export function showsShare({ share, by, show = [] }: Form, { subject }: Edit): boolean {
  const measures = subject.kind === 'dataset' ? show.map((name) => subject.measures[name]) : [];
  const groupsHaveShares = !!by?.length && measures[0]?.unit !== 'ms';
  return share !== undefined || groupsHaveShares || measures.some((measure) => measure?.unit === 'percent');
}

/** Some words of a follow-up only say what is being talked about, and must not change the figure. */
export function withoutMentions(draft: Draft, previous: Form): Draft {
  const { show, where, ...parts } = draft.parts;
  const asked = where?.filter((condition) => !restatesRate(condition, draft, previous));
  return {
    ...draft,
    parts: {
      ...parts,
      ...(show && !saysWhose(draft, previous) && { show }),
      ...(asked?.length && { where: asked }),
    },
  };
}

/** After the 5xx rate, "server errors only" and "back to the errors" are about that rate. */
function restatesRate(condition: Condition, draft: Draft, { show = [] }: Form): boolean {
  const { subject, parts } = draft;
  if (subject.kind !== 'dataset' || parts.show || hasLoose(draft, 'count')) return false;
  const rated = show.flatMap((name) => subject.measures[name]?.rateOf ?? []);
  // "Not the 4xx" leaves out what the rate never had.
  const isOtherClass = ({ field, values }: Condition): boolean =>
    field === condition.field &&
    condition.values.every((value) => String(value)[0] !== String(values[0])[0]) &&
    String(values[0]).endsWith('xx');
  if (condition.not) return rated.some(isOtherClass);
  return hasHint(draft, 'only', 'return') && rated.some((each) => isSame(each, condition));
}

/** In "UK visitors only", the noun says whose traffic is meant. */
function saysWhose(draft: Draft, { by }: Form): boolean {
  const { subject, parts, loose, hints } = draft;
  const [noun, ...others] = loose.filter(({ sense }) => sense.kind === 'measure');
  if (!noun || others.length > 0 || !parts.where || hasLoose(draft, 'count') || subject.kind !== 'dataset')
    return false;
  const name = senseOf(noun, 'measure')?.name ?? '';
  const narrows = subject.measures[name]?.countsPeople
    ? hints.has('only') || (by !== undefined && !parts.by)
    : hints.has('only') && name === usualFigure(subject);
  return narrows && !FIGURE.test(noun.typed);
}
