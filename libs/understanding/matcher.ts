import { MAX_TEXT_CHARS, type Form, type RecipeCall, type Scope } from '#libs/messages';
import { createFormReader } from './form-reading.ts';
import { splitClauses, onlyAsks } from './intent/clauses.ts';
import {
  asksDefinition,
  asksMeaning,
  classifyOrders,
  findCourtesy,
  isYes,
  type Courtesy,
  type MessageIntent,
} from './intent/intent.ts';
import { general } from './phrasing/general.ts';
import type { SourceWords } from './phrasing/phrasing.ts';
import { hasAny } from './phrasing/term.ts';
import { matchChangeRecipe, type OrderCandidate } from './recipes/change-recipe.ts';
import type { PreviousTurn } from './recipes/follow-ups.ts';
import { matchReadRecipe, type Candidate } from './recipes/read-recipe.ts';
import { nearestRecipes } from './recipes/suggestions.ts';
import { createTeamMatcher, type TeamPhrases } from './recipes/team-phrases.ts';
import { scheduleNotices } from './schedule-warnings.ts';
import { createLexicon, withHyphensJoined } from './terms/lexicon.ts';
import { isLongerThan } from './terms/plain-text.ts';
import { withoutPurposes } from './terms/purposes.ts';
import { readOrder, readTerms } from './terms/read-terms.ts';
import { findScope, findTopics } from './topics.ts';
import { VERBS } from './vocabulary/index.ts';

/** What the rules make of one message. */
export interface Classification extends MessageIntent {
  /** The recipe to run. It is set only when the recipe accounts for every meaningful word of the message. */
  recipe?: RecipeCall;
  /** The form to read, when no recipe fits. It too is set only when every word is explained. */
  form?: Form;
  /** Without a recipe or a form: the nearest readings, which the asker can confirm. */
  nearestForms?: Form[];
  /** The knowledge sheets that the message touches. */
  topics: string[];
  /**
   * What the message is about, such as a zone. It is set when no read recipe matched and just one such thing is named.
   */
  scope?: Scope;
  /** Up to three recipes to suggest. */
  nearest: string[];
  courtesy?: Courtesy;
}

export type Matcher = (text: string, previous?: PreviousTurn) => Classification;

/** The matcher is a pure function, and takes time linear in the length of the message. index.ts explains its steps. */
export function createMatcher(sources: SourceWords[], teamPhrases: TeamPhrases[] = []): Matcher {
  const phrasings = [...sources.map(({ phrasing }) => phrasing), general];
  const lexicon = createLexicon(phrasings.map(({ vocabulary }) => vocabulary));
  const teamCallsFor = createTeamMatcher(teamPhrases, (text) => readTerms(text, lexicon));
  const subjects = sources.flatMap((source) => source.subjects ?? []);
  const readForm = createFormReader(subjects);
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

  // An action that is off by default has its recipe too. The classifier refuses it unless the policy turns it on.
  const orderFor = ({ action }: MessageIntent): OrderCandidate | undefined =>
    orders.find((order) => order.action === action);

  /**
   * Tries the change recipes. It reads the message again with its values kept exactly as typed, because a tidied value
   * could change the wrong thing, and a word inside a value must not count as the asker's own.
   */
  function asOrder(message: string): Classification | undefined {
    const terms = withoutPurposes(readOrder(message, lexicon));
    const clauses = splitClauses(terms);
    const change = clauses.some(({ mood }) => mood === 'order') ? classifyOrders(clauses, changes) : undefined;
    const order = change && orderFor(change);
    if (!order) return undefined;
    const words = order.joinsHyphens ? withoutPurposes(readOrder(message, withHyphensJoined(lexicon))) : terms;
    const recipe = matchChangeRecipe(words, order);
    const topics = findTopics(terms, phrasings);
    return recipe && { ...change, recipe, topics, nearest: [recipe.name] };
  }

  const asForm = (form: Form): Classification => ({
    intent: 'read',
    form,
    topics: subjects.find(({ name }) => name === form.of)?.topics ?? [],
    nearest: [],
  });

  return (message, previous) => {
    if (isLongerThan(MAX_TEXT_CHARS, message)) return { intent: 'unsure', topics: [], nearest: [] };
    if (previous?.offered && isYes(message)) return asForm(previous.offered);
    const text = sources.reduce((quoted, { quote }) => quote?.(quoted) ?? quoted, message);
    const terms = withoutPurposes(readTerms(text, lexicon));
    const courtesy = findCourtesy(terms);
    if (courtesy) return { intent: 'other', topics: [], nearest: [], courtesy };

    const topics = findTopics(terms, phrasings);
    const hints = (): Omit<Classification, 'intent'> => ({
      topics,
      nearest: nearestRecipes(terms, candidates, topics, phrasings),
      scope: findScope(terms, phrasings),
    });
    const ordered = hasAny(terms, VERBS) && asOrder(message);
    if (ordered) return { ...hints(), ...ordered };

    const hasSubject = topics.length > 0 || hasAny(terms, 'system measure symptom count top zone host ip url name');
    const clauses = splitClauses(terms);
    const moods = new Set(clauses.map(({ mood }) => mood));
    const findings = { topics, isDoubtful: moods.has('doubt') };
    if (moods.has('order')) {
      const change = classifyOrders(clauses, changes);
      // "Drop the country filter" and "일주일로 늘려줘" (widen it to a week) are orders about the last answer.
      const edit = previous?.form && change.action === undefined ? readForm(message, previous, findings) : undefined;
      if (edit?.form && edit.isEdit) return asForm(edit.form);
      // For a change, suggest only the recipe of that change, and never a read recipe.
      const order = orderFor(change);
      return {
        ...change,
        ...hints(),
        nearest: order ? [order.recipe.name] : [],
      };
    }

    const defines = asksMeaning(terms);
    const teamCalls = teamCallsFor(text);
    // No recipe knows the filters of the last form, so after a form the message is first read as an edit of it.
    const followsForm = previous?.form !== undefined && previous.name === undefined && teamCalls.length === 0;
    const early = followsForm ? readForm(message, previous, findings) : undefined;
    if (early?.form && (early.isEdit || !hasAny(terms, 'zone zones host'))) return asForm(early.form);

    const builtIn = defines || moods.has('doubt') ? undefined : matchReadRecipe(terms, candidates, previous);
    const [recipe, ...rivals] = [...(builtIn ? [builtIn] : []), ...teamCalls];
    // No recipe runs if several fit, or if a schedule is asked for: in "top paths every 6 hours", 6 hours is no window.
    if (rivals.length > 0 || (recipe && scheduleNotices(message).length > 0)) return { intent: 'read', ...hints() };
    if (recipe) {
      const fired = candidates.find((candidate) => candidate.recipe.name === recipe.name)?.recipe;
      return { intent: 'read', recipe, topics: fired?.topics ?? topics, nearest: [recipe.name] };
    }

    // After an answer, "what does strict mean?" is about that answer.
    const isOffTopic = hasSubject ? !previous && asksDefinition(terms, jargon) : hasAny(terms, 'smallTalk');
    if (isOffTopic) return { intent: 'other', ...hints() };
    const { form, nearest: nearestForms } = early ?? readForm(message, previous, findings);
    if (form && (!defines || form.scope)) return { ...asForm(form), scope: findScope(terms, phrasings) };
    return { intent: hasSubject && !defines && onlyAsks(clauses) ? 'read' : 'unsure', ...hints(), nearestForms };
  };
}
