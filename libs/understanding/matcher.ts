import { MAX_TEXT_CHARS } from '#libs/messages';
import { changeCallFor, type OrderCandidate } from './change-call.ts';
import { clausesOf, onlyAsks } from './clauses.ts';
import { general, VERBS } from './general/index.ts';
import { asksDefinition, asksMeaning, changeOf, courtesyOf } from './intent.ts';
import { createLexicon, withHyphensJoined } from './lexicon.ts';
import { hasAny } from './phrasing.ts';
import { isLongerThan } from './plain-text.ts';
import { withoutPurposes } from './purposes.ts';
import { callFor, type Candidate } from './recipe-call.ts';
import type { Matcher, Classification } from './classification.ts';
import type { SourceWords } from './source-words.ts';
import { nearestRecipes } from './suggestions.ts';
import { createTeamMatcher, type TeamPhrases } from './team-phrases.ts';
import { readOrder, readTerms } from './terms.ts';
import { scheduleNotices } from './timing.ts';
import { scopeIn, topicsOf } from './topics.ts';

/** The rule stage: pure, and linear in the length of the message. */
export function createMatcher(sources: SourceWords[], teamPhrases: TeamPhrases[] = []): Matcher {
  const phrasings = [...sources.map(({ phrasing }) => phrasing), general];
  const lexicon = createLexicon(phrasings.map(({ vocabulary }) => vocabulary));
  const teamCallsFor = createTeamMatcher(teamPhrases, (text) => readTerms(text, lexicon));
  const changes = phrasings.flatMap(({ changes }) => changes);
  const jargon = phrasings.flatMap(({ jargon }) => jargon ?? []).join(' ');
  const candidates = sources.flatMap(({ recipes, phrasing }) =>
    recipes.flatMap((recipe) => {
      const unfiltered = phrasing.unfiltered?.includes(recipe.name) ?? false;
      return (phrasing.patterns[recipe.name] ?? []).map((pattern): Candidate => ({ ...pattern, recipe, unfiltered }));
    }),
  );
  const orders = sources.flatMap(({ changes, phrasing }) =>
    (changes?.recipes ?? []).flatMap((recipe): OrderCandidate[] => {
      const pattern = phrasing.orders?.[recipe.name];
      return pattern ? [{ ...pattern, recipe }] : [];
    }),
  );

  const orderFor = ({ intent, action }: Pick<Classification, 'intent' | 'action'>): OrderCandidate | undefined =>
    orders.find((order) => intent === 'write' && order.action === action);

  /** A change recipe's ruling. What a value says, or how it would be tidied, has no part in it. */
  function asOrder(message: string): Classification | undefined {
    const terms = withoutPurposes(readOrder(message, lexicon));
    const clauses = clausesOf(terms);
    const order = clauses.some(({ mood }) => mood === 'order') ? orderFor(changeOf(clauses, changes)) : undefined;
    if (!order) return undefined;
    const words = order.joinsHyphens ? withoutPurposes(readOrder(message, withHyphensJoined(lexicon))) : terms;
    const recipe = changeCallFor(words, order);
    const topics = topicsOf(terms, phrasings);
    return recipe && { intent: 'write', action: order.action, recipe, topics, nearest: [recipe.name] };
  }

  return (message, previous) => {
    if (isLongerThan(MAX_TEXT_CHARS, message)) return { intent: 'unsure', topics: [], nearest: [] };
    const text = sources.reduce((quoted, { quote }) => quote?.(quoted) ?? quoted, message);
    const terms = withoutPurposes(readTerms(text, lexicon));
    const courtesy = courtesyOf(terms);
    if (courtesy) return { intent: 'other', topics: [], nearest: [], courtesy };

    const topics = topicsOf(terms, phrasings);
    const hints = (): Omit<Classification, 'intent'> => ({
      topics,
      nearest: nearestRecipes(terms, candidates, topics, phrasings),
      scope: scopeIn(terms, phrasings),
    });
    const ordered = hasAny(terms, VERBS) && asOrder(message);
    if (ordered) return { ...hints(), ...ordered };

    const hasSubject = topics.length > 0 || hasAny(terms, 'system measure symptom count top zone host ip url name');
    const clauses = clausesOf(terms);
    const moods = new Set(clauses.map(({ mood }) => mood));
    if (moods.has('order')) {
      const change = changeOf(clauses, changes);
      // No question is near to a change.
      const order = orderFor(change);
      return {
        ...change,
        ...hints(),
        nearest: order ? [order.recipe.name] : [],
      };
    }

    const defines = asksMeaning(terms);
    const builtIn = defines || moods.has('doubt') ? undefined : callFor(terms, candidates, previous);
    const [recipe, ...rivals] = [...(builtIn ? [builtIn] : []), ...teamCallsFor(text)];
    // The 6 hours of "top paths every 6 hours" are no window.
    if (rivals.length > 0 || (recipe && scheduleNotices(message).length > 0)) return { intent: 'read', ...hints() };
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
