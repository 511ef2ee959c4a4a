import { isGranted, requestText } from '#libs/messages';
import type { Tokenizer } from '#libs/privacy';
import { catalogs } from '#libs/sources';
import type { Catalog } from '#libs/sources/kit';
import { chooseExamples } from '#libs/team';
import { gateFor, type Inquiry } from '../inquiry.ts';
import { sourcesFor, type Local } from './briefing.ts';
import { describedRecipes, recipeLine, searchRecipes } from './recipe-search.ts';

/** A team with more than this gets those that fit the question; `search` finds the rest. */
const MAX_TEAM_RECIPES = 8;

/** Gathers what this installation knows that bears on a question. It all goes to a model, so it is tokenized. */
export async function localKnowledge(inquiry: Inquiry, tokenizer: Pick<Tokenizer, 'tokenize'>): Promise<Local> {
  const { request, granted, topics, notes, recipeStore, examples } = inquiry;
  const question = requestText(request);
  const relevant = sourcesFor(
    granted.map(({ catalog }) => catalog),
    topics,
  );
  const withheld = relevant.filter((catalog) => isWithheld(catalog, inquiry));
  const [descriptions, pool, recipes] = await Promise.all([
    describe(
      inquiry,
      granted.filter(({ catalog }) => relevant.includes(catalog) && !withheld.includes(catalog)),
    ),
    examples.pool(),
    recipeStore.recipes().then(describedRecipes),
  ]);

  const aboutApplication = relevant.some(({ grantedByDefault }) => !grantedByDefault);
  const lines =
    aboutApplication && recipes.length <= MAX_TEAM_RECIPES
      ? recipes.map(recipeLine)
      : searchRecipes(recipes, question, MAX_TEAM_RECIPES);
  const usable = pool.filter(({ sources }) => sources.every((source) => isGranted(request.asker, source)));
  return {
    descriptions: Object.fromEntries(descriptions.map(([name, text]) => [name, text && tokenizer.tokenize(text)])),
    team: [notes && `Notes from this team:\n${notes}`, lines.join('\n'), unavailable(inquiry)].map((text) =>
      tokenizer.tokenize(text),
    ),
    examples: chooseExamples(usable, question),
    withheld: withheld.map((catalog) => topicsOf(catalog)[0] ?? catalog.name),
  };
}

/** A source with no sheets, such as MCP, is asked for by its name. */
const topicsOf = ({ name, knowledge }: Catalog): string[] => [...Object.keys(knowledge.sheets), name];

/**
 * Whatever is described can reach the answer, which a personal source would make private. So it is described only when
 * the question is about it, or the model asks for it.
 */
function isWithheld(catalog: Catalog, { request, topics, history, service }: Inquiry): boolean {
  if (!request.asker.personalSources?.includes(catalog.name)) return false;
  const words = requestText(request)
    .toLowerCase()
    .split(/[^\w-]+/);
  const isNamed = [catalog.name, ...(catalog.listed?.(service.policy[catalog.name]) ?? [])].some((name) =>
    words.includes(name),
  );
  const isFollowedUp = history.at(-1)?.sources.includes(catalog.name);
  return !isNamed && !isFollowedUp && !topicsOf(catalog).some((topic) => topics.includes(topic));
}

/** Keeps the model from answering a question about one source with the data of another. */
function unavailable({ granted, sources, topics }: Inquiry): string {
  const missing = catalogs.filter(
    (catalog) =>
      topics.some((topic) => Object.hasOwn(catalog.knowledge.sheets, topic)) &&
      !granted.some((source) => source.catalog === catalog),
  );
  const reasons = missing.map(
    (catalog) =>
      `${catalog.title} is not ${sources.some((source) => source.catalog === catalog) ? 'granted to this operator' : 'connected'}`,
  );
  return reasons.length > 0 ? `${reasons.join('; ')}. If the question needs that, say so with no code.` : '';
}

/** A source that cannot describe itself is left to fail in the program, where the asker hears of it. */
async function describe(inquiry: Inquiry, sources: Inquiry['granted']): Promise<[string, string | undefined][]> {
  const gate = gateFor(inquiry);
  inquiry.logbook.discard(gate);
  for (const { catalog } of sources) gate.run.requireGrant(catalog.name);
  return Promise.all(
    sources.map(async ({ catalog, reader }) => [
      catalog.name,
      await reader
        .open(gate.run)
        .describe?.()
        .catch(() => undefined),
    ]),
  );
}
