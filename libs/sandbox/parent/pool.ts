import { Child, MIN_STAY_MS, type ChildOptions, type Slot } from './child.ts';

/** Most of a run is spent waiting for host calls, so runs share a child. This limit bounds the child's memory. */
const RUNS_PER_CHILD = 8;
const IDLE_MS = 60_000;

/**
 * The pool of child processes. It keeps one child ready, grows to `size` while runs overlap, and shrinks again when
 * they stop. When the pool is full, a run that is only waiting for its calls gives up its slot. So neither a slow
 * source nor a run inside a run can block the pool. A run that computes holds up its whole child, so one person's runs
 * may use only half of the children.
 */
export class Pool {
  readonly #size: number;
  readonly #childOptions: ChildOptions;
  /** Each person's waiting runs. The person who got a slot longest ago comes first. */
  readonly #waiting = new Map<string, ((slot: Slot | undefined) => void)[]>();
  readonly #exits = new Set<Promise<void>>();
  readonly #idleTimer = setTimeout(() => this.#shrink(), IDLE_MS);
  readonly #retryTimer = setTimeout(() => this.#balance(), MIN_STAY_MS);
  #children: Child[] = [];
  #closed = false;

  constructor(size: number, childOptions: ChildOptions) {
    this.#size = size;
    this.#childOptions = childOptions;
    this.#grow();
  }

  /** Waits for a slot, serving people in turn. Returns undefined when the pool is closed or no child can start. */
  slot(person: string): Promise<Slot | undefined> {
    return new Promise((resolve) => {
      this.#waiting.set(person, [...(this.#waiting.get(person) ?? []), resolve]);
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
    // After a child fails to start, only the next run starts another, so a broken installation does not spawn in a
    // loop.
    const mayGrow = !startFailed && !this.#closed;
    if (!mayGrow && this.#children.length === 0) {
      for (const resolve of [...this.#waiting.values()].flat()) resolve(undefined);
      this.#waiting.clear();
    }

    let crowded = false;
    // A person who is put back at the end of the map is visited again.
    for (const [person, [next, ...rest]] of this.#waiting) {
      const own = this.#children.filter((child) => child.holds(person));
      const maySpread = own.length < Math.ceil(this.#size / 2);
      const free = (maySpread ? this.#children : own).filter((child) => child.isFree).sort((a, b) => a.load - b.load);
      // The pool grows early, so that one child is kept ready for another person.
      crowded ||= maySpread ? free[0]?.load !== 0 : own.length === this.#children.length;
      const roomy = free.find((child) => child.load < RUNS_PER_CHILD || child.evict());
      if (roomy === undefined) continue;
      this.#waiting.delete(person);
      if (rest.length > 0) this.#waiting.set(person, rest);
      next?.(roomy.slot(person));
    }
    if (this.#waiting.size > 0) this.#retryTimer.refresh();
    if (mayGrow && (crowded || this.#children.length === 0)) this.#grow();
  }

  #grow(): void {
    if (this.#children.length >= this.#size || this.#children.some(({ state }) => state === 'starting')) return;
    const child = new Child(this.#childOptions, () => this.#balance());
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
