// The reader: it reads forms, runs recipes, and gives programs their `cloudflare` functions. It holds only read tokens. `http/`
// sends one read within the rate limits, and `directory/` finds the instance that reaches a zone or account.
import { requireRecipe, type Reader, type ReaderOptions, type Run, type Session } from '#libs/sources/kit';
import { changeRecipes } from '../catalog/actions/change-recipes.ts';
import type { CloudflareApi } from '../catalog/api.ts';
import { recipes } from '../catalog/recipes/index.ts';
import { connectInstances, openApi } from './api.ts';
import { formReader } from './forms.ts';
import { openPlanning } from './planning.ts';
import { programFunctions } from './program.ts';
import { createRouteSearch } from './search.ts';

export interface CloudflareReader extends Reader {
  /** Cloudflare as a recipe sees it during one run. */
  api(run: Run): CloudflareApi;
}

export function createReader(options: ReaderOptions): CloudflareReader {
  const connected = connectInstances(options);
  const search = createRouteSearch();

  function open(run: Run): Session {
    const planning = openPlanning(run, connected);
    return {
      functions: programFunctions(run, connected, planning),
      search,
      readForm: formReader(openApi(run, connected)),
      runRecipe: async (name, params) => requireRecipe(recipes, name).answer(openApi(run, connected), params, run),
      async planRecipe(name, params) {
        run.requireChanges();
        return requireRecipe(changeRecipes, name).plan(planning, params);
      },
      async constants() {
        // Most programs never use `accountId`, so a failure to find the account must not stop them.
        const accounts = await connected.accounts.reachable(run);
        return { accountId: accounts[0]?.id ?? null };
      },
    };
  }

  return { open, api: (run) => openApi(run, connected) };
}
