import type { z } from 'zod';

/** What a source adds to the configuration. It is the part of a source's catalog that is needed to start a service. */
export interface SourceConfig {
  /** Its name in grants, in `opsgate.yaml` and in programs. */
  name: string;
  title: string;
  /** Environment variables. The first of `read` turns an instance on; `write` go to the approval service alone. */
  variables: { read: [string, ...string[]]; write: string[] };
  /** Its section of `opsgate.yaml`. Must accept `{}`. */
  policy: z.ZodType;
  /** Keys of its own at the top level of the file, beside that section. */
  topLevel?: z.ZodRawShape;
  /** For a source whose section lists its instances. Each is on, whether or not it has a variable set. */
  listed?: (policy: unknown) => string[];
  /** Where its section refers to an instance, so that a misspelt name is refused with its line. */
  references?: (policy: unknown) => { instance: string; path: PropertyKey[] }[];
  changes?: { actions: ActionConfig[] };
}

export interface ActionConfig {
  /** Such as `dns:createRecord`. */
  name: string;
  /** The fields of a step's `before` and `after` that anyone can look up. The audit log keeps them exact. */
  publicFields?: string[];
}

/** One account or server of a source. */
export interface Instance {
  name: string;
  /** Keyed by the source's variable names, whatever the instance's own variables are called. */
  variables: Record<string, string | undefined>;
}
