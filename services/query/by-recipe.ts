import { hash } from 'node:crypto';
import { z } from 'zod';
import { writableSources } from '#libs/approvals';
import { catalogs } from '#libs/connectors';
import { OpsError } from '#libs/errors';
import { help } from '#libs/help';
import { Classified, HELP, type RecipeCall, type ReplyBody } from '#libs/messages';
import { isTeamRecipe } from '#libs/team';
import { consultant } from './consult.ts';
import { gateFor, type Inquiry } from './inquiry.ts';
import { answerFor, globalsOf } from './program/globals.ts';
import type { Plan } from './program/run.ts';
import { runTeamRecipe } from './program/team-recipes.ts';
import { runRecipe, type Source } from './sources.ts';

const CATALOG_OF_RECIPE = new Map(
  catalogs.flatMap((catalog) =>
    [...catalog.recipes, ...(catalog.changes?.recipes ?? [])].map(({ name }) => [name, catalog] as const),
  ),
);

export async function answerByRecipe(inquiry: Inquiry): Promise<ReplyBody | Plan | undefined> {
  const { service, recipe = HELP } = inquiry;
  if (recipe.name === HELP.name) return answerWithHelp(inquiry);

  inquiry.logbook.begin({ route: 'recipe', recipe });
  if (isTeamRecipe(recipe.name)) return answerByTeamRecipe(inquiry, recipe);
  const { catalog, reader } = sourceOf(recipe.name, inquiry.sources);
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
    await service.handOn('programs', { ...Classified.parse(inquiry), recipe: undefined });
    return undefined;
  }
}

async function answerWithHelp({ service, request, granted, shelf, askModel }: Inquiry): Promise<ReplyBody> {
  const abilities = {
    sources: granted.map(({ catalog }) => catalog),
    writable: (await writableSources(service.redis)) ?? [],
    team: await shelf.recipes(),
    policy: service.policy,
    hasModel: askModel !== undefined,
  };
  return { status: 'answered', answer: help(abilities, request.language) };
}

async function answerByTeamRecipe(inquiry: Inquiry, { name, params }: RecipeCall): Promise<ReplyBody> {
  const recipe = (await inquiry.shelf.recipes()).find((known) => known.name === name);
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

function sourceOf(recipeName: string, sources: Source[]): Source {
  const catalog = CATALOG_OF_RECIPE.get(recipeName);
  const source = sources.find((connected) => connected.catalog === catalog);
  if (source) return source;
  if (!catalog) throw new Error('The classifier named a recipe that this replica lacks');
  const [variable] = catalog.variables.read;
  throw new OpsError(
    {
      en: `${catalog.title} is not connected. An admin can connect it by setting ${variable}.`,
      ko: `${catalog.title} 연결이 설정되지 않았습니다. 관리자가 ${variable} 변수를 설정하면 연결됩니다.`,
    },
    { code: 'source_off' },
  );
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
