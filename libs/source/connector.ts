import type { Redis } from 'ioredis';
import type { z } from 'zod';
import type { Phrase } from '#libs/language';
import type { Logger } from '#libs/log';
import type { Phrasing } from '#libs/matcher';
import type { Action, Planned, Writer } from './change.ts';
import type { Check } from './check.ts';
import type { ChangeRecipe, Recipe, RecipeOutcome } from './recipe.ts';
import type { Run } from './run.ts';

/** All that is known about one source. */
export interface Connector {
  catalog: Catalog;
  /** Loaded on demand: only a service that holds the credentials pays for the client. */
  read: () => Promise<{ createReader: (options: ReaderOptions) => Reader }>;
  /** Loaded by the approval service alone. Throws when an instance's read and write credentials are the same. */
  write?: () => Promise<{ createWriter: (options: ReaderOptions) => Writer }>;
  /** Loaded by `opsgate doctor` alone. */
  check?: () => Promise<{ check: Check }>;
}

/** The pure part of a source, which any service may import. `Api` is what its reader hands to its recipes. */
export interface Catalog<Api = never> {
  /** Its name in grants, in `opsgate.yaml` and in programs. */
  name: string;
  title: string;
  /** Whether being allowed in at all grants this source. */
  grantedByDefault: boolean;
  /** Strangers write its text, so a model that has been shown any is confined to reading this source. */
  writtenByAnyone?: boolean;
  /** Environment variables. The first of `read` turns an instance on; `write` go to the approval service alone. */
  variables: { read: [string, ...string[]]; write: string[] };
  /** Its section of `opsgate.yaml`. Must accept `{}`. */
  policy: z.ZodType;
  /** For a source whose section lists its instances. Each is on, whether or not it has a variable set. */
  listed?: (policy: unknown) => string[];
  /** Where its section refers to an instance, so that a misspelt name is refused with its line. */
  references?: (policy: unknown) => { instance: string; path: PropertyKey[] }[];
  recipes: Recipe<Api>[];
  /** For a source that can be written. `knowledge` is sent to a model only for a request that may change things. */
  changes?: { actions: Action[]; recipes: ChangeRecipe[]; knowledge: Knowledge };
  knowledge: Knowledge;
  /** Its vocabulary, and the patterns that match a message to a recipe or a change. */
  phrasing: Phrasing;
  /** Puts quotation marks around the free words of a search, so that a pattern can take them as one value. */
  quote?: (message: string) => string;
  /** Its lines in the basis of an answer, from the summaries of the calls that succeeded. */
  cite?: (summaries: string[]) => Phrase[];
}

/**
 * What a model is told about a source: `common` always, and one sheet for each topic of the question.
 * A source with no sheets is one that no vocabulary can know, so it is offered for every question.
 */
export interface Knowledge {
  common: string;
  sheets: Record<string, string>;
}

/** One account or server of a source. */
export interface Instance {
  name: string;
  /** Keyed by the catalog's variable names, whatever the instance's own variables are called. */
  variables: Record<string, string | undefined>;
}

export interface ReaderOptions {
  instances: Instance[];
  /** This source's section of `opsgate.yaml`, as written. */
  policy: unknown;
  redis: Redis;
  log: Logger;
}

/** Asks a model about some data, and gives the JSON in its reply, which is untrusted. The model can call nothing. */
export type Consult = (question: { system: string; data: unknown; maxTokens: number }) => Promise<unknown>;

/** Lives as long as the service, and holds clients and caches. */
export interface Reader {
  /** `consult` is there when a model is connected and the asker's own words chose the recipe. */
  open(run: Run, consult?: Consult): Session;
}

/** A source as one request sees it. */
export interface Session {
  /** Present when the catalog has recipes. */
  runRecipe?(name: string, params: unknown): Promise<RecipeOutcome>;
  planRecipe?(name: string, params: unknown): Promise<Planned[]>;
  /** What a program may call, by dotted name (`cloudflare.list`). Arguments are untrusted JSON. A write gives `Planned`. */
  functions: Record<string, (...args: unknown[]) => Promise<unknown>>;
  /** A program's plain globals, such as `accountId`. */
  constants?(): Promise<Record<string, unknown>>;
  /** The routes that a program's `search(text)` finds here, best first. */
  search?(text: string): Promise<unknown[]>;
  /** What a model must know of this installation, such as the readable tables. Short, stable, and free of data. */
  describe?(): Promise<string>;
}
