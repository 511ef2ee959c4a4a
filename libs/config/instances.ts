import { OpsError } from '#libs/errors';
import type { Catalog, Instance } from '#libs/source';
import type { Config } from './policy-file.ts';
import type { Environment } from './settings.ts';

const DEFAULT = 'default';

/** The instance `media` reads `CLOUDFLARE_READ_TOKEN_MEDIA`. */
export const variableOf = (name: string, instance: string): string =>
  instance === DEFAULT ? name : `${name}_${instance.toUpperCase()}`;

export const namesOf = (catalog: Catalog, policy: Config): string[] =>
  catalog.listed?.(policy[catalog.name]) ?? [...new Set([DEFAULT, ...(policy.instances[catalog.name] ?? [])])];

/** The names of a source's variables of one kind, for all its instances. */
export function variablesOf(catalog: Catalog, policy: Config, kind: keyof Catalog['variables']): string[] {
  return namesOf(catalog, policy).flatMap((instance) =>
    catalog.variables[kind].map((name) => variableOf(name, instance)),
  );
}

/** The instances that are on. One that the policy names must be, or answers would leave it out in silence. */
export function instancesOf(catalog: Catalog, policy: Config, env: Environment): Instance[] {
  const { read, write } = catalog.variables;
  return namesOf(catalog, policy).flatMap((name) => {
    const variables = Object.fromEntries([...read, ...write].map((key) => [key, env[variableOf(key, name)]]));
    if (catalog.listed || variables[read[0]]) return [{ name, variables }];
    if (name === DEFAULT) return [];
    throw new OpsError(`Set ${variableOf(read[0], name)}, or take ${name} out of instances.${catalog.name}.`, {
      code: 'settings_invalid',
    });
  });
}
