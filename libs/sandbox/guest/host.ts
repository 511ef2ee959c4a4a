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

/** All that the engine can reach of the child process. Every function is synchronous. */
export interface Host {
  /** `args` has one line of JSON for each argument. */
  call: (name: string, args: string) => void;
  log: (line: string) => void;
  end: (ending: GuestEnding) => void;
  builtin: (name: string, args: string[]) => unknown;
  /** A `spec` is the JSON of an `Intl` class or a `toLocale*` method, its locales and its options. */
  format: (spec: string, method: string, ...args: unknown[]) => unknown;
  compare: (spec: string, a: string, b: string) => number;
  changeCase: (spec: string, text: string) => string;
  /** While on, the engine's questions about the zone's offset are about wall-clock times, not instants. */
  wallClock: (on: boolean) => void;
}

export const host = Reflect.get(globalThis, 'opsgateHost') as Host;
Reflect.deleteProperty(globalThis, 'opsgateHost');

/** Adds or replaces members the way built-ins have them: hidden from `for...in`. */
export function define(target: object, members: Record<string | symbol, unknown>): void {
  for (const key of Reflect.ownKeys(members)) {
    Object.defineProperty(target, key, { value: members[key], writable: true, configurable: true });
  }
}
