import type { Redis } from 'ioredis';
import type { Logger, Phrase } from '#libs/base';
import type { Config, Instance, SourceConfig } from '#libs/config';
import type { Preview, Scope } from '#libs/messages';
import type { Timings } from '#libs/runtime';
import type { SourceWords } from '#libs/understanding';
import type { Action, Planned, Writer } from './change.ts';
import type { Check } from './check.ts';
import type { ChangeRecipe, Recipe, RecipeOutcome } from './recipe.ts';
import type { Run } from './run.ts';

export type { Instance };

/** All that is known about one source. */
export interface Source {
  catalog: Catalog;
  /** Loaded on demand: only a service that holds the credentials pays for the client. */
  read: () => Promise<{ createReader: (options: ReaderOptions) => Reader }>;
  /** Loaded by the approval service alone. Throws when an instance's read and write credentials are the same. */
  write?: () => Promise<{ createWriter: (options: ReaderOptions) => Writer }>;
  /** Loaded by `opsgate doctor` alone. */
  check?: () => Promise<{ check: Check }>;
}

/** The pure part of a source, which any service may import. `Api` is what its reader hands to its recipes. */
export interface Catalog<Api = never> extends SourceConfig, SourceWords {
  /** Whether being allowed in at all grants this source. */
  grantedByDefault: boolean;
  /** Strangers write its text, so a model that has been shown any is confined to reading this source. */
  writtenByAnyone?: boolean;
  recipes: Recipe<Api>[];
  /** Groups of recipes, by name, that the console offers to a newcomer. */
  featured?: { title: Phrase; recipes: string[] }[];
  /** For a source whose questions are about one of its parts. `inExamples` has the made-up names in its examples. */
  scope?: { defaults: (config: Config) => Scope; inExamples: Scope };
  /** For a source that can be written. */
  changes?: Changes;
  knowledge: Knowledge;
  /** Its lines in the basis of an answer, from the summaries of the calls that succeeded. */
  cite?: (summaries: string[]) => Phrase[];
}

/** What can be changed in a source, and the source's own rules for a plan. */
export interface Changes {
  actions: Action[];
  recipes: ChangeRecipe[];
  /** Sent to a model only for a request that may change things. */
  knowledge: Knowledge;
  /** Throws if the policy protects what a step would change. Called for the card, at the decision and before the send. */
  requireAllowed?: (preview: Preview, config: Config) => void;
  /** What a plan's steps in this source amount to together. */
  review?: (previews: Preview[]) => PlanReview;
}

export interface PlanReview {
  highRisk: boolean;
  warnings: Phrase[];
}

/**
 * What a model is told about a source: `common` always, and one sheet for each topic of the question.
 * A source with no sheets is one that no vocabulary can know, so it is offered for every question.
 */
export interface Knowledge {
  common: string;
  sheets: Record<string, string>;
}

export interface ReaderOptions {
  instances: Instance[];
  /** This source's section of `opsgate.yaml`, as written. */
  policy: unknown;
  redis: Redis;
  /** Only a test gives others than those of `TIMINGS`. */
  timings?: Timings['sources'];
  log: Logger;
}

/** Asks a model about some data, and gives the JSON in its reply, which is untrusted. The model can call nothing. */
export type AskModelAbout = (question: { system: string; data: unknown; maxTokens: number }) => Promise<unknown>;

/** Lives as long as the service, and holds clients and caches. */
export interface Reader {
  /** `consult` is there when a model is connected and the asker's own words chose the recipe. */
  open(run: Run, consult?: AskModelAbout): Session;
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

/** What a question is about when it names nothing itself. */
export function defaultScope(catalogs: Catalog[], config: Config): Scope {
  return Object.fromEntries(catalogs.flatMap(({ scope }) => Object.entries(scope?.defaults(config) ?? {})));
}

/** One of a source's example questions, with the asker's own names in place of the made-up ones. */
export function exampleIn(scope: Scope, catalog: Catalog, example: string): string {
  const madeUp = Object.entries(catalog.scope?.inExamples ?? {});
  return madeUp.reduce((text, [parameter, name]) => text.replaceAll(name, () => scope[parameter] ?? name), example);
}
