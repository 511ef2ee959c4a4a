import { MAX_TEXT_CHARS } from '#libs/messages';
import type { Catalog } from '#libs/source';
import { clausesOf, onlyAsks } from './clauses.ts';
import { general } from './general/index.ts';
import { asksDefinition, asksMeaning, changeOf, courtesyOf } from './intent.ts';
import { createLexicon, type Lexicon, withHyphensJoined } from './lexicon.ts';
import { changeCallFor, type OrderCandidate } from './change-call.ts';
import { hasAny, type Term } from './phrasing.ts';
import { isLongerThan } from './plain-text.ts';
import { withoutPurposes } from './purposes.ts';
import { callFor, type Candidate, nearestRecipes } from './recipe-call.ts';
import type { Matcher, Ruling } from './ruling.ts';
import { createTeamMatcher, type TeamPhrases } from './team-phrases.ts';
import { readTerms } from './terms.ts';
import { topicsOf } from './topics.ts';

/** The rule stage: pure, and linear in the length of the message. */
export function createMatcher(
  catalogs: Pick<Catalog, 'recipes' | 'changes' | 'phrasing' | 'quote'>[],
  teamPhrases: TeamPhrases[] = [],
): Matcher {
  const phrasings = [...catalogs.map(({ phrasing }) => phrasing), general];
  const lexicon = createLexicon(phrasings.map(({ vocabulary }) => vocabulary));
  const teamCallsFor = createTeamMatcher(teamPhrases, (text) => readTerms(text, lexicon));
  const changes = phrasings.flatMap(({ changes }) => changes);
  const jargon = phrasings.flatMap(({ jargon }) => jargon ?? []).join(' ');
  const candidates = catalogs.flatMap(({ recipes, phrasing }) =>
    recipes.flatMap((recipe) => (phrasing.patterns[recipe.name] ?? []).map((p): Candidate => ({ ...p, recipe }))),
  );
  const orders = catalogs.flatMap(({ changes, phrasing }) =>
    (changes?.recipes ?? []).flatMap((recipe): OrderCandidate[] => {
      const pattern = phrasing.orders?.[recipe.name];
      return pattern ? [{ ...pattern, recipe }] : [];
    }),
  );

  return (message, previous) => {
    if (isLongerThan(MAX_TEXT_CHARS, message)) return { intent: 'unsure', topics: [], nearest: [] };
    const text = catalogs.reduce((quoted, { quote }) => quote?.(quoted) ?? quoted, message);
    const terms = termsOf(text, lexicon);
    const courtesy = courtesyOf(terms);
    if (courtesy) return { intent: 'other', topics: [], nearest: [], courtesy };

    const topics = topicsOf(terms, phrasings);
    const [zone, ...others] = new Set(
      terms.flatMap(({ concept, value }) => (concept === 'zone' && value ? String(value) : [])),
    );
    const hints = (): Omit<Ruling, 'intent'> => ({
      topics,
      nearest: nearestRecipes(terms, candidates, topics),
      ...(zone && others.length === 0 && { zone }),
    });
    const hasSubject = topics.length > 0 || hasAny(terms, 'system measure symptom count top zone host ip url name');
    const clauses = clausesOf(terms);
    const moods = new Set(clauses.map(({ mood }) => mood));
    if (moods.has('order')) {
      const change = changeOf(clauses, changes);
      const order = orders.find(({ action }) => change.intent === 'write' && action === change.action);
      const recipe =
        order && changeCallFor(text, order.joinsHyphens ? termsOf(text, withHyphensJoined(lexicon)) : terms, order);
      return { ...change, ...hints(), ...(recipe && { recipe }) };
    }

    const defines = asksMeaning(terms);
    const builtIn = defines || moods.has('doubt') ? undefined : callFor(terms, candidates, previous);
    const [recipe, ...rivals] = [...(builtIn ? [builtIn] : []), ...teamCallsFor(text)];
    if (rivals.length > 0) return { intent: 'read', ...hints() };
    if (recipe) {
      const fired = candidates.find((candidate) => candidate.recipe.name === recipe.name)?.recipe;
      return { intent: 'read', recipe, topics: fired?.topics ?? topics, nearest: [recipe.name] };
    }

    // After an answer, "what does strict mean?" is about that answer.
    const isAside = hasSubject ? !previous && asksDefinition(terms, jargon) : hasAny(terms, 'smallTalk');
    if (isAside) return { intent: 'other', ...hints() };
    return { intent: hasSubject && !defines && onlyAsks(clauses) ? 'read' : 'unsure', ...hints() };
  };
}

function termsOf(text: string, lexicon: Lexicon): Term[] {
  return withoutPurposes(readTerms(text, lexicon));
}
