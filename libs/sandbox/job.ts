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

export type Outcome =
  | { kind: 'returned'; value: unknown }
  | { kind: 'observed'; value: unknown }
  /** `cause` is the very error that a host function threw, when that is what ended the program. */
  | { kind: 'threw'; message: string; cause?: unknown }
  /** The program needed something that only a planned write can tell. */
  | { kind: 'paused' }
  | { kind: 'stopped'; limit: string; reason: Phrase };

export type ProgramResult = Outcome & { logs: string[] };

export interface Sandbox {
  /** Whatever the program does, this resolves. */
  run(job: Job): Promise<ProgramResult>;
  /** Stops the runs in progress and waits for every child process to exit. */
  close(): Promise<void>;
}
