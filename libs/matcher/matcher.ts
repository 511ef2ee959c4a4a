import { MAX_TEXT_CHARS } from '#libs/messages';
import type { Catalog } from '#libs/source';
import { clausesOf, isUnclear } from './clauses.ts';
import { general } from './general/index.ts';
import { asksMeaning, changeOf, courtesyOf } from './intent.ts';
import { createLexicon } from './lexicon.ts';
import { changeCallFor, type OrderCandidate } from './change-call.ts';
import { hasAny } from './phrasing.ts';
import { callFor, type Candidate, nearestRecipes } from './recipe-call.ts';
import type { Matcher } from './ruling.ts';
import { readTerms } from './terms.ts';

/** The rule stage: pure, and linear in the length of the message. */
export function createMatcher(catalogs: Pick<Catalog, 'recipes' | 'changes' | 'phrasing'>[]): Matcher {
  const phrasings = [...catalogs.map(({ phrasing }) => phrasing), general];
  const lexicon = createLexicon(phrasings.map(({ vocabulary }) => vocabulary));
  const sheets = phrasings.flatMap(({ topics }) => Object.entries(topics));
  const changes = phrasings.flatMap(({ changes }) => changes);
  const candidates = catalogs.flatMap(({ recipes, phrasing }) =>
    recipes.flatMap((recipe) => (phrasing.patterns[recipe.name] ?? []).map((p): Candidate => ({ ...p, recipe }))),
  );
  const orders = catalogs.flatMap(({ changes, phrasing }) =>
    (changes?.recipes ?? []).flatMap((recipe): OrderCandidate[] => {
      const pattern = phrasing.orders?.[recipe.name];
      return pattern ? [{ ...pattern, recipe }] : [];
    }),
  );

  return (text, previous) => {
    if (text.length > MAX_TEXT_CHARS) return { intent: 'unsure', topics: [], nearest: [] };
    const terms = readTerms(text, lexicon);
    const courtesy = courtesyOf(terms);
    if (courtesy) return { intent: 'other', topics: [], nearest: [], courtesy };

    const topics = sheets.filter(([, concepts]) => hasAny(terms, concepts)).map(([topic]) => topic);
    const hints = { topics, nearest: nearestRecipes(terms, candidates, topics) };
    const clauses = clausesOf(terms);
    const moods = new Set(clauses.map(({ mood }) => mood));
    if (moods.has('order')) {
      const change = changeOf(clauses, changes);
      const order = orders.find(({ action }) => change.intent === 'write' && action === change.action);
      const recipe = order && changeCallFor(text, terms, order);
      return { ...change, ...hints, ...(recipe && { recipe }) };
    }
    if (asksMeaning(terms)) return { intent: 'unsure', ...hints };

    const recipe = callFor(terms, candidates, previous);
    const fired = candidates.find((candidate) => candidate.recipe.name === recipe?.name)?.recipe;
    if (fired) return { intent: 'read', recipe, topics: fired.topics, nearest: [fired.name] };

    const hasSubject = topics.length > 0 || hasAny(terms, 'system measure symptom count top zone host ip url name');
    // A subject with nothing else said asks to see it.
    const asks = moods.has('question') || (moods.has('subject') && !clauses.some(isUnclear));
    return { intent: hasSubject && asks && !moods.has('doubt') ? 'read' : 'unsure', ...hints };
  };
}
