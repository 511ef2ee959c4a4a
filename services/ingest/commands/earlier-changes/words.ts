// The words that the commands about earlier changes share.
import type { Catalog, ChangeKind } from '#libs/sources/kit';
import { createDescriptionReader, slots, type Described, type Description, type Slot } from '#libs/understanding';

/** What may come before an English verb: a clause such as "done testing,", and the ways to lead into an order. */
export const BEFORE = `({before}|) (oops|wait|actually|no|)
  ((can|could|would) (you|we)|(we|you) (can|should|need to)|let's|go ahead and|time to|) (please|) (just|now|)`;
/** What may follow a Korean verb. A clause may follow only an ending that makes the verb an order. */
export const AFTER =
  '(해|놔|시켜|) (요|하자|ㄱㄱ|(하자|줘요|줘|주세요|주라|부탁 (해요|합니다|드려요|드립니다)) {after}|)';

const clause = (shape: RegExp): Slot<string> => ({ shape, read: (typed) => typed });

export const describingSlots = {
  before: clause(/(?!(?:no|wait|actually)\W)\S.{0,100}?(?:[,.!;] | (?:[-–—]|so) )(?=\w)/),
  // A verb of either language matches anywhere, so these say which side its object is on. It comes before a verb only in
  // a Korean message, and after only an English verb: "why did the block end" and "해제된 차단 목록" give no order.
  head: clause(/(?=.*[가-힣]).+?/),
  tail: clause(/(?<=[a-z])[ ,].*?/),
  /** The object inside an English verb, as in "turn it off". */
  change: slots.description,
  after: clause(/(?:(?<= )|[.!~]+ ).{1,100}?/),
};

export type DescribingValues = Record<keyof typeof describingSlots, string>;

/** Puts the parts of a verb's object together. */
export function described({
  before,
  head = '',
  change = '',
  tail = '',
  after,
}: Partial<DescribingValues>): Described & { change: string } {
  return { before, change: (head + change + tail).trim(), after };
}

export interface ChangeWords {
  read: (words: Described, implied?: string) => Description<ChangeKind>;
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
