import { OpsError } from '#libs/base';
import type { Config } from './policy-file.ts';
import type { Environment } from './settings.ts';
import type { Instance, SourceConfig } from './source-config.ts';

const DEFAULT = 'default';

/**
 * The name of an instance's environment variable. For example, the instance `media` reads
 * `CLOUDFLARE_READ_TOKEN_MEDIA`.
 */
export const variableName = (name: string, instance: string): string =>
  instance === DEFAULT ? name : `${name}_${instance.toUpperCase()}`;

export const instanceNames = (source: SourceConfig, policy: Config): string[] =>
  source.listed?.(policy[source.name]) ?? [...new Set([DEFAULT, ...(policy.instances[source.name] ?? [])])];

/** The names of a source's variables of one kind, for all its instances. */
export function variableNames(source: SourceConfig, policy: Config, kind: keyof SourceConfig['variables']): string[] {
  return instanceNames(source, policy).flatMap((instance) =>
    source.variables[kind].map((name) => variableName(name, instance)),
  );
}

/**
 * Returns the instances whose credentials are set. Throws when the policy names an instance that has no credentials,
 * because answers would otherwise leave that instance out silently.
 */
export function enabledInstances(source: SourceConfig, policy: Config, env: Environment): Instance[] {
  const { read, write } = source.variables;
  return instanceNames(source, policy).flatMap((name) => {
    const variables = Object.fromEntries([...read, ...write].map((key) => [key, env[variableName(key, name)]]));
    if (source.listed || variables[read[0]]) return [{ name, variables }];
    if (name === DEFAULT) return [];
    throw new OpsError(`Set ${variableName(read[0], name)}, or take ${name} out of instances.${source.name}.`, {
      code: 'settings_invalid',
    });
  });
}
