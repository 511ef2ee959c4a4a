// Gathers the words, patterns and subjects of all the sources once, in the shapes that the matcher looks them up in.
import type { Subject } from '#libs/forms';
import type { RecipeCall } from '#libs/messages';
import { createFormReader, type FormReader } from './form-reading.ts';
import { createFormParser } from './forms/index.ts';
import { createOrderReader, type OrderReader } from './orders/index.ts';
import { general } from './phrasing/general.ts';
import type { Phrasing, SourceWords } from './phrasing/phrasing.ts';
import type { ChangeRule } from './phrasing/term.ts';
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
  readOrder: OrderReader;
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
  const readers = sources.flatMap(({ phrasing, changes }) =>
    phrasing.orders && changes ? createOrderReader(phrasing.orders, changes.recipes, createFormParser(subjects)) : [],
  );
  return {
    phrasings,
    lexicon,
    subjects,
    changes: phrasings.flatMap(({ changes }) => changes),
    jargon: phrasings.flatMap(({ jargon }) => jargon ?? []).join(' '),
    candidates: sources.flatMap(readCandidates),
    quote: (text) => sources.reduce((quoted, { quote }) => quote?.(quoted) ?? quoted, text),
    readOrder: (text, previous) => readers.map((read) => read(text, previous)).find(Boolean),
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
