// Classifies a message by rules: as a change, a recipe, a form, or none of them.
import { MAX_TEXT_CHARS, type Form, type RecipeCall, type Scope } from '#libs/messages';
import { isZoneName, type Reading } from './forms/index.ts';
import { findFreshWords, withFresh } from './fresh.ts';
import { asksAfterAccount, onlyAsks, splitClauses, type Clause } from './intent/clauses.ts';
import {
  asksDefinition,
  asksMeaning,
  classifyOrders,
  findCourtesy,
  isYes,
  type Courtesy,
  type MessageIntent,
} from './intent/intent.ts';
import type { SourceWords } from './phrasing/phrasing.ts';
import { hasAny, type Term } from './phrasing/term.ts';
import type { PreviousTurn } from './recipes/follow-ups.ts';
import { matchReadRecipe } from './recipes/read-recipe.ts';
import { nearestRecipes } from './recipes/suggestions.ts';
import type { TeamPhrases } from './recipes/team-phrases.ts';
import { createRulebook, type Rulebook } from './rulebook.ts';
import { scheduleNotices } from './schedule-warnings.ts';
import { isLongerThan } from './terms/plain-text.ts';
import { withoutPurposes } from './terms/purposes.ts';
import { readTerms } from './terms/read-terms.ts';
import { findScope, findTopics } from './topics.ts';

/** What the rules make of one message. */
export interface Classification extends MessageIntent {
  /** The recipe to run. It is set only when the recipe accounts for every meaningful word of the message. */
  recipe?: RecipeCall;
  /** The order that was read, which the next message can complete or correct. */
  order?: PreviousTurn['order'];
  /** Set when that order takes the place of the one before it. */
  corrects?: true;
  /** See `Pattern.answeredByForm`. */
  answeredByForm?: true;
  /** The form to read, when no recipe fits. It too is set only when every word is explained. */
  form?: Form;
  /** Set when the message asks for a live read. */
  fresh?: true;
  /** Without a recipe or a form: the nearest readings, which the asker can confirm. */
  nearestForms?: Form[];
  /** For a message about trouble: the first look that a model's answer starts from. */
  startsFrom?: Form | undefined;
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

/** With `isFormPreferred`, a recipe is chosen only for what no form expresses. A watch can judge and edit a form. */
export type Matcher = (text: string, previous?: PreviousTurn, options?: { isFormPreferred: boolean }) => Classification;

/** A message, and what is known about it before any step is tried. */
interface Message {
  typed: string;
  previous: PreviousTurn | undefined;
  terms: Term[];
  clauses: Clause[];
  topics: string[];
  /** The team's own recipes whose phrases it matches. */
  teamCalls: RecipeCall[];
  /** Reads it as a form. Few steps need that, so it is done on demand, and once. */
  reading(): Reading;
}

/** 그거 and 걔 are "that one". */
const PRONOUN = /\b(?:it|its|them|they|their|those)\b|그거|그건|이거|걔|얘(?!기)/i;

/** The first step that makes something of a message decides. */
const STEPS = [asChangeRecipe, asOrder, asFollowUp, asReadRecipe, asOffTopic, asNewForm];
const STEPS_FORM_FIRST = [asChangeRecipe, asOrder, asFollowUp, asNewForm, asReadRecipe];

/** The matcher is a pure function, and takes time linear in the length of the message. index.ts explains its steps. */
export function createMatcher(sources: SourceWords[], teamPhrases: TeamPhrases[] = []): Matcher {
  const rules = createRulebook(sources, teamPhrases);
  const match: Matcher = (typed, previous, options) => {
    if (previous?.offered && !previous.form && isYes(typed)) return withForm(previous.offered, rules);
    const message = readMessage(typed, previous, rules);
    const courtesy = findCourtesy(message.terms);
    if (courtesy) return { intent: 'other', topics: [], nearest: [], courtesy };
    for (const step of options?.isFormPreferred ? STEPS_FORM_FIRST : STEPS) {
      const classification = step(message, rules);
      if (classification) return classification;
    }
    return unmatched(message, rules);
  };
  return (typed, previous, options) => {
    if (isLongerThan(MAX_TEXT_CHARS, typed)) return { intent: 'unsure', topics: [], nearest: [] };
    const plain = match(typed, previous, options);
    const words = findFreshWords(typed);
    if (!words) return plain;
    return withFresh(
      plain,
      words,
      words.rest === '' ? askedAgain(previous, rules) : match(words.rest, previous, options),
    );
  };
}

/** The conversation's last question. A change is never asked for again. */
function askedAgain(previous: PreviousTurn | undefined, rules: Rulebook): Classification | undefined {
  if (previous?.name === undefined) return previous?.form && withForm(previous.form, rules);
  const { name, params } = previous;
  const recipe = rules.candidates.find((candidate) => candidate.recipe.name === name)?.recipe;
  return recipe && { intent: 'read', recipe: { name, params }, topics: recipe.topics, nearest: [name] };
}

function readMessage(typed: string, previous: PreviousTurn | undefined, rules: Rulebook): Message {
  const text = rules.quote(typed);
  const terms = withoutPurposes(readTerms(text, rules.lexicon));
  const clauses = splitClauses(terms);
  const topics = findTopics(terms, rules.phrasings);
  const findings = { topics, isDoubtful: hasMood(clauses, 'doubt') };
  let read: Reading | undefined;
  const reading = (): Reading => (read ??= rules.readForm(typed, previous, findings));
  return { typed, previous, terms, clauses, topics, teamCalls: rules.teamCallsFor(text), reading };
}

/** A change that a recipe plans, or one that gets a plain refusal. */
function asChangeRecipe(message: Message, rules: Rulebook): Classification | undefined {
  const { typed, previous, terms, topics } = message;
  const reading = rules.readOrder(typed, previous);
  if (!reading || (reading.mayAsk && message.reading().form)) return undefined;
  const { order, refusal } = reading;
  const scope = findScope(terms, rules.phrasings);
  if (refusal) return { intent: 'forbidden', refusal, order, scope, topics, nearest: [] };
  const { recipe, action, corrects } = reading;
  return {
    intent: 'write',
    action,
    recipe,
    order,
    ...(corrects && { corrects }),
    scope,
    topics,
    nearest: [recipe.name],
  };
}

/** An order that no recipe accounts for. */
function asOrder(message: Message, rules: Rulebook): Classification | undefined {
  if (!hasMood(message.clauses, 'order')) return undefined;
  const change = classifyOrders(message.clauses, rules.changes);
  // "Drop the country filter" and "일주일로 늘려줘" (widen it to a week) are orders about the last answer.
  const edit = message.previous?.form && change.action === undefined ? message.reading() : undefined;
  if (edit?.form && edit.isEdit) return withForm(edit.form, rules);
  // For a change, suggest only the recipe of that change, and never a read recipe.
  return { ...change, ...hints(message, rules), nearest: change.suggests ? [change.suggests] : [] };
}

/** No recipe knows the filters of the last form, so after a form the message is first read as an edit of it. */
function asFollowUp(message: Message, rules: Rulebook): Classification | undefined {
  const { previous, teamCalls, terms } = message;
  if (!previous?.form || teamCalls.length > 0) return undefined;
  const { form, isEdit, carries } = message.reading();
  if (form && carries) return withForm(form, rules);
  if (previous.name !== undefined && !outrunsRecipe(message, rules)) return undefined;
  if (!form || isEdit) return form && withForm(form, rules);
  // A new question that names no place leans on the last form too, unless its recipe is about the whole account.
  const accountWide = rules.candidates.filter((candidate) => candidate.accountWide);
  const standsAlone =
    hasAny(terms, 'zone zones host') ||
    (Array.isArray(form.scope) && form.scope.every(isZoneName) && matchReadRecipe(terms, accountWide) !== undefined);
  return standsAlone ? undefined : withForm(form, rules);
}

/** After a recipe, recipes go first. But one hands the next only its zone, and neither a host nor a condition. */
function outrunsRecipe(message: Message, { candidates }: Rulebook): boolean {
  const { previous, terms } = message;
  const { scope, where } = previous?.form ?? {};
  const zone = previous?.params.zone;
  if (Array.isArray(scope) && typeof zone === 'string' && !scope.includes(zone)) return true;
  if (!where || !message.reading().isEdit) return false;
  return matchReadRecipe(terms, candidates, previous)?.name !== previous?.name;
}

function asReadRecipe(message: Message, rules: Rulebook): Classification | undefined {
  const { typed, previous, terms, clauses, topics, teamCalls } = message;
  // "Who changed it?" is about what the last form picked out, and a recipe would answer for the whole zone.
  const leansOnForm = previous?.form?.where !== undefined && previous.name === undefined && PRONOUN.test(typed);
  const isPlainQuestion = !asksMeaning(terms) && !hasMood(clauses, 'doubt') && !leansOnForm;
  const builtIn = isPlainQuestion ? matchReadRecipe(terms, rules.candidates, previous) : undefined;
  const [recipe, ...rivals] = builtIn ? [builtIn, ...teamCalls] : teamCalls;
  if (!recipe) return undefined;
  // No recipe runs if several fit, or if a schedule is asked for: in "top paths every 6 hours", 6 hours is no window.
  if (rivals.length > 0 || scheduleNotices(typed).length > 0) return { intent: 'read', ...hints(message, rules) };
  const fired = rules.candidates.find((candidate) => candidate.recipe.name === recipe.name)?.recipe;
  const wider = rules.candidates.filter((one) => one.answeredByForm && one.recipe === fired);
  const byForm = matchReadRecipe(terms, wider, previous) && { answeredByForm: true as const };
  return { intent: 'read', recipe, ...byForm, topics: fired?.topics ?? topics, nearest: [recipe.name] };
}

/** Small talk, or "what does strict mean?". After an answer, though, that question is about the answer. */
function asOffTopic(message: Message, rules: Rulebook): Classification | undefined {
  const { previous, terms } = message;
  const isOff = hasSubject(message) ? !previous && asksDefinition(terms, rules.jargon) : hasAny(terms, 'smallTalk');
  return isOff ? { intent: 'other', ...hints(message, rules) } : undefined;
}

/** "What is the SSL mode?" may ask what the words mean, so it is read only if it says where or when to look. */
function asNewForm(message: Message, rules: Rulebook): Classification | undefined {
  const { form } = message.reading();
  if (!form) return undefined;
  const isReport = rules.subjects.some(({ name, kind }) => name === form.of && kind === 'report');
  const mayAskMeaning = asksMeaning(message.terms) && (!isReport || hasAny(message.terms, 'article explain'));
  if (mayAskMeaning && !(form.scope ?? form.window ?? form.share)) return undefined;
  return { ...withForm(form, rules), scope: findScope(message.terms, rules.phrasings) };
}

function unmatched(message: Message, rules: Rulebook): Classification {
  const { nearest: nearestForms, startsFrom } = message.reading();
  const { terms, clauses } = message;
  const isRead =
    hasSubject(message) && !asksMeaning(terms) && (onlyAsks(clauses) || (!!startsFrom && asksAfterAccount(clauses)));
  // The model needs the sheets of the look that it starts from, to read further.
  const topics = [...new Set([...message.topics, ...(startsFrom ? withForm(startsFrom, rules).topics : [])])];
  return { intent: isRead ? 'read' : 'unsure', ...hints(message, rules), topics, nearestForms, startsFrom };
}

function withForm(form: Form, { subjects }: Rulebook): Classification {
  return { intent: 'read', form, topics: subjects.find(({ name }) => name === form.of)?.topics ?? [], nearest: [] };
}

/** What a model or the asker can go on when nothing is run. */
function hints({ terms, topics }: Message, { candidates, phrasings }: Rulebook): Omit<Classification, 'intent'> {
  return { topics, nearest: nearestRecipes(terms, candidates, topics, phrasings), scope: findScope(terms, phrasings) };
}

function hasSubject({ terms, topics }: Message): boolean {
  return topics.length > 0 || hasAny(terms, 'system measure symptom count top zone host ip url name');
}

function hasMood(clauses: Clause[], wanted: Clause['mood']): boolean {
  return clauses.some(({ mood }) => mood === wanted);
}
