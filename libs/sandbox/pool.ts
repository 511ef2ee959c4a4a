import type { Logger } from '#libs/log';
import { Child, TENURE_MS, type Seat } from './child.ts';

/** Most of a run is spent waiting for host calls, so runs share a child. This bounds the child's memory. */
const RUNS_PER_CHILD = 8;
const IDLE_MS = 60_000;

/**
 * Keeps one child warm, grows to `size` while runs overlap, and shrinks again when they stop. When it is full, a run
 * that only waits for its calls gives up its seat, so neither a slow source nor a run inside a run can block it.
 */
export class Pool {
  readonly #size: number;
  readonly #memoryBytes: number;
  readonly #log: Logger;
  readonly #waiting: ((seat: Seat | undefined) => void)[] = [];
  readonly #exits = new Set<Promise<void>>();
  readonly #idleTimer = setTimeout(() => this.#shrink(), IDLE_MS);
  readonly #retryTimer = setTimeout(() => this.#balance(), TENURE_MS);
  #children: Child[] = [];
  #closed = false;

  constructor(size: number, memoryBytes: number, log: Logger) {
    this.#size = size;
    this.#memoryBytes = memoryBytes;
    this.#log = log;
    this.#grow();
  }

  /** First come, first served. Undefined when the pool is closed or no child can start. */
  seat(): Promise<Seat | undefined> {
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      this.#idleTimer.refresh();
      this.#balance();
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#idleTimer);
    clearTimeout(this.#retryTimer);
    for (const child of this.#children) child.kill();
    await Promise.all(this.#exits);
  }

  #balance(): void {
    const startFailed = this.#children.some(({ state }) => state === 'failed');
    this.#children = this.#children.filter(({ state }) => state === 'starting' || state === 'ready');
    // After a failed start only the next run tries again, so a broken installation does not spawn in a loop.
    const mayGrow = !startFailed && !this.#closed;
    if (!mayGrow && this.#children.length === 0) {
      for (const resolve of this.#waiting.splice(0)) resolve(undefined);
    }

    let crowded = false;
    while (this.#waiting.length > 0) {
      const free = this.#children.filter((child) => child.isFree).sort((a, b) => a.load - b.load);
      crowded ||= free[0]?.load !== 0;
      const roomy = free.find((child) => child.load < RUNS_PER_CHILD || child.evict());
      if (roomy === undefined) break;
      this.#waiting.shift()?.(roomy.seat());
    }
    if (this.#waiting.length > 0) this.#retryTimer.refresh();
    if (mayGrow && (crowded || this.#children.length === 0)) this.#grow();
  }

  #grow(): void {
    if (this.#children.length >= this.#size || this.#children.some(({ state }) => state === 'starting')) return;
    const child = new Child(this.#memoryBytes, this.#log, () => this.#balance());
    this.#children.push(child);
    this.#exits.add(child.exited);
    void child.exited.then(() => this.#exits.delete(child.exited));
  }

  #shrink(): void {
    const idle = this.#children.filter((child) => child.isFree && child.load === 0);
    for (const child of idle.slice(1)) child.kill();
    if (this.#children.length > 1) this.#idleTimer.refresh();
  }
}
