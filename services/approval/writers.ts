import { enabledInstances } from '#libs/config';
import type { Service } from '#libs/runtime';
import { allSources } from '#libs/sources';
import type { Writer } from '#libs/sources/kit';

export type Writers = Map<string, Writer>;

/** By source, for those that have write credentials. Without any, no client is loaded. */
export async function connectWriters({ env, policy, redis, timings, log }: Service): Promise<Writers> {
  const writers: Writers = new Map();
  for (const { catalog, write } of allSources) {
    const instances = enabledInstances(catalog, policy, env);
    const hasCredentials = instances.some(({ variables }) => catalog.variables.write.some((name) => variables[name]));
    if (!write || !hasCredentials) continue;
    const { createWriter } = await write();
    writers.set(
      catalog.name,
      createWriter({ instances, policy: policy[catalog.name], redis, timings: timings.sources, log }),
    );
  }
  return writers;
}
