import { hash, randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { OpsError, type Sealer } from '#libs/base';
import { resealHash } from '#libs/runtime';
import { teamName, type TeamRecipe } from './recipe.ts';

const SAVED = 'team:saved';
const REVISION = 'team:revision';
const MAX_SAVED = 500;

const SavedRecipe = z.object({
  version: z.literal(1),
  name: z.string(),
  phrase: z.string(),
  program: z.string(),
  /** The hash of the program as the approver saw it run. A record that does not match it is ignored. */
  hash: z.string(),
  savedBy: z.string(),
  savedAt: z.iso.datetime(),
});
export type SavedRecipe = z.infer<typeof SavedRecipe>;

/** The team's recipes: the recipes in its files, and the programs that approvers have saved from earlier answers. */
export interface RecipeStore {
  /** Returns the same array until a recipe is saved or removed, so that callers can cache what they build from it. */
  recipes(): Promise<TeamRecipe[]>;
  saved(): Promise<SavedRecipe[]>;
  /** Saves a recipe, or throws if its name is taken. A name refers to the same program until the recipe is removed. */
  save(recipe: Pick<SavedRecipe, 'name' | 'phrase' | 'program' | 'savedBy'>): Promise<SavedRecipe>;
  remove(name: string): Promise<boolean>;
  reseal(): Promise<void>;
}

const programHash = (program: string): string => hash('sha256', program);

export function openRecipeStore(redis: Redis, sealer: Sealer, inFiles: TeamRecipe[]): RecipeStore {
  let known: { revision: string | null; recipes: TeamRecipe[] } = { revision: null, recipes: inFiles };
  const isInFiles = (name: string): boolean => inFiles.some((recipe) => recipe.name === teamName(name));

  async function saved(): Promise<SavedRecipe[]> {
    return Object.entries(await redis.hgetallBuffer(SAVED))
      .map(([name, sealed]) => SavedRecipe.parse(sealer.open(sealed, `${SAVED}:${name}`)))
      .filter(({ program, hash: pinned }) => programHash(program) === pinned)
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  return {
    saved,
    async recipes() {
      const revision = await redis.get(REVISION);
      if (revision === known.revision) return known.recipes;
      const fromRuns = (await saved()).filter(({ name }) => !isInFiles(name)).map(asRecipe);
      known = { revision, recipes: [...inFiles, ...fromRuns] };
      return known.recipes;
    },
    async save(fields) {
      const { name, program } = fields;
      if ((await redis.hlen(SAVED)) >= MAX_SAVED) throw tooManySaved();
      const recipe: SavedRecipe = {
        version: 1,
        ...fields,
        hash: programHash(program),
        savedAt: new Date().toISOString(),
      };
      if (isInFiles(name)) throw nameTaken(name);
      const results = await redis
        .multi()
        .hsetnx(SAVED, name, sealer.seal(recipe, `${SAVED}:${name}`))
        .set(REVISION, randomUUID())
        .exec();
      if (results?.[0]?.[1] !== 1) throw nameTaken(name);
      return recipe;
    },
    async remove(name) {
      const results = await redis.multi().hdel(SAVED, name).set(REVISION, randomUUID()).exec();
      return results?.[0]?.[1] === 1;
    },
    reseal: () => resealHash(redis, SAVED, sealer),
  };
}

function asRecipe({ name, phrase, program }: SavedRecipe): TeamRecipe {
  const phrases = [phrase.replaceAll(/[{}]/g, ' '), `run ${name}`];
  return {
    name: teamName(name),
    summary: { en: phrase, ko: phrase },
    params: {},
    phrases,
    returns: '{headline,…}',
    program,
  };
}

const nameTaken = (name: string): OpsError =>
  new OpsError(
    {
      en: `A team recipe named ${name} exists. Remove it first, or choose another name.`,
      ko: `${name} 팀 레시피가 이미 있습니다. 먼저 삭제하거나 다른 이름을 쓰세요.`,
    },
    { code: 'recipe_exists', failure: 'refused' },
  );

const tooManySaved = (): OpsError =>
  new OpsError(
    {
      en: `${MAX_SAVED} recipes are saved, which is the limit. Remove one first.`,
      ko: `저장된 레시피가 한도(${MAX_SAVED}개)에 이르렀습니다. 하나를 먼저 삭제하세요.`,
    },
    { code: 'shelf_full', failure: 'refused' },
  );
