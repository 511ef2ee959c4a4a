// A change recipe plans an everyday change from typed values, with no model.
import { z } from 'zod';
import { OpsError, type Clock } from '#libs/base';
import type { ChangeRecipe, Planned } from '#libs/sources/kit';
import type { Fields, Lookup, RequestedChange } from '../actions/definition.ts';
import type { CloudflareApi } from '../api.ts';

/** What a change recipe can call. `post` and `patch` add a step to the plan, just as a program's write does. */
export interface Planner extends Lookup {
  /** For finding a change's targets. Its reads are live, and one that is incomplete throws. */
  api: CloudflareApi;
  /** Drops the cached list of zones, so that a change to the fleet misses no new zone. */
  forgetZones(): void;
  protectedZones: string[];
  clock: Clock;
  post(path: string, body: Fields): Promise<Planned>;
  patch(path: string, body: Fields): Promise<Planned>;
  /** Adds a step by its action, for a change that no single route stands for. */
  change(requested: RequestedChange): Promise<Planned>;
}

interface Definition<Params> extends Pick<ChangeRecipe, 'name' | 'example'> {
  params: z.ZodType<Params>;
  plan(planner: Planner, params: Params): Promise<Planned[]>;
}

export function askBack(en: string, ko: string): OpsError {
  return new OpsError({ en, ko }, { code: 'recipe_params', failure: 'clarify' });
}

/** Parses what the asker gave, and asks back if it does not fit. */
export function readParams<Params>(schema: z.ZodType<Params>, given: unknown): Params {
  const params = schema.safeParse(given);
  if (params.success) return params.data;
  const faults = z.prettifyError(params.error);
  throw askBack(`I cannot plan that as it is written:\n${faults}`, `요청한 값으로는 변경할 수 없습니다:\n${faults}`);
}

export function changeRecipe<Params>(definition: Definition<Params>): ChangeRecipe<Planner> {
  return {
    ...definition,
    plan: async (planner, given) => definition.plan(planner, readParams(definition.params, given)),
  };
}
