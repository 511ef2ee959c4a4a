import type { ProgramFunction } from '#libs/sources/kit';

/** The `docs` global of a program. Recipes call the same functions. */
export type DocsApi = {
  search: ProgramFunction<{ pages: Hit[] }>;
  fetch: ProgramFunction<{ id: string; title: string; text: string }>;
};

/** A page that a search found. */
export interface Hit {
  /** The page's path within the runbook folder. */
  id: string;
  title: string;
  excerpt: string;
}
