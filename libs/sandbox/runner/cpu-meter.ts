/** Counts the processor time of one run's turns, so that a busy machine does not use up a program's allowance. */
export class CpuMeter {
  readonly #limitMs: number;
  #spentMs = 0;
  #resumedAtMs = 0;
  #nextCheckMs = 0;

  constructor(limitMs: number) {
    this.#limitMs = limitMs;
  }

  resume(): void {
    this.#resumedAtMs = threadMs();
    this.#nextCheckMs = performance.now() + this.#limitMs - this.#spentMs;
  }

  /** Returns the time spent in all turns. */
  pause(): number {
    return (this.#spentMs += threadMs() - this.#resumedAtMs);
  }

  isSpent(): boolean {
    // Reading the processor time takes a system call. That time never passes faster than the clock, so it is not read
    // until the limit could have been reached.
    if (performance.now() < this.#nextCheckMs) return false;
    const leftMs = this.#limitMs - this.#spentMs - (threadMs() - this.#resumedAtMs);
    this.#nextCheckMs = performance.now() + leftMs;
    return leftMs <= 0;
  }
}

function threadMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}
