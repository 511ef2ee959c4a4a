// Builds the functions and constants that a program can use: each source's API, forms, recipes, `search` and `guide`.
import { messageOf, OpsError, type Locale, type Phrase } from '#libs/base';
import type { Answer } from '#libs/messages';
import type { HostFunction, Job } from '#libs/sandbox';
import type { RecipeResult, Run } from '#libs/sources/kit';
import { buildGuide, type GuideDeps } from '../briefing/guide.ts';
import { describedRecipes, searchRecipes } from '../briefing/recipe-search.ts';
import { othersFor, type RequestContext } from '../context/context.ts';
import type { Recorder } from '../context/recorder.ts';
import { present } from '../presenting/present.ts';
import { runRecipe } from '../sources.ts';
import { formFunctions } from './forms.ts';

const MAX_SEARCH_RESULTS = 8;

/** The functions and constants through which a program uses the sources. */
export interface Globals extends Pick<Job, 'functions' | 'constants'> {
  /** The results of the recipes and forms that the program has read so far. Each has its data and its own answer. */
  outcomes: RecipeResult[];
}

/**
 * Builds a program's globals. Sources that are not granted are included, so that calling such a source gives a refusal
 * instead of a `ReferenceError`.
 */
export async function buildGlobals(deps: GuideDeps, context: RequestContext, run: Run): Promise<Globals> {
  const { sources, recipeStore } = deps;
  const { granted } = context.access;
  const functions: Job['functions'] = {};
  const constants: Job['constants'] = {};
  const outcomes: RecipeResult[] = [];
  const sessions = new Map(sources.map((source) => [source, source.reader.open(run)]));
  const searches: ((text: string) => Promise<unknown[]>)[] = [];

  Object.assign(
    functions,
    formFunctions(sessions, othersFor(context, run), run, (outcome) => outcomes.push(outcome)),
  );
  for (const [source, session] of sessions) {
    Object.assign(functions, session.functions);
    for (const { name } of source.catalog.recipes) {
      functions[`recipes.${name}`] = async (params) => {
        const outcome = await runRecipe(session, name, params);
        outcomes.push(outcome);
        return outcome.data;
      };
    }
    if (!granted.includes(source)) continue;
    searches.push(async (text) => (await session.search?.(text)) ?? []);
    Object.assign(constants, await session.constants?.());
  }
  const search = async (text: unknown): Promise<unknown[]> => {
    const recipes = [
      ...granted.flatMap(({ catalog }) => catalog.recipes),
      ...describedRecipes(await recipeStore.recipes()),
    ];
    const routes = await Promise.all(searches.map((search) => search(String(text))));
    return [...searchRecipes(recipes, String(text)).map((recipe) => ({ recipe })), ...routes.flat()].slice(
      0,
      MAX_SEARCH_RESULTS,
    );
  };
  functions.search = search;
  functions.guide = async (text) => ({
    guide: await buildGuide(deps, context, String(text)),
    matches: await search(text),
  });

  const seen = Object.entries(functions).map(([name, call]) => [name, recorded(context.recorder, run, call)] as const);
  return { functions: Object.fromEntries(seen), constants, outcomes };
}

/** Turns a program's value into an answer. The unchanged data of a recipe or form keeps its own answer. */
export function answerFor(value: unknown, { outcomes }: Globals, locale: Locale): Answer {
  const json = outcomes.length > 0 && JSON.stringify(value);
  return outcomes.find(({ data }) => JSON.stringify(data) === json)?.answer ?? present(value, locale);
}

/**
 * Wraps a function to record how each call ends. So even an error that the program catches is shown under the answer.
 */
export function recorded(recorder: Pick<Recorder, 'noteReading'>, run: Run, call: HostFunction): HostFunction {
  return async (...args) => {
    try {
      const result = await call(...args);
      recorder.noteReading();
      return result;
    } catch (error) {
      run.incomplete(errorPhrase(error));
      throw error;
    }
  };
}

function errorPhrase(error: unknown): Phrase {
  return error instanceof OpsError ? error.phrase : { en: messageOf(error), ko: messageOf(error) };
}
