import { OpsError } from '#libs/base';
import type { Reader, ReaderOptions, Run, Session } from '#libs/sources/kit';
import { changeRecipes } from '../catalog/actions/change-recipes.ts';
import type { CloudflareApi } from '../catalog/api.ts';
import { recipes } from '../catalog/recipes/index.ts';
import { createFleet, openApi } from './api.ts';
import { openPlanning } from './planning.ts';
import { programFunctions } from './program.ts';
import { createRouteSearch } from './search.ts';

export { createClient } from './http/client.ts';
export type { Client, Exchange, Reply } from './http/client.ts';
export { openEnvelope } from './http/envelope.ts';
export { createQuotas } from './http/quotas.ts';

export interface CloudflareReader extends Reader {
  /** Cloudflare as a recipe sees it during one run. */
  api(run: Run): CloudflareApi;
}

export function createReader(options: ReaderOptions): CloudflareReader {
  const fleet = createFleet(options);
  const search = createRouteSearch();

  function open(run: Run): Session {
    const planning = openPlanning(run, fleet);
    return {
      functions: programFunctions(run, fleet, planning),
      search,
      runRecipe: async (name, params) => named(recipes, name).answer(openApi(run, fleet), params, run),
      async planRecipe(name, params) {
        run.requireChanges();
        return named(changeRecipes, name).plan(planning, params);
      },
      async constants() {
        // Most programs never use it, so failing to discover it must not stop them.
        const accounts = await fleet.accounts.reachable(run);
        return { accountId: accounts[0]?.id ?? null };
      },
    };
  }

  return { open, api: (run) => openApi(run, fleet) };
}

function named<Recipe extends { name: string }>(among: Recipe[], name: string): Recipe {
  const recipe = among.find((one) => one.name === name);
  if (!recipe) throw new OpsError(`There is no recipe named ${name}.`, { code: 'recipe_unknown' });
  return recipe;
}
