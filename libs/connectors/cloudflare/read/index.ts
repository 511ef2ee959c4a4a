import { OpsError } from '#libs/errors';
import type { Reader, ReaderOptions, Run, Session } from '#libs/source';
import type { CloudflareApi } from '../catalog/api.ts';
import { recipes } from '../recipes/index.ts';
import { createAccounts } from './accounts.ts';
import { openApi, type Fleet } from './api.ts';
import { connect } from './connection.ts';
import { createDirectory } from './directory.ts';
import { programFunctions } from './program.ts';
import { createRouteSearch } from './search.ts';

export { createClient } from './client.ts';
export type { Client, Exchange, Reply } from './client.ts';
export { openEnvelope } from './envelope.ts';
export { createQuotas } from './quotas.ts';

export interface CloudflareReader extends Reader {
  /** Cloudflare as a recipe sees it during one run. */
  api(run: Run): CloudflareApi;
}

export function createReader({ instances, ...shared }: ReaderOptions): CloudflareReader {
  const connections = instances.map((instance) => connect(instance, shared));
  const directory = createDirectory(connections);
  const fleet: Fleet = { connections, directory, accounts: createAccounts(connections, directory) };
  const search = createRouteSearch();

  function open(run: Run): Session {
    return {
      functions: programFunctions(run, fleet),
      search,
      async runRecipe(name, params) {
        const recipe = recipes.find((one) => one.name === name);
        if (!recipe) throw new OpsError(`There is no recipe named ${name}.`, { code: 'recipe_unknown' });
        return recipe.answer(openApi(run, fleet), params, run);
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
