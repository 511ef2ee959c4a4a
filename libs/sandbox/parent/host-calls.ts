import { messageOf } from '#libs/base';
import { encodeBinary } from './binary.ts';
import { Pause, PREDICTION_KEY, type Job } from '../job.ts';
import type { Limit, Limits } from '../limits.ts';
import type { Settlement } from '../protocol.ts';

/** One run's calls to host functions, and their outcomes ("settlements") in the order in which they arrived. */
export class HostCalls {
  readonly settlements: Settlement[] = [];
  /** The error that each failed call threw, by the call's number. */
  readonly errors = new Map<number, unknown>();
  readonly #functions: Job['functions'];
  readonly #limits: Limits;
  readonly #stop: (limit: Limit) => void;
  #count = 0;
  #resultBytes = 0;
  #wake = (): void => {};

  constructor(functions: Job['functions'], limits: Limits, stop: (limit: Limit) => void) {
    this.#functions = functions;
    this.#limits = limits;
    this.#stop = stop;
  }

  /**
   * Makes a call, unless it was already made. A program that is replayed in another child repeats its earlier calls.
   */
  make(call: number, name: string, args: unknown[]): void {
    if (call < this.#count) return;
    this.#count++;
    const target = Object.hasOwn(this.#functions, name) ? this.#functions[name] : undefined;
    if (target === undefined) return this.#stop('crashed');
    Promise.try(target, ...args).then(
      (value) => this.#resolve(call, value),
      (error: unknown) => this.#reject(call, error),
    );
  }

  /** Resolves once there are more than `count` settlements. */
  async beyond(count: number): Promise<void> {
    if (this.settlements.length === count) await new Promise<void>((resolve) => (this.#wake = resolve));
  }

  #resolve(call: number, value: unknown): void {
    try {
      const binary = encodeBinary(value, this.#limits.resultBytes);
      if (binary) return this.#addResult({ call, kind: 'binary', bytes: binary.bytes }, binary.jsonBytes);
      const json: string | undefined = JSON.stringify(value);
      const predictionKey = json?.includes(PREDICTION_KEY) ? PREDICTION_KEY : undefined;
      this.#addResult({ call, kind: 'json', json, predictionKey }, Buffer.byteLength(json ?? ''));
    } catch (error) {
      this.#reject(call, error);
    }
  }

  #addResult(settlement: Settlement, jsonBytes: number): void {
    this.#resultBytes += jsonBytes;
    if (jsonBytes > this.#limits.resultBytes) return this.#stop('result');
    if (this.#resultBytes > this.#limits.trafficBytes) return this.#stop('traffic');
    this.#add(settlement);
  }

  #reject(call: number, error: unknown): void {
    if (error instanceof Pause) return this.#add({ call, kind: 'pause' });
    this.errors.set(call, error);
    const code = error instanceof Error && 'code' in error ? String(error.code) : undefined;
    this.#add({ call, kind: 'error', message: messageOf(error), code });
  }

  #add(settlement: Settlement): void {
    this.settlements.push(settlement);
    this.#wake();
  }
}
