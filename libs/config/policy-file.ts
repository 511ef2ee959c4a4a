import { existsSync } from 'node:fs';
import { z } from 'zod';
import { fileFault } from '#libs/base';
import { instanceNames } from './instances.ts';
import { toJsonSchema } from './yaml/fit-to-schema.ts';
import { Policy } from './policy.ts';
import type { SourceConfig } from './source-config.ts';
import { unknownNameMessage } from './yaml/spelling.ts';
import { readYaml } from './yaml/read-yaml.ts';

export const POLICY_FILE = 'opsgate.yaml';
const MISNAMED_FILE = 'opsgate.yml';

/** The policy, with each source's own section under the source's name. */
export type Config = Policy & Record<string, unknown>;

/** Reads the policy file. If no path is given and opsgate.yaml does not exist, every setting gets its default. */
export function readPolicy(path: string | undefined, sources: SourceConfig[]): Config {
  const schema = policySchema(sources);
  if (existsSync(path ?? POLICY_FILE)) return readYaml(path ?? POLICY_FILE, schema).value;
  if (path !== undefined) throw fileFault(`${path} does not exist. Check OPSGATE_CONFIG.`);
  if (existsSync(MISNAMED_FILE)) throw fileFault(`${MISNAMED_FILE} is not read. Rename it to ${POLICY_FILE}.`);
  return schema.parse({});
}

/** The contents of `opsgate.schema.json`. */
export function editorSchema(sources: SourceConfig[]): object {
  const jsonSchema = toJsonSchema(policySchema(sources));
  const named = Object.entries(keysOfSections(sources)).map(([section, keys]): [string, object] => [
    section,
    { ...(jsonSchema.properties?.[section] as object), propertyNames: { enum: keys } },
  ]);
  return { title: POLICY_FILE, ...jsonSchema, properties: { ...jsonSchema.properties, ...Object.fromEntries(named) } };
}

/** The valid keys of each policy section whose keys are the names of sources or of their actions. */
function keysOfSections(sources: SourceConfig[]): Record<string, string[]> {
  return {
    grants: sources.map(({ name }) => name),
    instances: sources.flatMap(({ name, listed }) => (listed ? [] : name)),
    actions: sources.flatMap(({ changes }) => changes?.actions.map(({ name }) => name) ?? []),
  };
}

function policySchema(sources: SourceConfig[]): z.ZodType<Config> {
  const sections = sources.map(({ name, title, policy }): [string, z.ZodType] => [
    name,
    policy.prefault({}).describe(`Settings of the source ${title}.`),
  ]);

  const topLevel = sources.flatMap((source) => Object.entries(source.topLevel ?? {}));

  return z.strictObject({ ...Object.fromEntries([...sections, ...topLevel]), ...Policy.shape }).superRefine(
    (policy: Config, context) => {
      function expect(name: string, known: string[], path: PropertyKey[], kind?: string): void {
        if (!known.includes(name))
          context.addIssue({ code: 'custom', path, message: unknownNameMessage(name, known, kind) });
      }
      // Refuse unknown keys. Otherwise an action that is forbidden under a misspelt name would silently stay allowed.
      for (const [section, known] of Object.entries(keysOfSections(sources))) {
        for (const key of Object.keys(policy[section] as object)) expect(key, known, [section, key]);
      }
      for (const source of sources) {
        for (const { instance, path } of source.references?.(policy[source.name]) ?? []) {
          expect(instance, instanceNames(source, policy), [source.name, ...path], 'instance');
        }
      }
    },
    { when: ({ issues }) => issues.length === 0 },
  );
}
