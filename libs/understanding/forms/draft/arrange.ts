// Places the words that the rules left loose. Their meaning depends on the whole message: a field alone is a grouping
// of a dataset but a column of a list, and "most" ranks by whatever is being measured.
import type { Parts } from '../grammar/sense.ts';
import { arrangeList } from './arrange-list.ts';
import { arrangeMeasure } from './arrange-measure.ts';
import { addParts, type Draft } from './draft.ts';

/** Adds the loose words to the draft's parts. False means that a word finds no place. */
export function arrange(draft: Draft, previous: Parts | undefined): boolean {
  const { subject, parts } = draft;
  const added =
    subject.kind === 'dataset'
      ? arrangeMeasure({ ...draft, subject }, previous)
      : arrangeList({ ...draft, subject }, previous !== undefined);
  return added?.every((each) => addParts(parts, each)) === true;
}
