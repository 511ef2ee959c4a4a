import { clip } from '#libs/base';

/** How much of an answer a message shows. */
export interface Sizes {
  /**
   * The character limit that applies separately to the headline, the paragraphs, the code, the notices and the links.
   */
  text: number;
  /** The most characters in one cell, title, fact or line of `evidence.basis`. */
  line: number;
  /** The most rows in a table. This also limits the number of facts, and of lines of `evidence.basis`. */
  rows: number;
  columns: number;
  tables: number;
}

/** Shortens texts and lists, and remembers whether anything was cut. */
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
