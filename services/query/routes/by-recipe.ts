import { hash } from 'node:crypto';
import { OpsError } from '#libs/base';
import { writableSources } from '#libs/changes';
import { findFault } from '#libs/forms';
import { Form, HELP, textReply, type RecipeCall, type ReplyBody } from '#libs/messages';
import { help } from '#libs/replies';
import { catalogs } from '#libs/sources';
import type { Catalog } from '#libs/sources/kit';
import { isTeamRecipe } from '#libs/team';
import { gateFor, othersFor, type RequestContext } from '../context/context.ts';
import type { RouteResult } from '../handling/handle-request.ts';
import { answerFor, buildGlobals } from '../program/globals.ts';
import type { ProgramDeps } from '../program/run.ts';
import { runTeamRecipe } from '../program/team-recipes.ts';
import { readForm, runRecipe } from '../sources.ts';
import { formReply } from './by-form.ts';
import { withSession, type SessionDeps } from './session.ts';

const CATALOG_OF_RECIPE = new Map(
  catalogs.flatMap((catalog) =>
    [...catalog.recipes, ...(catalog.exports ?? []), ...(catalog.changes?.recipes ?? [])].map(
      ({ name }) => [name, catalog] as const,
    ),
  ),
);

const NOTHING_TO_CHANGE = { en: 'There is nothing to change.', ko: '변경할 것이 없습니다.' };

type RecipeDeps = ProgramDeps & SessionDeps;

/** Runs the recipe that the classifier chose. Returns nothing if the recipe does not fit and a model takes over. */
export async function answerByRecipe(deps: RecipeDeps, context: RequestContext): Promise<RouteResult> {
  const { recipe = HELP, intent, file } = context.classified;
  if (recipe.name === HELP.name) return answerWithHelp(deps, context);

  if (isTeamRecipe(recipe.name)) return answerByTeamRecipe(deps, context, recipe);
  const catalog = CATALOG_OF_RECIPE.get(recipe.name);
  if (!catalog) throw new Error('The classifier named a recipe that this replica lacks');

  const preset = context.classified.form ?? presetOf(catalog, recipe);
  return withSession(deps, context, catalog, { route: 'recipe', recipe, form: preset }, async (session, run) => {
    // The file is added only here, because the recipe call is stored with the reply.
    const params = file === undefined ? recipe.params : { ...recipe.params, file };
    const planned = intent === 'write' && (await session.planRecipe?.(recipe.name, params));
    if (planned && planned.length === 0) return textReply('answered', NOTHING_TO_CHANGE, context.request);
    if (planned) return { steps: planned.map(({ step }) => step), unfinished: false };
    if (preset && context.classified.answeredByForm) {
      const [{ data }, result] = await Promise.all([
        runRecipe(session, recipe.name, recipe.params),
        readForm(session, preset, othersFor(context, run)),
      ]);
      return formReply({ ...result, data }, catalog, context);
    }
    const { form = preset, ...result } = await runRecipe(session, recipe.name, recipe.params);
    return form ? formReply({ ...result, form }, catalog, context) : { status: 'answered', ...result };
  });
}

/** A recipe can take values that a form cannot hold. Its answer then has no form. */
function presetOf({ presets, subjects = [] }: Catalog, { name, params }: RecipeCall): Form | undefined {
  const form = Form.safeParse(presets?.[name]?.(params)).data;
  const subject = subjects.find((each) => each.name === form?.of);
  return form && subject && !findFault(form, subject) ? form : undefined;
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
