// Tells whether a page is about a phrase. A search gives the nearest page even if none fits, and a runbook that is
// linked unasked must fit.
import type { Page } from './page.ts';
import { searchTerms } from './terms.ts';

/**
 * A page is about a phrase if its file name, title and tags have every word of it. Its text counts only for a phrase
 * with a code, such as "error 526", because text mentions many things in passing.
 */
export function isAbout({ id, title, tags, text }: Page, phrase: string): boolean {
  const terms = searchTerms(phrase);
  if (terms.length === 0) return false;
  const named = new Set(searchTerms(`${id} ${title} ${tags}`));
  if (terms.every((term) => named.has(term))) return true;
  const hasCode = terms.length > 1 && terms.some((term) => /^\d+$/.test(term));
  return hasCode && ` ${searchTerms(text).join(' ')} `.includes(` ${terms.join(' ')} `);
}
