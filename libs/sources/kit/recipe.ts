// A recipe is a ready-made answer to a common question. It needs no model, and programs can call it too.
import { z } from 'zod';
import { OpsError, type Locale, type Phrase } from '#libs/base';
import type { Answer, Choice, Form, Offer, Row, Triage } from '#libs/messages';
import type { Planned } from './change.ts';

export interface RecipeResult {
  data: unknown;
  answer: Answer;
  /** Set when the answer is to be handed over as a file. */
  isExport?: true;
  triage?: Triage | undefined;
  /** The form that was read, with the scope and window that the reader chose filled in. */
  form?: Form | undefined;
  /** The first rows of the answer to the form, made by `rowsOf`. */
  rows?: Row[] | undefined;
  /** Next questions that follow from what was found, to offer as buttons before the usual drill-downs. */
  choices?: Choice[];
  /** Changes that would mend what was found, most useful first. */
  offers?: Offer[];
}

interface Description {
  /** `<topic>.<name>`; a program calls it as `recipes.<topic>.<name>(params)`. */
  name: string;
  /** The topics of the knowledge sheets that list this recipe in a model's prompt. */
  topics: string[];
  summary: Phrase;
  /** A question that the matcher maps to this recipe, for help and suggestions. */
  example: Phrase;
  /** The shape of the recipe's data, as it is described to the model. */
  returns: string;
}

interface Definition<Api, Params, Data> extends Description {
  params: z.ZodType<Params>;
  /** Reads the recipe's data. It reaches the source only through `api`, so a recipe imports no client. */
  run(api: Api, params: Params): Promise<Data>;
  present(data: Data, locale: Locale, params: Params): Answer;
  triage?(data: Data, locale: Locale): Triage;
  /** The form that asks the same, if there is one. A follow-up to the recipe's answer edits it. */
  form?(params: Params): Form | undefined;
  /** The things of the answer, in the order shown and by that form's fields, for a follow-up to point at. */
  rows?(data: Data): Row[] | undefined;
}

export interface Recipe<Api = never> extends Description {
  params: z.ZodType;
  answer: (api: Api, params: unknown, locale: Locale) => Promise<RecipeResult>;
  form?(params: unknown): Form | undefined;
}

/** A recipe that gives a file. Only a command asks for it, and programs cannot call it. */
export type ExportRecipe<Api = never> = Pick<Recipe<Api>, 'name' | 'example' | 'answer'>;

/** A recipe that plans an everyday change without a model. Only the matcher can choose it. Programs cannot call it. */
export interface ChangeRecipe<Api = never> extends Pick<Description, 'name' | 'example'> {
  params: z.ZodType;
  plan: (api: Api, params: unknown) => Promise<Planned[]>;
}

/**
 * Makes a recipe that checks its parameters, reads, and presents the result. Help and the model's prompt are made from
 * its description. For a question to reach it, the catalog's `phrasing` must also have a pattern under its name.
 */
export function defineRecipe<Api, Params, Data>(definition: Definition<Api, Params, Data>): Recipe<Api> {
  return {
    ...definition,
    async answer(api, given, locale) {
      const params = parseParams(definition, given);
      const data = await definition.run(api, params);
      const answer = definition.present(data, locale, params);
      return { data, answer, triage: definition.triage?.(data, locale), rows: definition.rows?.(data) };
    },
  };
}

export function parseParams<Params>(
  { name, params }: { name: string; params: z.ZodType<Params> },
  given: unknown,
): Params {
  const parsed = params.safeParse(given ?? {});
  if (parsed.success) return parsed.data;
  throw new OpsError(`Bad parameters for ${name}: ${z.prettifyError(parsed.error)}`, { code: 'recipe_params' });
}

/** Makes a catalog's `presets` from the recipes that have a `form`. */
export function presetsOf(recipes: Recipe[]): Record<string, (given: unknown) => Form | undefined> {
  const presetOf = (recipe: Recipe) => (given: unknown) => {
    const params = recipe.params.safeParse(given);
    return params.success ? recipe.form?.(params.data) : undefined;
  };
  return Object.fromEntries(recipes.filter((recipe) => 'form' in recipe).map((one) => [one.name, presetOf(one)]));
}

/** Finds the recipe with this name. A program can ask for any name, so an unknown name throws an `OpsError`. */
export function requireRecipe<Found extends { name: string }>(recipes: Found[], name: string): Found {
  const recipe = recipes.find((known) => known.name === name);
  if (recipe) return recipe;
  throw new OpsError(`There is no recipe named ${name}.`, { code: 'recipe_unknown' });
}
