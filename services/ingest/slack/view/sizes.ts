import { clip } from '#libs/base';

/** How much of an answer a message shows. */
export interface Sizes {
  /** Characters of the headline, and of all the paragraphs, code, notices or links. */
  text: number;
  /** Characters of a cell, title, fact or line of the basis. */
  line: number;
  /** Rows of a table, facts, and lines of the basis. */
  rows: number;
  columns: number;
  tables: number;
}

/** Shortens things, and remembers whether it had to. */
export interface Cutter {
  fit: typeof clip;
  take: <Item>(items: Item[], max: number) => Item[];
  hasCut: () => boolean;
}

export function createCutter(): Cutter {
  let isCut = false;
  return {
    fit(text, max) {
      isCut ||= text.length > max;
      return clip(text, max);
    },
    take(items, max) {
      isCut ||= items.length > max;
      return items.slice(0, max);
    },
    hasCut: () => isCut,
  };
}
