// The words that the commands about earlier changes share.
import type { Catalog, ChangeKind } from '#libs/sources/kit';
import { createDescriptionReader, slots, type Described, type Description, type Slot } from '#libs/understanding';

/** A clause before an English order, such as "done testing,". */
export const BEFORE = '({before}|) (oops|wait|actually|no|) ((can|could|would) you|) (please|) (just|)';
/** What may follow a Korean verb. A clause may follow only an ending that makes the verb an order. */
export const AFTER = '(해|놔|시켜|) (요|(줘요|줘|주세요|주라|부탁 (해요|합니다|드려요|드립니다)) {after}|)';

const clause = (shape: RegExp): Slot<string> => ({ shape, read: (typed) => typed });

export const describingSlots = {
  before: clause(/.{1,100}?(?:[,.!;] | [-–—] )(?=\w)/),
  change: slots.description,
  after: clause(/(?<= ).{1,100}?/),
};

export interface ChangeWords {
  read: (described: Described, implied?: string) => Description<ChangeKind>;
  /** Whether the words name a kind of change that has a time limit, such as a block. */
  namesTimed: (description: Description<ChangeKind>) => boolean;
}

export function changeWords(catalogs: Pick<Catalog, 'changes'>[]): ChangeWords {
  const actions = catalogs.flatMap(({ changes }) => changes?.actions ?? []);
  const isTimed = (name: string): boolean => actions.some((action) => action.name === name && action.timed);
  const kinds = catalogs.flatMap(({ changes }) => changes?.kinds ?? []);
  return {
    read: createDescriptionReader(kinds),
    namesTimed: ({ main, aside }) =>
      (main.kinds.length > 0 ? main : aside).kinds.some((kind) => kind.actions.every(isTimed)),
  };
}
