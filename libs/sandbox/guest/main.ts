// The guest library's entry point. The runner calls these exports to start a program and to resume it.
import { closeCalls, failedCalls, firstUnawaitedCall, hasCallsInFlight, hostFunction } from './calls.ts';
import { inspect } from './console.ts';
import './dates.ts';
import { define, host, type GuestEnding } from './host.ts';
import './intl.ts';
import { expose } from './namespaces.ts';
import { seededRandom, type Seed } from './random.ts';
import { closeTimers, fireNextTimer } from './timers.ts';
import { encodeArguments, encodeOutput, Observation } from './values.ts';

export { rejectCall, resolveCall, resolveJson } from './calls.ts';

export interface Setup {
  functionNames: string[];
  constants: Record<string, unknown>;
  seed: Seed;
}

let returned: GuestEnding | undefined;
let hasObserved = false;

function refusePromise(): never {
  throw new TypeError('A Promise was used as if it were its value. Use await.');
}

define(Promise.prototype, { [Symbol.toPrimitive]: refusePromise, toJSON: refusePromise });
define(globalThis, {
  observe(value: unknown) {
    hasObserved = true;
    return new Observation(value);
  },
});
// These two are removed, because their behaviour depends on when garbage is collected.
Reflect.deleteProperty(globalThis, 'WeakRef');
Reflect.deleteProperty(globalThis, 'FinalizationRegistry');

/** Makes the built-in functions global. It is called once, before the snapshot that every run starts from is taken. */
export function exposeBuiltins(names: string[]): void {
  for (const name of names) {
    expose(name, (...args: unknown[]) => host.builtin(name, encodeArguments(name, args)));
  }
}

export function start(setupJson: string, program: () => Promise<unknown>): void {
  const { functionNames, constants, seed } = JSON.parse(setupJson) as Setup;
  Math.random = seededRandom(seed);
  for (const name of functionNames) expose(name, hostFunction(name));
  for (const name in constants) expose(name, constants[name]);
  program().then(accept).catch(fail);
}

/**
 * Called whenever the microtask queue is empty. If a rejection is still unhandled, its reason is the argument. Returns
 * true when there is more to compute, and false when the run has ended or is waiting for the host.
 */
export function advance(...unhandled: unknown[]): boolean {
  // Timers wait for the calls in flight, so their order never depends on how long a call took.
  if (!returned && hasCallsInFlight()) return false;
  try {
    if (fireNextTimer()) return true;
    if (unhandled.length > 0) fail(unhandled[0], 'Nothing handled this rejection. Use await on every promise.');
    else host.end(conclude());
  } catch (error) {
    fail(error);
  }
  return false;
}

/** Throws an error from the host as an error object of the engine. */
export function raise(name: string, message: string, code: string | undefined): never {
  const Type = [RangeError, TypeError].find((type) => type.name === name) ?? Error;
  throw Object.assign(new Type(message), { code });
}

function accept(value: unknown): void {
  closeCalls();
  closeTimers();
  if (value instanceof Observation) returned = { kind: 'observed', value: encodeOutput(value.value) };
  else if (hasObserved) throw new Error('observe(value) does nothing unless returned. Write "return observe(value)".');
  else returned = { kind: 'returned', value: encodeOutput(value) };
}

function conclude(): GuestEnding {
  if (!returned) throw new Error('The program can never finish: it awaits a promise that nothing will settle.');
  const call = firstUnawaitedCall();
  if (!call) return returned;
  return {
    kind: 'threw',
    name: 'Error',
    message: `The program returned without waiting for ${call.name}`,
    stack: call.error.stack,
    advice: 'Use await on every call: for...of in place of forEach, and Promise.allSettled where some may fail.',
  };
}

function fail(error: unknown, advice?: string): void {
  if (error instanceof Error) {
    const [name = '', message = '', stack] = [error.name, error.message, error.stack].map((part) => inspect(part));
    host.end({ kind: 'threw', name, message, stack, advice, failedCall: failedCalls.get(error) });
  } else {
    host.end({ kind: 'threw', name: 'Uncaught', message: inspect(error), advice });
  }
}
