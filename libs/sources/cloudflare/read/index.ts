// The reader: it reads forms, runs recipes, and gives programs their `cloudflare` functions. It holds only read tokens. `http/`
// sends one read within the rate limits, and `directory/` finds the instance that reaches a zone or account.
// `snapshot/` keeps what reads of the whole fleet return.
import {
  requireRecipe,
  type AskModelAbout,
  type Reader,
  type ReaderOptions,
  type Run,
  type Session,
  type SnapshotUse,
} from '#libs/sources/kit';
import { changeRecipes } from '../catalog/change-recipes/index.ts';
import type { CloudflareApi } from '../catalog/api.ts';
import { dnsExport } from '../catalog/dns-files/export.ts';
import { timelineEntries } from '../catalog/forms/products/changes/timeline.ts';
import { ZonePolicy } from '../catalog/policy.ts';
import { recipes } from '../catalog/recipes/index.ts';
import { connectInstances, openApi } from './api.ts';
import { formReader } from './forms.ts';
import { openPlanning } from './planning.ts';
import { programFunctions } from './program.ts';
import { createRouteSearch } from './search.ts';
import { createSnapshot } from './snapshot/index.ts';

export interface CloudflareReader extends Reader {
  /** Cloudflare as a recipe sees it during one run. */
  api(run: Run): CloudflareApi;
}

export function createReader(options: ReaderOptions): CloudflareReader {
  const connected = connectInstances(options);
  const search = createRouteSearch();
  const { protectedZones } = ZonePolicy.parse(options.config ?? {});
  const withSnapshot = options.snapshot && createSnapshot(options, options.snapshot, (run) => openApi(run, connected));

  function open(run: Run, _askModel?: AskModelAbout, use?: SnapshotUse): Session {
    function answer<Result>(read: (api: CloudflareApi) => Promise<Result>): Promise<Result> {
      if (use === 'renew') connected.directory.forgetLists();
      return use && withSnapshot ? withSnapshot(run, use, read) : read(openApi(run, connected));
    }
    const planning = openPlanning(run, connected, protectedZones);
    return {
      functions: programFunctions(run, connected, planning),
      search,
      readForm: async (...given) => answer((api) => formReader(api)(...given)),
      changes: (wanted, writes) => timelineEntries(openApi(run, connected), wanted, writes),
      runRecipe: async (name, params) =>
        answer((api) => requireRecipe([...recipes, dnsExport], name).answer(api, params, run)),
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
