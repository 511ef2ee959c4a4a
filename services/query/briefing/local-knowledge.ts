// The part of a briefing that is particular to this installation: its tables and labels, and what its team has taught it.
import type { Config } from '#libs/config';
import { isGranted } from '#libs/messages';
import type { Tokenizer } from '#libs/privacy';
import { catalogs } from '#libs/sources';
import type { Catalog } from '#libs/sources/kit';
import { chooseExamples, type Examples, type RecipeStore } from '#libs/team';
import { gateFor, type RequestContext } from '../context/context.ts';
import type { ConnectedSource } from '../sources.ts';
import { sourcesFor, type LocalKnowledge } from './briefing.ts';
import { describedRecipes, recipeLine, searchRecipes } from './recipe-search.ts';

/** A team with more than this gets those that fit the question; `search` finds the rest. */
const MAX_TEAM_RECIPES = 8;

export interface KnowledgeDeps {
  sources: ConnectedSource[];
  policy: Config;
  /** The team's glossary and guidance. */
  notes: string;
  recipeStore: RecipeStore;
  examples: Examples;
}

/** What the briefing is for. */
interface Task {
  question: string;
  topics: string[];
}

/** Gathers what this installation knows that bears on a question. It all goes to a model, so it is tokenized. */
export async function localKnowledge(
  { sources, policy, notes, recipeStore, examples }: KnowledgeDeps,
  context: RequestContext,
  task: Task,
  tokenizer: Pick<Tokenizer, 'tokenize'>,
): Promise<LocalKnowledge> {
  const {
    request,
    access: { granted },
  } = context;
  const { question, topics } = task;
  const relevant = sourcesFor(
    granted.map(({ catalog }) => catalog),
    topics,
  );
  const withheld = relevant.filter((catalog) => isWithheld(catalog, task, context, policy));
  const [descriptions, pool, recipes] = await Promise.all([
    describe(
      context,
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
    team: [notes && `Notes from this team:\n${notes}`, lines.join('\n'), unavailable(sources, granted, topics)].map(
      (text) => tokenizer.tokenize(text),
    ),
    examples: chooseExamples(usable, question),
    withheld: withheld.map((catalog) => topicsOf(catalog)[0] ?? catalog.name),
  };
}

/** A source with no sheets, such as MCP, is asked for by its name. */
const topicsOf = ({ name, knowledge }: Catalog): string[] => [...Object.keys(knowledge.sheets), name];

/**
 * A personal source is one that the asker may read but the channel may not. Even its description could reach the answer
 * and make it private. So it is described only when the question is about it, or when the model asks for it.
 */
function isWithheld(
  catalog: Catalog,
  { question, topics }: Task,
  { request, classified }: Pick<RequestContext, 'request' | 'classified'>,
  policy: Config,
): boolean {
  if (!request.asker.personalSources?.includes(catalog.name)) return false;
  const words = question.toLowerCase().split(/[^\w-]+/);
  const isNamed = [catalog.name, ...(catalog.listed?.(policy[catalog.name]) ?? [])].some((name) =>
    words.includes(name),
  );
  const isFollowedUp = classified.history.at(-1)?.sources.includes(catalog.name);
  return !isNamed && !isFollowedUp && !topicsOf(catalog).some((topic) => topics.includes(topic));
}

/** Keeps the model from answering a question about one source with the data of another. */
function unavailable(sources: ConnectedSource[], granted: ConnectedSource[], topics: string[]): string {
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

/** Errors are ignored here. If a source is down, the program's own call to it fails, and the asker sees that. */
async function describe(context: RequestContext, sources: ConnectedSource[]): Promise<[string, string | undefined][]> {
  const gate = gateFor(context);
  context.recorder.discard(gate);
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
