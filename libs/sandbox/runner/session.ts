import { createHash } from 'node:crypto';
import { JSException, type JSValueHandle } from 'quickjs-wasi';
import type { GuestEnding } from '../guest/host.ts';
import type { Setup } from '../guest/main.ts';
import type { RawTurnReport, Settlement, RunStart, ReportedEnding } from '../protocol.ts';
import { CpuMeter } from './cpu-meter.ts';
import type { EngineInstance } from './engine.ts';
import { createLocale } from './locale.ts';
import { readBinary } from './memory.ts';
import { compileProgram, describeFault, limitBehind } from './program.ts';
import { createBuiltins } from './builtins.ts';
import { createTimeZone } from './time-zone.ts';

/** One run, from the child's side. Only its first ending counts: after it nothing is called, logged or computed. */
export class Session {
  readonly #instance: EngineInstance;
  readonly #start: RunStart;
  readonly #cpu: CpuMeter;
  /** Rejected promises that nothing has handled yet. The promise is held so that its identity is not reused. */
  readonly #rejections = new Map<number, { promise: JSValueHandle; reason: JSValueHandle }>();
  readonly #used = { calls: 0, callsInFlight: 0, argumentBytes: 0, consoleBytes: 0 };
  #calls: RawTurnReport['calls'] = [];
  #logs: string[] = [];
  #ending: ReportedEnding | undefined;
  #begun = false;
  #unwound = false;

  constructor(instance: EngineInstance, start: RunStart) {
    this.#instance = instance;
    this.#start = start;
    this.#cpu = new CpuMeter(start.limits.cpuMs);
    const { timezoneOffset, ...zone } = createTimeZone(start.clock);
    instance.attach({
      host: {
        ...zone,
        builtin: createBuiltins(start.clock),
        ...createLocale(start.language, start.clock.timezone),
        call: (name, args) => this.#call(name, args),
        log: (line) => this.#log(line),
        end: (ending) => this.#conclude(ending),
      },
      nowMs: Date.parse(start.clock.asOf),
      timezoneOffset,
      shouldStop: () => this.#isOver(),
      onRejection: (promise, reason, handled) => this.#trackRejection(promise, reason, handled),
    });
  }

  turn(settlements: Settlement[]): RawTurnReport {
    this.#calls = [];
    this.#logs = [];
    this.#cpu.resume();
    try {
      if (!this.#begun) this.#begin();
      for (const settlement of settlements) if (!this.#isOver()) this.#deliver(settlement);
    } catch (error) {
      this.#unwound = true;
      this.#ending ??= this.#endingForUncaught(error);
    }
    return { calls: this.#calls, logs: this.#logs, cpuMs: this.#cpu.pause(), ending: this.#ending };
  }

  /**
   * Call this after the run has ended. Returns the instance, wiped for another run, or undefined if the instance has
   * grown or the run did not end well.
   */
  release(): EngineInstance | undefined {
    const endedWell = !this.#unwound && (this.#ending?.kind === 'returned' || this.#ending?.kind === 'observed');
    return endedWell && this.#instance.wipe() ? this.#instance : undefined;
  }

  #begin(): void {
    this.#begun = true;
    const { code, seed, functionNames, constants } = this.#start;
    const digest = createHash('sha256').update(seed).digest();
    const setup: Setup = {
      functionNames,
      constants,
      seed: [digest.readInt32LE(0), digest.readInt32LE(4), digest.readInt32LE(8), digest.readInt32LE(12)],
    };
    this.#instance.guest('start', JSON.stringify(setup), compileProgram(this.#instance.vm, code));
    this.#runUntilWaiting();
  }

  #deliver(settlement: Settlement): void {
    this.#used.callsInFlight--;
    const { guest } = this.#instance;
    const { call } = settlement;
    if (settlement.kind === 'pause') this.#ending ??= { kind: 'paused' };
    else if (settlement.kind === 'error') guest('rejectCall', call, settlement.message, settlement.code);
    else if (settlement.kind === 'json') guest('resolveJson', call, settlement.json, settlement.predictionKey);
    else this.#resolveBinary(call, settlement.bytes);
    this.#runUntilWaiting();
  }

  #resolveBinary(call: number, bytes: Uint8Array): void {
    using value = readBinary(this.#instance.vm, bytes);
    if (value) this.#instance.guest('resolveCall', call, value);
    else this.#stop('memory');
  }

  #runUntilWaiting(): void {
    const { vm, guest } = this.#instance;
    while (!this.#isOver()) {
      if (vm.executePendingJob()) continue;
      const [unhandled] = this.#rejections.values();
      if (!guest('advance', ...(unhandled ? [unhandled.reason] : []))) return;
    }
  }

  #isOver(): boolean {
    if (this.#cpu.isSpent()) this.#stop('cpu');
    return this.#ending !== undefined;
  }

  #stop(limit: (ReportedEnding & { kind: 'stopped' })['limit']): void {
    this.#ending ??= { kind: 'stopped', limit };
  }

  #call(name: string, lines: string): void {
    const { limits } = this.#start;
    const bytes = Buffer.byteLength(lines);
    if (bytes > limits.argumentBytes) this.#stop('arguments');
    if ((this.#used.argumentBytes += bytes) > limits.trafficBytes) this.#stop('traffic');
    if (++this.#used.calls > limits.calls) this.#stop('calls');
    if (++this.#used.callsInFlight > limits.callsInFlight) this.#stop('calls_in_flight');
    if (!this.#ending) this.#calls.push({ name, args: lines.split('\n').slice(0, -1) });
  }

  #log(line: string): void {
    this.#used.consoleBytes += Buffer.byteLength(line) + 1;
    if (this.#used.consoleBytes > this.#start.limits.consoleBytes) this.#stop('console');
    if (!this.#ending) this.#logs.push(line);
  }

  #conclude(ending: GuestEnding): void {
    if (ending.kind === 'threw') {
      const limit = limitBehind(ending);
      if (limit) this.#stop(limit);
      const { kind, failedCall } = ending;
      this.#ending ??= { kind, failedCall, message: describeFault(ending, this.#start) };
      return;
    }
    if ('value' in ending && Buffer.byteLength(ending.value) > this.#start.limits.outputBytes) {
      this.#stop('output');
    }
    this.#ending ??= ending;
  }

  #trackRejection(promise: JSValueHandle, reason: JSValueHandle, handled: boolean): void {
    if (!handled) return void this.#rejections.set(promise.identity, { promise: promise.dup(), reason: reason.dup() });
    const known = this.#rejections.get(promise.identity);
    this.#rejections.delete(promise.identity);
    known?.promise.dispose();
    known?.reason.dispose();
  }

  /**
   * The ending for an error that the guest library cannot catch: a syntax error, a lack of memory or stack, or a fault
   * of the engine.
   */
  #endingForUncaught(error: unknown): ReportedEnding {
    const limit = error instanceof Error ? limitBehind(error) : undefined;
    if (limit) return { kind: 'stopped', limit };
    if (error instanceof JSException) return { kind: 'threw', message: describeFault(error, this.#start) };
    return { kind: 'stopped', limit: 'crashed' };
  }
}
