import { SILENT } from '../vocabulary/index.ts';
import type { Phrasing } from '../phrasing/phrasing.ts';
import { declared, isAny, isFunctionWord, parseNeeds, type Term } from '../phrasing/term.ts';
import type { Candidate } from './read-recipe.ts';

const MAX_NEAREST = 3;
/** The concepts that only say where to look. They are no reason to suggest one recipe rather than another. */
const PLACES = 'site cloudflare account';

/**
 * Returns the recipes to suggest for a message. They share a topic and a subject with the message, and are ranked by
 * how many of their required concepts the message has.
 */
export function nearestRecipes(
  terms: Term[],
  candidates: Candidate[],
  topics: string[],
  sources: Phrasing[],
): string[] {
  const said = terms.filter((term) => !isAny(term, `${SILENT} zone hours`));
  const subjects = said.filter((term) => !isFunctionWord(term) && !isAny(term, PLACES));
  const scored = candidates
    .filter(
      ({ recipe, needs }) => declared.hasAny(subjects, needs) && recipe.topics.some((topic) => topics.includes(topic)),
    )
    .map(({ recipe, needs }) => {
      const all = parseNeeds(needs);
      const met = all.filter((choices) => declared.hasAny(said, choices.join(' '))).length;
      return { name: recipe.name, score: met + met / all.length };
    });
  const near = scored.sort((a, b) => b.score - a.score).map(({ name }) => name);
  const general = sources.flatMap(({ suggestions = [] }) =>
    suggestions.filter(({ needs }) => declared.hasAll(terms, needs)),
  );
  return [...new Set([...near, ...general.flatMap(({ recipes }) => recipes)])].slice(0, MAX_NEAREST);
}
