import type { Slot } from './child.ts';
import { HostCalls } from './host-calls.ts';
import type { ProgramResult, Job, Ending } from '../job.ts';
import { stopped, type Limit, type Limits } from '../limits.ts';
import type { Pool } from './pool.ts';
import type { TurnReport, RunStart } from '../protocol.ts';

/**
 * Runs one job from the parent's side. The program takes turns in a child, and its host calls are made between turns. A
 * program is deterministic, given the results of its calls. So a run that loses its child is replayed in another.
 */
export class Run {
  readonly #job: Job;
  readonly #limits: Limits;
  readonly #pool: Pool;
  readonly #calls: HostCalls;
  readonly #ending = Promise.withResolvers<Ending>();
  #ended = false;
  #slot: Slot | undefined;
  #logs: string[] = [];

  constructor(job: Job, limits: Limits, pool: Pool) {
    this.#job = job;
    this.#limits = limits;
    this.#pool = pool;
    this.#calls = new HostCalls(job.functions, limits, (limit) => this.stop(limit));
  }

  async finish(): Promise<ProgramResult> {
    const { signal, code } = this.#job;
    const abort = (): void => this.stop('aborted');
    if (signal.aborted) abort();
    if (Buffer.byteLength(code) > this.#limits.codeBytes) this.stop('code');

    signal.addEventListener('abort', abort);
    const deadline = setTimeout(() => this.stop('wall'), this.#limits.wallMs);
    this.#drive().catch(this.#ending.reject);
    try {
      return { ...(await this.#ending.promise), logs: this.#logs };
    } finally {
      signal.removeEventListener('abort', abort);
      clearTimeout(deadline);
      this.#slot?.leave();
    }
  }

  stop(limit: Limit): void {
    this.#end(stopped(limit, this.#limits));
  }

  #end(ending: Ending): void {
    this.#ended = true;
    this.#ending.resolve(ending);
  }

  async #drive(): Promise<void> {
    while (!this.#ended) {
      const slot = await this.#pool.slot(this.#job.person);
      if (slot === undefined) return this.stop('crashed');
      this.#slot = slot;
      if (!this.#ended) await this.#playFromStart(slot);
      slot.leave();
    }
  }

  /** Returns when the run has ended or has to move to another child. */
  async #playFromStart(slot: Slot): Promise<void> {
    const { code, clock, language, seed, functions, constants } = this.#job;
    let start: RunStart | undefined = {
      code,
      // A caller's clock object may have more fields, and only these two may reach a child.
      clock: { asOf: clock.asOf, timezone: clock.timezone },
      language,
      seed,
      functionNames: Object.keys(functions),
      constants: JSON.parse(JSON.stringify(constants)) as RunStart['constants'],
      limits: this.#limits,
    };
    const logs: string[] = [];
    let delivered = 0;
    let called = 0;
    let spentMs = 0;

    while (!this.#ended) {
      const settlements = this.#calls.settlements.slice(delivered);
      const report = await slot.take(
        { start, settlements },
        { spentMs, killAtMs: this.#limits.cpuMs + this.#limits.killGraceMs },
      );
      if (this.#ended || report === 'displaced') return;
      if (report === 'overdue') return this.stop('cpu');
      if (report === 'crashed') return this.stop('crashed');

      start = undefined;
      delivered += settlements.length;
      spentMs = report.cpuMs;
      for (const line of report.logs) logs.push(line);
      this.#logs = logs;
      if (report.ending?.kind === 'stopped') return this.stop(report.ending.limit);

      // Calls that came before the ending are made too. Otherwise the split into turns would decide which calls happen.
      for (const { name, args } of report.calls) if (!this.#ended) this.#calls.make(called++, name, args);
      if (report.ending) return this.#end(this.#toEnding(report.ending));
      await this.#calls.beyond(delivered);
    }
  }

  #toEnding(ending: Exclude<TurnReport['ending'], undefined | { kind: 'stopped' }>): Ending {
    if (ending.kind !== 'threw') return ending;
    const { kind, message, failedCall } = ending;
    return failedCall === undefined ? { kind, message } : { kind, message, cause: this.#calls.errors.get(failedCall) };
  }
}
