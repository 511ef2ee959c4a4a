// The files of this folder run inside the engine. They import only one another, and have no Node API.

export interface Fault {
  name: string;
  message: string;
  stack?: string;
  advice?: string;
}

export type GuestEnding =
  | { kind: 'returned' | 'observed'; value: string }
  | ({ kind: 'threw'; failedCall?: number } & Fault)
  | { kind: 'paused' };

/** The only functions of the child process that code in the engine can call. Every function is synchronous. */
export interface Host {
  /** `args` has one line of JSON for each argument. */
  call: (name: string, args: string) => void;
  log: (line: string) => void;
  end: (ending: GuestEnding) => void;
  builtin: (name: string, args: string[]) => unknown;
  /** A `spec` is a JSON array: the name of an `Intl` class or a `toLocale*` method, the locales and the options. */
  format: (spec: string, method: string, ...args: unknown[]) => unknown;
  compare: (spec: string, a: string, b: string) => number;
  changeCase: (spec: string, text: string) => string;
  /** While this is on, the host treats the times in the engine's offset lookups as wall-clock times, not instants. */
  wallClock: (on: boolean) => void;
}

export const host = Reflect.get(globalThis, 'opsgateHost') as Host;
Reflect.deleteProperty(globalThis, 'opsgateHost');

/** Adds or replaces members of `target`. Like built-in members, they are hidden from `for...in`. */
export function define(target: object, members: Record<string | symbol, unknown>): void {
  for (const key of Reflect.ownKeys(members)) {
    Object.defineProperty(target, key, { value: members[key], writable: true, configurable: true });
  }
}
