import { hash } from 'node:crypto';
import { z } from 'zod';
import { OpsError } from '#libs/base';
import { writableSources } from '#libs/changes';
import { HELP, type Classified, type RecipeCall, type ReplyBody } from '#libs/messages';
import { help, replyWithoutModel } from '#libs/replies';
import type { Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import type { Catalog } from '#libs/sources/kit';
import { isTeamRecipe } from '#libs/team';
import { gateFor, type RequestContext } from '../context/context.ts';
import { modelForRecipes, type ModelDeps } from '../model/recipe-questions.ts';
import { answerFor, buildGlobals } from '../program/globals.ts';
import type { PlannedWrites, ProgramDeps } from '../program/run.ts';
import { runTeamRecipe } from '../program/team-recipes.ts';
import { runRecipe } from '../sources.ts';

/** The name of the audit source. It holds opsgate's own records, and no data from the team's systems. */
const AUDIT_SOURCE = 'audit';

const CATALOG_OF_RECIPE = new Map(
  catalogs.flatMap((catalog) =>
    [...catalog.recipes, ...(catalog.changes?.recipes ?? [])].map(({ name }) => [name, catalog] as const),
  ),
);

type RecipeDeps = ProgramDeps & ModelDeps & Pick<Service, 'enqueue'>;

/** Runs the recipe that the classifier chose. Returns nothing if the recipe does not fit and a model takes over. */
export async function answerByRecipe(
  deps: RecipeDeps,
  context: RequestContext,
): Promise<ReplyBody | PlannedWrites | undefined> {
  const { recipe = HELP, intent } = context.classified;
  if (recipe.name === HELP.name) return answerWithHelp(deps, context);

  if (isTeamRecipe(recipe.name)) return answerByTeamRecipe(deps, context, recipe);
  const catalog = CATALOG_OF_RECIPE.get(recipe.name);
  if (!catalog) throw new Error('The classifier named a recipe that this replica lacks');
  const reader = deps.sources.find((source) => source.catalog === catalog)?.reader;
  if (!reader) return withoutSource(deps, context, catalog);

  context.recorder.begin({ route: 'recipe', recipe });
  const { run } = gateFor(context);
  run.requireGrant(catalog.name);
  try {
    const session = reader.open(run, modelForRecipes(deps, context));
    const planned = intent === 'write' && (await session.planRecipe?.(recipe.name, recipe.params));
    if (planned) return { steps: planned.map(({ step }) => step), unfinished: false };
    return { status: 'answered', ...(await runRecipe(session, recipe.name, recipe.params)) };
  } catch (error) {
    if (error instanceof z.ZodError) throw unexpectedShape(catalog.title, error);
    if (!(error instanceof OpsError && error.code === 'not_applicable')) throw error;
    return leaveToModel(deps, context.classified);
  }
}

async function answerWithHelp(
  { redis, policy, recipeStore, askModel }: Pick<RecipeDeps, 'redis' | 'policy' | 'recipeStore' | 'askModel'>,
  { request, access }: Pick<RequestContext, 'request' | 'access'>,
): Promise<ReplyBody> {
  const abilities = {
    sources: access.granted.map(({ catalog }) => catalog),
    writable: (await writableSources(redis)) ?? [],
    team: await recipeStore.recipes(),
    policy,
    hasModel: askModel !== undefined,
  };
  return { status: 'answered', answer: help(abilities, request.language) };
}

async function answerByTeamRecipe(
  deps: ProgramDeps,
  context: RequestContext,
  { name, params }: RecipeCall,
): Promise<ReplyBody> {
  context.recorder.begin({ route: 'recipe', recipe: { name, params } });
  const recipe = (await deps.recipeStore.recipes()).find((known) => known.name === name);
  if (!recipe)
    throw new OpsError(
      { en: `The recipe ${name} was removed.`, ko: `${name} 레시피는 삭제되었습니다.` },
      { code: 'recipe_gone' },
    );
  context.recorder.addProgram(recipe.program);
  context.trail.add('program', { recipe: name, hash: hash('sha256', recipe.program) });
  const { run } = gateFor(context);
  const globals = await buildGlobals(deps, context, run);
  const data = await runTeamRecipe(deps.sandbox, context.request, recipe, params, globals, context.signal);
  return { status: 'answered', data, answer: answerFor(data, globals, context.request) };
}

/**
 * Handles a recipe whose source is not connected. Another source may still answer a question, so a model gets to try.
 */
async function withoutSource(
  deps: Pick<RecipeDeps, 'askModel' | 'enqueue'>,
  context: Pick<RequestContext, 'request' | 'classified' | 'access'>,
  { title, variables }: Catalog,
): Promise<ReplyBody | undefined> {
  const { request, classified, access } = context;
  const [variable] = variables.read;
  if (classified.intent === 'write' || access.granted.every(({ catalog }) => catalog.name === AUDIT_SOURCE)) {
    throw new OpsError(
      {
        en: `${title} is not connected. An admin can connect it by setting ${variable}.`,
        ko: `${title} 연결이 설정되지 않았습니다. 관리자가 ${variable} 변수를 설정하면 연결됩니다.`,
      },
      { code: 'source_off' },
    );
  }
  if (deps.askModel) return leaveToModel(deps, context.classified);
  const { headline, paragraphs = [] } = replyWithoutModel({ ...classified, ...access }).answer;
  const hint = {
    en: `If you meant ${title}, an admin can connect that by setting ${variable}.`,
    ko: `${title}에 대한 질문이라면, 관리자가 ${variable} 변수를 설정해 연결할 수 있습니다.`,
  };
  return { status: 'failed', answer: { headline, paragraphs: [hint[request.language], ...paragraphs] } };
}

async function leaveToModel({ enqueue }: Pick<RecipeDeps, 'enqueue'>, classified: Classified): Promise<undefined> {
  await enqueue('programs', { ...classified, recipe: undefined });
}

function unexpectedShape(title: string, cause: z.ZodError): OpsError {
  const field = cause.issues[0]?.path.join('.') || 'result';
  return new OpsError(
    {
      en: `${title} answered in a shape that I do not know (at "${field}"), so I give no figures.`,
      ko: `${title} 응답이 예상한 형식과 달라("${field}") 수치를 제시하지 않습니다.`,
    },
    { code: 'unexpected_shape', cause },
  );
}
