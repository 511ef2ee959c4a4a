import { existsSync } from 'node:fs';
import { z } from 'zod';
import type { Catalog } from '#libs/source';
import { fileFault } from '#libs/text-file';
import { namesOf } from './instances.ts';
import { outlineOf } from './outline.ts';
import { Policy } from './policy.ts';
import { unknownKey } from './spelling.ts';
import { readYaml } from './yaml-file.ts';

export const POLICY_FILE = 'opsgate.yaml';
const MISNAMED_FILE = 'opsgate.yml';

/** The policy, with each source's own section under the source's name. */
export type Config = Policy & Record<string, unknown>;

/** Without a file everything has its default. */
export function readPolicy(path: string | undefined, catalogs: Catalog[]): Config {
  const schema = policySchema(catalogs);
  if (existsSync(path ?? POLICY_FILE)) return readYaml(path ?? POLICY_FILE, schema).value;
  if (path !== undefined) throw fileFault(`${path} does not exist. Check OPSGATE_CONFIG.`);
  if (existsSync(MISNAMED_FILE)) throw fileFault(`${MISNAMED_FILE} is not read. Rename it to ${POLICY_FILE}.`);
  return schema.parse({});
}

/** The contents of `opsgate.schema.json`. */
export function editorSchema(catalogs: Catalog[]): object {
  const outline = outlineOf(policySchema(catalogs));
  const named = Object.entries(keysOfSections(catalogs)).map(([section, keys]): [string, object] => [
    section,
    { ...(outline.properties?.[section] as object), propertyNames: { enum: keys } },
  ]);
  return { title: POLICY_FILE, ...outline, properties: { ...outline.properties, ...Object.fromEntries(named) } };
}

/** The sections whose keys come from the catalogs. */
function keysOfSections(catalogs: Catalog[]): Record<string, string[]> {
  return {
    grants: catalogs.map(({ name }) => name),
    instances: catalogs.flatMap(({ name, listed }) => (listed ? [] : name)),
    actions: catalogs.flatMap(({ changes }) => changes?.actions.map(({ name }) => name) ?? []),
  };
}

function policySchema(catalogs: Catalog[]): z.ZodType<Config> {
  const sections = catalogs.map(({ name, title, policy }): [string, z.ZodType] => [
    name,
    policy.prefault({}).describe(`Settings of the source ${title}.`),
  ]);

  return z.strictObject({ ...Object.fromEntries(sections), ...Policy.shape }).superRefine(
    (policy: Config, context) => {
      function expect(name: string, known: string[], path: PropertyKey[], kind?: string): void {
        if (!known.includes(name)) context.addIssue({ code: 'custom', path, message: unknownKey(name, known, kind) });
      }
      // A misspelt action would otherwise stay allowed in silence.
      for (const [section, known] of Object.entries(keysOfSections(catalogs))) {
        for (const key of Object.keys(policy[section] as object)) expect(key, known, [section, key]);
      }
      for (const catalog of catalogs) {
        for (const { instance, path } of catalog.references?.(policy[catalog.name]) ?? []) {
          expect(instance, namesOf(catalog, policy), [catalog.name, ...path], 'instance');
        }
      }
    },
    { when: ({ issues }) => issues.length === 0 },
  );
}
