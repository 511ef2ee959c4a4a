import type { z } from 'zod';

/** What a source adds to the configuration. It is the part of a source's catalog that is needed to start a service. */
export interface SourceConfig {
  /** The source's name in grants, in `opsgate.yaml` and in programs. */
  name: string;
  title: string;
  /**
   * The names of the source's environment variables. Setting the first `read` variable turns an instance on. Only the
   * approval service is given the `write` variables.
   */
  variables: { read: [string, ...string[]]; write: string[] };
  /** The schema of the source's section in `opsgate.yaml`. It must accept `{}`. */
  policy: z.ZodType;
  /** The schemas of any further keys that the source adds at the top level of `opsgate.yaml`. */
  topLevel?: z.ZodRawShape;
  /**
   * Returns the instance names, for a source that lists its instances in its own section. A listed instance is on even
   * when none of its variables is set.
   */
  listed?: (policy: unknown) => string[];
  /** Finds where the source's section names an instance, so that a misspelt name is refused with its line number. */
  references?: (policy: unknown) => { instance: string; path: PropertyKey[] }[];
  changes?: { actions: ActionConfig[] };
}

export interface ActionConfig {
  /** The action's name, such as `dns:createRecord`. */
  name: string;
  /** The fields of a step's `before` and `after` that anyone can look up. The audit log records them unmasked. */
  publicFields?: string[];
}

/** One account or server of a source. */
export interface Instance {
  name: string;
  /** Keyed by the source's variable names, whatever the instance's own variables are called. */
  variables: Record<string, string | undefined>;
}
