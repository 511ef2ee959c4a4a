import { host } from './host.ts';
import { parseWithPredictions } from './predictions.ts';
import { encodeArguments } from './values.ts';

const { parse } = JSON;

interface Call {
  name: string;
  /** Created at the moment of the call, so that its stack trace has the program's line. */
  error: Error;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

const inFlight = new Map<number, Call>();
const neverAwaited = new Map<Promise<unknown>, Call>();
let count = 0;
let closed = false;

/** Maps each error that a host function threw to the number of the call that failed. */
export const failedCalls = new WeakMap<object, number>();

/** A promise that notices when it is awaited. This works because `await` calls `then` on a subclass of Promise. */
class CallPromise extends Promise<unknown> {
  static override readonly [Symbol.species] = Promise;

  // oxlint-disable-next-line unicorn/no-thenable
  override then<A, B>(
    onValue?: ((value: unknown) => A | PromiseLike<A>) | null,
    onError?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    neverAwaited.delete(this);
    return super.then(onValue, onError);
  }
}

export function hostFunction(name: string): (...args: unknown[]) => Promise<unknown> {
  return (...args) => {
    const lines = encodeArguments(name, args).reduce((text, json) => `${text}${json}\n`, '');
    const { promise, resolve, reject } = CallPromise.withResolvers<unknown>();
    const call = { name, error: new Error(), resolve, reject };
    if (!closed) host.call(name, lines);
    inFlight.set(count++, call);
    neverAwaited.set(promise, call);
    return promise;
  };
}

export function resolveCall(number: number, value: unknown): void {
  take(number)?.resolve(value);
}

export function resolveJson(number: number, json: string | undefined, predictionKey: string | undefined): void {
  if (json === undefined) resolveCall(number, undefined);
  else resolveCall(number, predictionKey === undefined ? parse(json) : parseWithPredictions(json, predictionKey));
}

export function rejectCall(number: number, message: string, code: string | undefined): void {
  const call = take(number);
  if (call === undefined) return;
  failedCalls.set(call.error, number);
  call.reject(Object.assign(call.error, { message, code }));
}

function take(number: number): Call | undefined {
  const call = inFlight.get(number);
  inFlight.delete(number);
  return call;
}

/** Called when the program has returned. Any later call is recorded as unawaited, and is not made. */
export function closeCalls(): void {
  closed = true;
}

export function hasCallsInFlight(): boolean {
  return inFlight.size > 0;
}

export function firstUnawaitedCall(): Call | undefined {
  return neverAwaited.values().next().value ?? inFlight.values().next().value;
}
