import { enabledInstances } from '#libs/config';
import type { Service } from '#libs/runtime';
import { allSources } from '#libs/sources';
import type { Catalog, Reader, RecipeResult, Session } from '#libs/sources/kit';

export interface ConnectedSource {
  catalog: Catalog;
  reader: Reader;
}

/** Connects the sources whose variables are set. The clients of the others are never loaded. */
export async function connectSources({
  env,
  policy,
  redis,
  timings,
  log,
}: Pick<Service, 'env' | 'policy' | 'redis' | 'timings' | 'log'>): Promise<ConnectedSource[]> {
  const sources: ConnectedSource[] = [];
  for (const { catalog, read } of allSources) {
    const instances = enabledInstances(catalog, policy, env);
    if (instances.length === 0) continue;
    const { createReader } = await read();
    sources.push({
      catalog,
      reader: createReader({ instances, policy: policy[catalog.name], redis, timings: timings.sources, log }),
    });
  }
  return sources;
}

export function runRecipe(session: Session, name: string, params: unknown): Promise<RecipeResult> {
  if (!session.runRecipe) throw new Error('A catalog lists a recipe that its reader cannot run');
  return session.runRecipe(name, params);
}
