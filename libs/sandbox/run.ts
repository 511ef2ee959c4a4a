import type { Seat } from './child.ts';
import { HostCalls } from './host-calls.ts';
import type { ProgramResult, Job, Outcome } from './job.ts';
import { stopped, type Limit, type Limits } from './limits.ts';
import type { Pool } from './pool.ts';
import type { Report, Start } from './protocol.ts';

/**
 * One job, from the host's side: turns in a child, with the host calls made in between.
 * A run is fixed by its start and its settlements, so one that loses its child is rebuilt in another.
 */
export class Run {
  readonly #job: Job;
  readonly #limits: Limits;
  readonly #pool: Pool;
  readonly #calls: HostCalls;
  readonly #outcome = Promise.withResolvers<Outcome>();
  #ended = false;
  #seat: Seat | undefined;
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
    this.#drive().catch(this.#outcome.reject);
    try {
      return { ...(await this.#outcome.promise), logs: this.#logs };
    } finally {
      signal.removeEventListener('abort', abort);
      clearTimeout(deadline);
      this.#seat?.leave();
    }
  }

  stop(limit: Limit): void {
    this.#end(stopped(limit, this.#limits));
  }

  #end(outcome: Outcome): void {
    this.#ended = true;
    this.#outcome.resolve(outcome);
  }

  async #drive(): Promise<void> {
    while (!this.#ended) {
      const seat = await this.#pool.seat(this.#job.person);
      if (seat === undefined) return this.stop('crashed');
      this.#seat = seat;
      if (!this.#ended) await this.#playFromStart(seat);
      seat.leave();
    }
  }

  /** Returns when the run has ended or has to move to another child. */
  async #playFromStart(seat: Seat): Promise<void> {
    const { code, clock, language, seed, functions, constants } = this.#job;
    let start: Start | undefined = {
      code,
      // Callers pass wider objects as the clock, and only these two fields may reach a child.
      clock: { asOf: clock.asOf, timezone: clock.timezone },
      language,
      seed,
      functionNames: Object.keys(functions),
      constants: JSON.parse(JSON.stringify(constants)) as Start['constants'],
      limits: this.#limits,
    };
    const logs: string[] = [];
    let delivered = 0;
    let called = 0;
    let spentMs = 0;

    while (!this.#ended) {
      const settlements = this.#calls.settlements.slice(delivered);
      const report = await seat.take({ start, settlements }, { spentMs, limitMs: this.#limits.cpuMs });
      if (this.#ended || report === 'unseated') return;
      if (report === 'overdue') return this.stop('cpu');
      if (report === 'crashed') return this.stop('crashed');

      start = undefined;
      delivered += settlements.length;
      spentMs = report.cpuMs;
      for (const line of report.logs) logs.push(line);
      this.#logs = logs;
      if (report.verdict?.kind === 'stopped') return this.stop(report.verdict.limit);

      // Calls that came before the ending are made too. Otherwise batching would decide which of them happen.
      for (const { name, args } of report.calls) if (!this.#ended) this.#calls.make(called++, name, args);
      if (report.verdict) return this.#end(this.#outcomeOf(report.verdict));
      await this.#calls.beyond(delivered);
    }
  }

  #outcomeOf(verdict: Exclude<Report['verdict'], undefined | { kind: 'stopped' }>): Outcome {
    if (verdict.kind !== 'threw') return verdict;
    const { kind, message, failedCall } = verdict;
    return failedCall === undefined ? { kind, message } : { kind, message, cause: this.#calls.errors.get(failedCall) };
  }
}
