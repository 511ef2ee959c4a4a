// Gathers the part of a prompt that is specific to this installation: its tables and labels, and its team's notes,
// recipes and examples.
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

/** If a team has more recipes than this, the prompt lists only those that fit the question. `search` finds the rest. */
const MAX_TEAM_RECIPES = 8;

export interface KnowledgeDeps {
  sources: ConnectedSource[];
  policy: Config;
  /** The team's glossary and guidance. */
  notes: string;
  recipeStore: RecipeStore;
  examples: Examples;
}

/** The question that the prompt is built for, and its topics. */
interface Task {
  question: string;
  topics: string[];
}

/** Gathers this installation's knowledge about a question. It goes to a model, so personal data becomes tokens. */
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

/**
 * Lists the words by which a source can be asked for. Its name is one, since some sources, such as MCP, have no topics.
 */
const topicsOf = ({ name, knowledge }: Catalog): string[] => [...Object.keys(knowledge.sheets), name];

/**
 * Whether to leave a personal source's description out of the prompt. A personal source is one that the asker may read
 * but the channel may not. Even its description could reach the answer and make the answer private. So the source is
 * described only when the question is about it, or when the model asks for it.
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

/**
 * Tells the model which of the question's sources are not connected or not granted, so that it does not answer with
 * another source's data.
 */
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

/**
 * Asks each source to describe itself, and ignores errors. If a source is down, the program's own call to it fails, and
 * the asker sees that failure.
 */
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
