// The types that define an action, and small helpers for its arguments.
import { z } from 'zod';
import type { Action } from '#libs/sources/kit';
import type { Account, CloudflareApi, Zone } from '../api.ts';

export type Fields = Record<string, unknown>;

/** A program's write, matched to a route. */
export interface WriteCall {
  /** The values of the route's parameters, in order. */
  ids: string[];
  body: Fields;
  jurisdiction: string | undefined;
}

/** The reads that are allowed while a write is being recognized. They never wait for the plan's earlier writes. */
export interface Lookup extends Pick<CloudflareApi, 'get' | 'accounts' | 'zone' | 'directory'> {
  zoneById(id: string | undefined): Promise<Zone>;
  /** Finds an account by its id. Without an id, returns the only account. */
  accountById(id: string | undefined): Promise<Account>;
}

/** A program's write, understood as one of the actions. Its arguments have not been checked yet. */
export interface RequestedChange {
  action: ActionDefinition;
  account: Account;
  args: unknown;
  forMs?: number | undefined;
}

export interface WriteRoute {
  method: 'POST' | 'PUT' | 'PATCH';
  /** The route's template. `Z` stands for a zone's path and `A` for an account's path, as in the allow-list. */
  path: string;
  recognize(call: WriteCall, lookup: Lookup): Promise<RequestedChange>;
}

/** What the gate needs in order to add a write to a plan and let the program go on. */
interface Footprint {
  /** Identifies the resource that is written. */
  target: string;
  /** Regular expressions for the reads that this write would change. Each must match a whole `resourceKey`. */
  affects: string[];
  /** The fields of Cloudflare's `result` that the arguments determine. The program gets them as a prediction. */
  result: Fields;
}

/** Describes how a program asks for an action. The code that performs it is in `write/`, which no program can reach. */
export interface ActionDefinition<Args = unknown> extends Action {
  args: z.ZodType<Args>;
  /** For an action that writes a rule: the phase of its ruleset. */
  phase?: string;
  footprint(args: Args, read: (path: string) => Promise<unknown>): Footprint | Promise<Footprint>;
}

export function defineAction<Args>(definition: ActionDefinition<Args>): ActionDefinition<Args> {
  return definition;
}

export function without(fields: Fields, names: string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));
}

/** Drops undefined fields. Arguments and previews are compared after being sent as JSON, which has no undefined. */
export function defined<Value extends object>(fields: Value): Value {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Value;
}

/** A schema that accepts any of `words`, ignoring case, spaces, underscores and hyphens. */
export function oneOf<const Word extends string>(words: [Word, ...Word[]]): z.ZodType<Word> {
  const letters = (text: string): string => text.toLowerCase().replaceAll(/[\s_-]/g, '');
  const spelt = (given: unknown): unknown =>
    typeof given === 'string' ? (words.find((word) => letters(word) === letters(given)) ?? given) : given;
  return z.preprocess(spelt, z.enum(words));
}

/** A schema that accepts a whole number, or a string of digits. */
export function integer(min: number, max: number): z.ZodType<number> {
  const read = (given: unknown): unknown =>
    typeof given === 'string' && /^\s*\d+\s*$/.test(given) ? Number(given) : given;
  return z.preprocess(read, z.int().min(min).max(max));
}
