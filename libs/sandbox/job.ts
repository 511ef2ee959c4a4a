import { randomUUID } from 'node:crypto';
import type { Clock, Language, Phrase } from '#libs/base';

export type HostFunction = (...args: unknown[]) => Promise<unknown>;

export interface Job {
  /** The body of an async function, or one async function as the whole text. */
  code: string;
  /** Whose share of the sandbox the run takes. */
  person: string;
  clock: Clock;
  language: Language;
  /** Fixes the sequence of `Math.random`. */
  seed: string;
  /** By the name that the program calls: `search`, `cloudflare.list`, `recipes.dns.list`. Values cross as JSON. */
  functions: Record<string, HostFunction>;
  constants: Record<string, unknown>;
  /** Ends the run as `stopped`, with the limit `aborted`. */
  signal: AbortSignal;
}

export type Ending =
  | { kind: 'returned'; value: unknown }
  | { kind: 'observed'; value: unknown }
  /** `cause` is the very error that a host function threw, when that is what ended the program. */
  | { kind: 'threw'; message: string; cause?: unknown }
  /** The program needed something that only a planned write can tell. */
  | { kind: 'paused' }
  | { kind: 'stopped'; limit: string; reason: Phrase };

export type ProgramResult = Ending & { logs: string[] };

export interface Sandbox {
  /** Whatever the program does, this resolves. */
  run(job: Job): Promise<ProgramResult>;
  /** Stops the runs in progress and waits for every child process to exit. */
  close(): Promise<void>;
}

/** The key that marks a prediction in JSON. It is random so that no fetched data can pass for one. */
export const PREDICTION_KEY = `predicted:${randomUUID()}`;

/**
 * The result of a write that is only planned. The program may read `fields`; needing anything else pauses it.
 * A host function may resolve to one, or to a value with any number of them inside.
 */
export function predicted(fields: Record<string, unknown>): object {
  return { [PREDICTION_KEY]: fields };
}

/** Thrown by a host function to end the run as `paused`. The program cannot catch it. */
export class Pause extends Error {
  override readonly name = 'Pause';
}
