import type { ProgramFunction, Runbook } from '#libs/sources/kit';

/** The `docs` global of a program. Recipes call the same functions. */
export type DocsApi = {
  search: ProgramFunction<{ pages: Hit[] }>;
  fetch: ProgramFunction<{ id: string; title: string; text: string }>;
  /** Takes phrases separated by commas, and gives the page that is about the first phrase that has one. */
  match: ProgramFunction<{ page: Runbook | null }>;
};

/** A page that a search found. */
export interface Hit {
  /** The page's path within the runbook folder. */
  id: string;
  title: string;
  excerpt: string;
}
