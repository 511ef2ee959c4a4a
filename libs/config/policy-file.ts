import { existsSync } from 'node:fs';
import { z } from 'zod';
import type { Catalog } from '#libs/source';
import { Policy } from './policy.ts';
import { fileFault, readYaml, unknownKey } from './yaml-file.ts';

const DEFAULT_FILE = 'opsgate.yaml';

/** The policy, with each source's own section under the source's name. */
export type Config = Policy & Record<string, unknown>;

/** Without a file everything has its default. */
export function readPolicy(path: string | undefined, catalogs: Catalog[]): Config {
  const schema = policySchema(catalogs);
  if (existsSync(path ?? DEFAULT_FILE)) return readYaml(path ?? DEFAULT_FILE, schema).value;
  if (path !== undefined) throw fileFault(`${path} does not exist. Check OPSGATE_CONFIG.`);
  return schema.parse({});
}

function policySchema(catalogs: Catalog[]): z.ZodType<Config> {
  const sources = catalogs.map(({ name }) => name);
  const suffixed = catalogs.flatMap(({ name, listed }) => (listed ? [] : name));
  const actions = catalogs.flatMap(({ changes }) => changes?.actions.map(({ name }) => name) ?? []);
  const sections = Object.fromEntries(catalogs.map(({ name, policy }) => [name, policy.prefault({})]));

  // A misspelt action would otherwise stay allowed in silence.
  return z.strictObject({ ...sections, ...Policy.shape }).superRefine((policy, context) => {
    for (const [section, known] of [
      ['grants', sources],
      ['instances', suffixed],
      ['actions', actions],
    ] as const) {
      for (const key of Object.keys(policy[section]).filter((name) => !known.includes(name))) {
        context.addIssue({ code: 'custom', path: [section, key], message: unknownKey(key, known) });
      }
    }
  });
}
