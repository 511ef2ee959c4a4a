// Places the words that the rules left loose. Their meaning depends on the whole message: a field alone is a grouping
// of a dataset but a column of a list, and "most" ranks by whatever is being measured.
import { canBe, type Kind, type Parts } from '../grammar/sense.ts';
import { arrangeList } from './arrange-list.ts';
import { arrangeMeasure } from './arrange-measure.ts';
import { addParts, looseOf, namesScopeField, type Draft } from './draft.ts';

/** Adds the loose words to the draft's parts. False means that a word finds no place. */
export function arrange(draft: Draft, previous: Parts | undefined): boolean {
  return partsToAdd(draft, previous)?.every((each) => addParts(draft.parts, each)) === true;
}

function partsToAdd(draft: Draft, previous: Parts | undefined): Parts[] | undefined {
  const { subject } = draft;
  if (subject.kind === 'report') return arrangeReport(draft);
  return subject.kind === 'dataset'
    ? arrangeMeasure({ ...draft, subject }, previous)
    : arrangeList({ ...draft, subject }, previous !== undefined);
}

/** A report has nothing to count, rank or filter. Its loose fields are the parts that are asked about. */
function arrangeReport(draft: Draft): Parts[] | undefined {
  const placeable: Kind[] = ['parts', 'subject', 'phrase', 'field', 'separator', 'do'];
  if (!draft.loose.every((term) => placeable.includes(term.sense.kind) || canBe(term, 'filler'))) return undefined;
  const { subject, parts, hints } = draft;
  const asked = looseOf(draft, 'field').flatMap(({ name }) => (name === subject.scope ? [] : { show: [name] }));
  // "Is everything OK?" and "which zones have trouble?" look everywhere.
  const isEverywhere = !parts.scope && subject.scope && (hints.has('all') || namesScopeField(draft));
  return isEverywhere ? [...asked, { scope: 'all' }] : asked;
}
