import { randomUUID } from 'node:crypto';
import type { Clock, Language, Phrase } from '#libs/base';

export type HostFunction = (...args: unknown[]) => Promise<unknown>;

export interface Job {
  /** The program: either the body of an async function, or one whole async function. */
  code: string;
  /** The person whose share of the sandbox the run uses. */
  person: string;
  clock: Clock;
  language: Language;
  /** Fixes the sequence of `Math.random`. */
  seed: string;
  /**
   * The host functions, by the name that the program calls, such as `search` or `recipes.dns.list`. Arguments and
   * results are passed as JSON.
   */
  functions: Record<string, HostFunction>;
  constants: Record<string, unknown>;
  /** Aborting this signal ends the run as `stopped`, with the limit `aborted`. */
  signal: AbortSignal;
}

export type Ending =
  | { kind: 'returned'; value: unknown }
  | { kind: 'observed'; value: unknown }
  /** If an error from a host function ended the program, `cause` is that same error object. */
  | { kind: 'threw'; message: string; cause?: unknown }
  /** The program needed a value that will be known only after a planned write is made. */
  | { kind: 'paused' }
  | { kind: 'stopped'; limit: string; reason: Phrase };

export type ProgramResult = Ending & { logs: string[] };

export interface Sandbox {
  /** Runs a program. The promise resolves whatever the program does. */
  run(job: Job): Promise<ProgramResult>;
  /** Stops the runs in progress and waits for every child process to exit. */
  close(): Promise<void>;
}

/** The key that marks a prediction in JSON. It is random so that no fetched data can pass for one. */
export const PREDICTION_KEY = `predicted:${randomUUID()}`;

/**
 * Builds a prediction, which stands for the result of a write that is only planned. The program may read `fields`, and
 * reading anything else pauses it. A host function may return a prediction, or a value with predictions inside.
 */
export function predicted(fields: Record<string, unknown>): object {
  return { [PREDICTION_KEY]: fields };
}

/** Thrown by a host function to end the run as `paused`. The program cannot catch it. */
export class Pause extends Error {
  override readonly name = 'Pause';
}
