// Gathers the words, patterns and subjects of all the sources once, in the shapes that the matcher looks them up in.
import type { Subject } from '#libs/forms';
import type { RecipeCall } from '#libs/messages';
import { createFormReader, type FormReader } from './form-reading.ts';
import type { MessageIntent } from './intent/intent.ts';
import { general } from './phrasing/general.ts';
import type { Phrasing, SourceWords } from './phrasing/phrasing.ts';
import type { ChangeRule } from './phrasing/term.ts';
import type { OrderCandidate } from './recipes/change-recipe.ts';
import type { Candidate } from './recipes/read-recipe.ts';
import { createTeamMatcher, type TeamPhrases } from './recipes/team-phrases.ts';
import { createLexicon, type Lexicon } from './terms/lexicon.ts';
import { readTerms } from './terms/read-terms.ts';

export interface Rulebook {
  phrasings: Phrasing[];
  lexicon: Lexicon;
  subjects: Subject[];
  changes: ChangeRule[];
  jargon: string;
  /** Every pattern of every read recipe. */
  candidates: Candidate[];
  /** Lets each source put quotation marks around the free words of a search. */
  quote(text: string): string;
  /** An action that is off by default has its recipe too. The classifier refuses it unless the policy turns it on. */
  orderFor(change: MessageIntent): OrderCandidate | undefined;
  teamCallsFor(text: string): RecipeCall[];
  readForm: FormReader;
}

/** The lexicon is slow to build, so it is kept for when a team's phrases change and the rulebook is made again. */
const lexicons = new WeakMap<SourceWords[], Lexicon>();

export function createRulebook(sources: SourceWords[], teamPhrases: TeamPhrases[]): Rulebook {
  const phrasings = [...sources.map(({ phrasing }) => phrasing), general];
  const lexicon = lexicons.get(sources) ?? createLexicon(phrasings.map(({ vocabulary }) => vocabulary));
  lexicons.set(sources, lexicon);
  const subjects = sources.flatMap((source) => source.subjects ?? []);
  const orders = sources.flatMap(orderCandidates);
  return {
    phrasings,
    lexicon,
    subjects,
    changes: phrasings.flatMap(({ changes }) => changes),
    jargon: phrasings.flatMap(({ jargon }) => jargon ?? []).join(' '),
    candidates: sources.flatMap(readCandidates),
    quote: (text) => sources.reduce((quoted, { quote }) => quote?.(quoted) ?? quoted, text),
    orderFor: ({ action }) => orders.find((order) => order.action === action),
    teamCallsFor: createTeamMatcher(teamPhrases, (text) => readTerms(text, lexicon)),
    readForm: createFormReader(subjects),
  };
}

function readCandidates({ recipes, phrasing }: SourceWords): Candidate[] {
  return recipes.flatMap((recipe) => {
    const unfiltered = phrasing.unfiltered?.includes(recipe.name) ?? false;
    return (phrasing.patterns[recipe.name] ?? []).map((pattern) => ({ ...pattern, recipe, unfiltered }));
  });
}

function orderCandidates({ changes, phrasing }: SourceWords): OrderCandidate[] {
  return (changes?.recipes ?? []).flatMap((recipe) => {
    const pattern = phrasing.orders?.[recipe.name];
    return pattern ? [{ ...pattern, recipe }] : [];
  });
}
