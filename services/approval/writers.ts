// The only place where write credentials become clients. The linter forbids `createWriter` anywhere else.
import { enabledInstances } from '#libs/config';
import type { Service } from '#libs/runtime';
import { allSources } from '#libs/sources';
import type { Writer } from '#libs/sources/kit';

/** The write clients, keyed by the name of their source. */
export type Writers = Map<string, Writer>;

/** Connects the sources that have write credentials. The write code of the others is never loaded. */
export async function connectWriters(
  { env, policy, redis, timings, log }: Pick<Service, 'env' | 'policy' | 'redis' | 'timings' | 'log'>,
  wrap: (writer: Writer) => Writer,
): Promise<Writers> {
  const writers: Writers = new Map();
  for (const { catalog, write } of allSources) {
    const instances = enabledInstances(catalog, policy, env);
    const hasCredentials = instances.some(({ variables }) => catalog.variables.write.some((name) => variables[name]));
    if (!write || !hasCredentials) continue;
    const { createWriter } = await write();
    writers.set(
      catalog.name,
      wrap(createWriter({ instances, policy: policy[catalog.name], redis, timings: timings.sources, log })),
    );
  }
  return writers;
}
