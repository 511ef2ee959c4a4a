import { hash } from 'node:crypto';
import { z } from 'zod';
import { OpsError } from '#libs/base';
import { writableSources } from '#libs/changes';
import { Classified, HELP, type RecipeCall, type ReplyBody } from '#libs/messages';
import { help, withoutModel } from '#libs/replies';
import { catalogs } from '#libs/sources';
import type { Catalog } from '#libs/sources/kit';
import { isTeamRecipe } from '#libs/team';
import { consultant } from './consult.ts';
import { gateFor, type Inquiry } from './inquiry.ts';
import { answerFor, globalsOf } from './program/globals.ts';
import type { Plan } from './program/run.ts';
import { runTeamRecipe } from './program/team-recipes.ts';
import { runRecipe } from './sources.ts';

/** The source that holds opsgate's own records, and nothing of the systems that it is asked about. */
const OWN_LOG = 'audit';

const CATALOG_OF_RECIPE = new Map(
  catalogs.flatMap((catalog) =>
    [...catalog.recipes, ...(catalog.changes?.recipes ?? [])].map(({ name }) => [name, catalog] as const),
  ),
);

export async function answerByRecipe(inquiry: Inquiry): Promise<ReplyBody | Plan | undefined> {
  const { recipe = HELP } = inquiry;
  if (recipe.name === HELP.name) return answerWithHelp(inquiry);

  if (isTeamRecipe(recipe.name)) return answerByTeamRecipe(inquiry, recipe);
  const catalog = CATALOG_OF_RECIPE.get(recipe.name);
  if (!catalog) throw new Error('The classifier named a recipe that this replica lacks');
  const reader = inquiry.sources.find((source) => source.catalog === catalog)?.reader;
  if (!reader) return withoutSource(inquiry, catalog);

  inquiry.logbook.begin({ route: 'recipe', recipe });
  const { run } = gateFor(inquiry);
  run.requireGrant(catalog.name);
  try {
    const session = reader.open(run, consultant(inquiry));
    const planned = inquiry.intent === 'write' && (await session.planRecipe?.(recipe.name, recipe.params));
    if (planned) return { steps: planned.map(({ step }) => step), unfinished: false };
    return { status: 'answered', ...(await runRecipe(session, recipe.name, recipe.params)) };
  } catch (error) {
    if (error instanceof z.ZodError) throw unexpectedShape(catalog.title, error);
    if (!(error instanceof OpsError && error.code === 'not_applicable')) throw error;
    return leaveToModel(inquiry);
  }
}

async function answerWithHelp({ service, request, granted, recipeStore, askModel }: Inquiry): Promise<ReplyBody> {
  const abilities = {
    sources: granted.map(({ catalog }) => catalog),
    writable: (await writableSources(service.redis)) ?? [],
    team: await recipeStore.recipes(),
    policy: service.policy,
    hasModel: askModel !== undefined,
  };
  return { status: 'answered', answer: help(abilities, request.language) };
}

async function answerByTeamRecipe(inquiry: Inquiry, { name, params }: RecipeCall): Promise<ReplyBody> {
  inquiry.logbook.begin({ route: 'recipe', recipe: { name, params } });
  const recipe = (await inquiry.recipeStore.recipes()).find((known) => known.name === name);
  if (!recipe)
    throw new OpsError(
      { en: `The recipe ${name} was removed.`, ko: `${name} 레시피는 삭제되었습니다.` },
      { code: 'recipe_gone' },
    );
  inquiry.logbook.addProgram(recipe.program);
  inquiry.trail.add('program', { recipe: name, hash: hash('sha256', recipe.program) });
  const { run } = gateFor(inquiry);
  const globals = await globalsOf(inquiry, run);
  const data = await runTeamRecipe(inquiry, recipe, params, globals, inquiry.signal);
  return { status: 'answered', data, answer: answerFor(data, globals, inquiry.request) };
}

/** A source that is off takes no question: "requests by status code" may as well be one for the metrics. */
async function withoutSource(inquiry: Inquiry, { title, variables }: Catalog): Promise<ReplyBody | undefined> {
  const { intent, granted, askModel, request } = inquiry;
  const [variable] = variables.read;
  if (intent === 'write' || granted.every(({ catalog }) => catalog.name === OWN_LOG)) {
    throw new OpsError(
      {
        en: `${title} is not connected. An admin can connect it by setting ${variable}.`,
        ko: `${title} 연결이 설정되지 않았습니다. 관리자가 ${variable} 변수를 설정하면 연결됩니다.`,
      },
      { code: 'source_off' },
    );
  }
  if (askModel) return leaveToModel(inquiry);
  const { headline, paragraphs = [] } = withoutModel(inquiry);
  const hint = {
    en: `If you meant ${title}, an admin can connect that by setting ${variable}.`,
    ko: `${title}에 대한 질문이라면, 관리자가 ${variable} 변수를 설정해 연결할 수 있습니다.`,
  };
  return { status: 'failed', answer: { headline, paragraphs: [hint[request.language], ...paragraphs] } };
}

async function leaveToModel(inquiry: Inquiry): Promise<undefined> {
  await inquiry.service.enqueue('programs', { ...Classified.parse(inquiry), recipe: undefined });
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
