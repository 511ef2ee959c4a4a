import type { z } from 'zod';
import type { Phrasing } from './phrasing.ts';

/** What the matcher needs to know of a source: its words, and the recipes that they can lead to. */
export interface SourceWords {
  /** Its vocabulary, and the patterns that match a message to a recipe or a change. */
  phrasing: Phrasing;
  /** Puts quotation marks around the free words of a search, so that a pattern can take them as one value. */
  quote?: (message: string) => string;
  recipes: ReadSignature[];
  changes?: { recipes: RecipeSignature[] };
}

/** A recipe is chosen only when the values in the message pass its `params`. */
export interface RecipeSignature {
  name: string;
  params: z.ZodType;
}

export interface ReadSignature extends RecipeSignature {
  topics: string[];
}
