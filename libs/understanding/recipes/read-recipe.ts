// The third step of matching (see ../index.ts), for a question. It finds the recipe whose pattern fits the terms, and
// fills in the recipe's parameters.
import type { RecipeCall } from '#libs/messages';
import { splitClauses } from '../intent/clauses.ts';
import { carryOverParams, type PreviousTurn } from './follow-ups.ts';
import { SILENT } from '../vocabulary/index.ts';
import type { Pattern, ReadSignature } from '../phrasing/phrasing.ts';
import { declared, hasAny, isAny, parseConcepts, type Term } from '../phrasing/term.ts';

/** One pattern of a recipe, which a message is tried against. */
export interface Candidate extends Pattern {
  recipe: ReadSignature;
  /** See `Phrasing.unfiltered`. */
  unfiltered: boolean;
}

/** The parameters that say where to look. Their values carry over until a message names another place. */
const PLACE = ['zone', 'zones'];
const NAMED_PLACE = 'zone zones host name';
/** A clause that has only these concepts adds detail to its neighbour, and does not count as a second question. */
const DETAILS = `${SILENT} list how zone host parent zones name ip hours limit recent now top total by cloudflare named account blocked that and entries content`;

/** The one recipe that accounts for every content word, if there is one. */
export function matchReadRecipe(
  terms: Term[],
  candidates: Candidate[],
  previous?: PreviousTurn,
): RecipeCall | undefined {
  const said = withJoins(terms);
  const questions = candidates.flatMap((candidate) => {
    const call = asQuestion(said, candidate, previous);
    return call ? [{ ...call, candidate }] : [];
  });
  const followUps = previous ? candidates.flatMap((candidate) => asFollowUp(said, candidate, previous) ?? []) : [];
  // After a count, "MX?" is still a count, but "list MX records" stands on its own.
  const standsAlone = questions.length > 0 && hasAny(said, 'zone host name list show record');
  if (!standsAlone && followUps.length > 0) return followUps[0];

  const [question] = questions;
  if (!question || questions.some(({ name }) => name !== question.name)) return undefined;
  const before = candidates.find(({ recipe }) => recipe.name === previous?.name);
  const params = previous
    ? carryOverParams(terms, question.candidate, question.params, previous, before)
    : question.params;
  return params && checked(question.candidate, params);
}

function asQuestion(terms: Term[], candidate: Candidate, previous?: PreviousTurn): RecipeCall | undefined {
  const { needs, allows = '', takes = {}, accountWide } = candidate;
  const named = hasAny(terms, NAMED_PLACE);
  // "And the SSL mode?" is about the zone under discussion, not the default one.
  const stays = !named && (!accountWide || hasAny(terms, 'that'));
  const place = Object.entries(previous?.params ?? {}).filter(([key]) => stays && PLACE.includes(key) && key in takes);
  if (!declared.hasAll([...terms, ...place.map(([concept]) => ({ concept }))], needs)) return undefined;
  // A word such as "it" is allowed only when it refers to a known place. An earlier question's place must be a whole
  // zone, and not one name in the zone.
  const referent = named || (place.length > 0 && previous?.params.name === undefined) ? 'that' : '';
  const params = extractParams(terms, takes, `${needs} ${allows} ${referent}`);
  return params && checked(candidate, { ...Object.fromEntries(place), ...params });
}

/**
 * Reads a message that only gives new values for the last recipe's parameters: "and example.org?", "그럼 7일은?" ("and
 * for 7 days?"), "MX만" ("only MX").
 */
function asFollowUp(terms: Term[], candidate: Candidate, previous: PreviousTurn): RecipeCall | undefined {
  const { recipe, allows, takes = {} } = candidate;
  if (recipe.name !== previous.name) return undefined;
  const leads = parseConcepts(allows).filter((concept) => parseConcepts('recent ahead top to').includes(concept));
  const given = extractParams(terms, takes, `that record ${leads.join(' ')}`);
  if (!given || Object.keys(given).length === 0) return undefined;
  const moved = PLACE.some((param) => param in given);
  const kept = Object.entries(previous.params).filter(([param]) => !(moved && PLACE.includes(param)));
  if (!kept.every(([param]) => param in takes)) return undefined;
  return checked(candidate, { ...Object.fromEntries(kept), ...given });
}

/**
 * Takes the parameters' values from the terms. Returns undefined when a term is left over, or when a parameter would
 * get two values.
 */
function extractParams(
  terms: Term[],
  takes: Record<string, string>,
  allowed: string,
): RecipeCall['params'] | undefined {
  const explained = new Set(parseConcepts(`${SILENT} ${allowed} ${Object.values(takes).join(' ')}`));
  if (!terms.every(({ concept }) => explained.has(concept))) return undefined;
  const params: RecipeCall['params'] = {};
  for (const [param, concept] of Object.entries(takes)) {
    const [value, ...others] = new Set(terms.filter((term) => term.concept === concept).map((term) => term.value));
    if (others.length > 0) return undefined;
    if (value !== undefined) params[param] = value;
  }
  return PLACE.every((param) => param in params) ? undefined : params;
}

function checked({ recipe }: Candidate, params: RecipeCall['params']): RecipeCall | undefined {
  return recipe.params.safeParse(params).success ? { name: recipe.name, params } : undefined;
}

/** Drops an opening "and", and adds one where punctuation joins two subjects: "traffic, top paths". */
function withJoins(terms: Term[]): Term[] {
  const first = terms.findIndex((term) => !isAny(term, `${SILENT} and`));
  const subjects = splitClauses(terms).filter(
    ({ words }) => !isAny(words[0], 'by') && !words.every((term) => isAny(term, DETAILS)),
  );
  const said = terms.filter(({ concept }, at) => concept !== 'and' || at > first);
  return subjects.length > 1 ? [...said, { concept: 'and' }] : said;
}
