import type { Redis } from 'ioredis';
import type { Logger, Phrase, Sealer } from '#libs/base';
import type { Config, Instance, SourceConfig } from '#libs/config';
import type { Subject } from '#libs/forms';
import type { Form, Preview, Scope, Spending } from '#libs/messages';
import type { Timings } from '#libs/runtime';
import type { SourceWords } from '#libs/understanding';
import type { Action, ChangeKind, Planned, Writer } from './change.ts';
import type { Check } from './check.ts';
import type { ConversationHooks } from './conversation.ts';
import type { Others, Runbook } from './others.ts';
import type { ChangeRecipe, ExportRecipe, Recipe, RecipeResult } from './recipe.ts';
import type { Run } from './run.ts';
import type { TimelineEntry, TimelineSearch } from './timeline/entry.ts';
import type { OwnWrite } from './timeline/own-write.ts';

export type { Instance };

/**
 * What a source's `index.ts` exports. Only the catalog is loaded on import. The other parts are loaded on demand, so a
 * service never loads a client that it does not use.
 */
export interface Source {
  catalog: Catalog;
  /** Loaded by a service that holds the read credentials. */
  read: () => Promise<{ createReader: (options: ReaderOptions) => Reader }>;
  /**
   * Loaded only by the approval service. `createWriter` throws if an instance's read and write credentials are the
   * same.
   */
  write?: () => Promise<{ createWriter: (options: ReaderOptions) => Writer }>;
  /** Loaded by `opsgate doctor` alone. */
  check?: () => Promise<{ check: Check }>;
}

/**
 * The description of a source: its settings, its recipes, how people talk about it, and what a model is told. It opens
 * no connection, so every service can import it. `Api` is what the source's reader hands to its recipes.
 */
export interface Catalog<Api = never> extends SourceConfig, SourceWords {
  /** Whether everyone who may use opsgate may read this source. If not, an asker needs a grant for it. */
  grantedByDefault: boolean;
  /**
   * Set when outsiders can write the source's text, as in a public issue. That text could hold instructions, so a
   * model that has seen any of it may from then on only read this source.
   */
  writtenByAnyone?: boolean;
  recipes: Recipe<Api>[];
  exports?: ExportRecipe<Api>[];
  /** Groups of recipes, by name, that the console offers to a newcomer. */
  featured?: { title: Phrase; recipes: string[] }[];
  /**
   * For a source whose questions are about one of its parts, such as a Cloudflare zone. `defaults` gives the part to
   * use when a question names none. `inExamples` gives the made-up names that the recipes' examples use.
   */
  scope?: { defaults: (config: Config) => Scope; inExamples: Scope };
  /** For a source whose API has quotas: the calls of each that watches may make in five minutes. */
  watchShare?: (config: Config) => Spending;
  /** Present only for a source that can be changed. */
  changes?: Changes;
  /** Commands that refer to an earlier answer, such as "file an issue for this", and the wording of a triage. */
  conversation?: ConversationHooks;
  knowledge: Knowledge;
  /** The lines under an answer that say what was read, made from the summaries of the calls that succeeded. */
  cite?: (summaries: string[]) => Phrase[];
}

/** What can be changed in a source, and the source's own rules for a plan. */
export interface Changes {
  actions: Action[];
  recipes: ChangeRecipe[];
  kinds?: ChangeKind[];
  /** What a model is told about changing the source. It is sent only for a request that may make changes. */
  knowledge: Knowledge;
  /**
   * Throws if the policy protects what a step would change. It is called when the approval card is made, when a person
   * decides, and before the write is sent.
   */
  requireAllowed?: (preview: Preview, config: Config) => void;
  /** Judges all of a plan's steps in this source together, for risks that no single step shows. */
  review?: (previews: Preview[]) => PlanReview;
}

export interface PlanReview {
  highRisk: boolean;
  warnings: Phrase[];
}

/**
 * What a model is told about a source. The model always gets `common`, plus one sheet of text for each topic of the
 * question. A source with no sheets has no topics to match, so the model is told about it for every question.
 */
export interface Knowledge {
  common: string;
  sheets: Record<string, string>;
  /** The recipes that a prompt leaves out, because a form does the same. Programs can still call them. */
  replacedByForms?: string[];
}

export interface ReaderOptions {
  instances: Instance[];
  /** This source's section of `opsgate.yaml`, as written. */
  policy: unknown;
  /** All of `opsgate.yaml`, for a source that has keys at its top level. */
  config?: Config;
  redis: Redis;
  /** Defaults to `TIMINGS.sources`. Tests pass shorter timings. */
  timings?: Timings['sources'];
  log: Logger;
  /** What a source needs to keep a snapshot. Only the query service gives it. */
  snapshot?: { sealer: Sealer; now: () => number };
}

/** Whether an answer may `reuse` what earlier answers read, or must read everything live and `renew` what is kept. */
export type SnapshotUse = 'reuse' | 'renew';

/** Asks a model about some data, and returns the JSON in its reply. The JSON is untrusted. The model has no tools. */
export type AskModelAbout = (question: { system: string; data: unknown; maxTokens: number }) => Promise<unknown>;

/** Reads a source. A reader lives as long as the service, and holds the source's clients and caches. */
export interface Reader {
  /**
   * Called once for each request. `askModel` is given when a model is connected and the asker's words chose the recipe.
   * `snapshot` is given only to answer a question by a form or a built-in recipe. Without it, every read is live.
   */
  open(run: Run, askModel?: AskModelAbout, snapshot?: SnapshotUse): Session;
}

/** A reader opened for one request: the recipes and functions that the request can call. */
export interface Session {
  /** Present when the catalog has recipes. */
  runRecipe?(name: string, params: unknown): Promise<RecipeResult>;
  /** Present when the catalog has subjects. It checks the form first, so the form may be untrusted. */
  readForm?(form: unknown, others: Others): Promise<RecipeResult & { form: Form }>;
  /**
   * The source's entries for the timeline, in any order. They include `writes`, which are opsgate's own to this source
   * in the window, and have each change once. A part that cannot be read goes to `run.incomplete`.
   */
  changes?(search: TimelineSearch, writes: OwnWrite[]): Promise<TimelineEntry[]>;
  /** The runbook that is about these words. A page that only shares some of them is no match. */
  runbook?(words: string): Promise<Runbook | undefined>;
  /** Present when the catalog has change recipes. It adds steps to the plan, and sends nothing. */
  planRecipe?(name: string, params: unknown): Promise<Planned[]>;
  /**
   * The functions that a program may call, by dotted name (`cloudflare.list`). Their arguments are untrusted JSON. A
   * function that writes returns a `Planned`.
   */
  functions: Record<string, (...args: unknown[]) => Promise<unknown>>;
  /** A program's plain globals, such as `accountId`. */
  constants?(): Promise<Record<string, unknown>>;
  /** Finds the source's API routes for a program's `search(text)`, best match first. */
  search?(text: string): Promise<unknown[]>;
  /** Prompt text about this installation, such as its readable tables. Keep it short and stable, with no data in it. */
  describe?(): Promise<string>;
}

/** Collects every source's defaults, such as the Cloudflare zone to use when a question names none. */
export function defaultScope(catalogs: Catalog[], config: Config): Scope {
  return Object.fromEntries(catalogs.flatMap(({ scope }) => Object.entries(scope?.defaults(config) ?? {})));
}

/** Lists what the forms of these sources can be about. */
export function subjectsOf(catalogs: Catalog[]): Subject[] {
  return catalogs.flatMap(({ subjects = [] }) => subjects);
}

/** One of a source's example questions, with the asker's own names in place of the made-up ones. */
export function exampleIn(scope: Scope, catalog: Catalog, example: string): string {
  const madeUp = Object.entries(catalog.scope?.inExamples ?? {});
  return madeUp.reduce((text, [parameter, name]) => text.replaceAll(name, () => scope[parameter] ?? name), example);
}
