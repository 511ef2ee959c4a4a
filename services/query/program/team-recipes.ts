import { z } from 'zod';
import { OpsError } from '#libs/base';
import type { Request } from '#libs/messages';
import type { HostFunction, Sandbox } from '#libs/sandbox';
import { Planned } from '#libs/sources/kit';
import { paramsSchema, type TeamRecipe } from '#libs/team';
import { programError } from './errors.ts';
import type { Globals } from './globals.ts';

/** Runs a team's recipe in a sandbox of its own, behind the caller's gate. Its parameters are data, never code. */
export async function runTeamRecipe(
  sandbox: Sandbox,
  request: Request,
  recipe: TeamRecipe,
  given: unknown,
  globals: Globals,
  signal: AbortSignal,
): Promise<unknown> {
  const params = paramsSchema(recipe).safeParse(given ?? {});
  if (!params.success) {
    throw new OpsError(`Bad parameters for ${recipe.name}: ${z.prettifyError(params.error)}`, {
      code: 'recipe_params',
    });
  }
  const result = await sandbox.run({
    code: recipe.program,
    person: request.asker.person,
    clock: request,
    language: request.language,
    seed: request.id,
    functions: Object.fromEntries(Object.entries(globals.functions).map(([name, call]) => [name, readOnly(call)])),
    constants: { ...globals.constants, params: params.data, language: request.language },
    signal,
  });
  signal.throwIfAborted();
  if (result.kind === 'returned' || result.kind === 'observed') return result.value;
  throw result.kind === 'paused' ? cannotWrite() : programError(result);
}

function readOnly(call: HostFunction): HostFunction {
  return async (...args) => {
    const result = await call(...args);
    if (result instanceof Planned) throw cannotWrite();
    return result;
  };
}

const cannotWrite = (): OpsError =>
  new OpsError(
    { en: 'A team recipe can only read.', ko: '팀 레시피는 조회만 할 수 있습니다.' },
    { code: 'change_refused', failure: 'refused' },
  );
