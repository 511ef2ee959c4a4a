import { fork, type ChildProcess } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { BUNDLE, shipped, type Logger } from '#libs/base';
import { READY, Report, type Order, type Turn } from './protocol.ts';

/** Where the packages really are, which a link or a hoisted install puts outside the root. */
const PACKAGES = fileURLToPath(import.meta.resolve('quickjs-wasi')).replace(/(?<=\/node_modules)\/.*/, '');
/** Code alone. The root itself is left out: it holds `.env` and the data directory. */
const READABLE = new Set([BUNDLE ?? shipped('libs'), shipped('node_modules'), shipped('package.json'), PACKAGES]);

const START_MS = 30_000;
/** The engine cannot be interrupted inside one built-in call, so this long past the CPU limit the child is killed. */
const GRACE_MS = 2_000;
/** A turn longer than this holds up the child's other runs. */
const PATIENCE_MS = 500;
/** A run keeps its seat this long, plus a multiple of what it has computed, which bounds the time lost to replays. */
export const TENURE_MS = 100;
const TENURE_PER_CPU_MS = 3;

/** `unseated`: through no fault of its own, the run has to start over elsewhere. */
type TurnResult = Report | 'unseated' | 'overdue' | 'crashed';

/** A run's place in a child. */
export interface Seat {
  take(turn: Turn, cpu: { spentMs: number; limitMs: number }): Promise<TurnResult>;
  leave(): void;
}

interface QueuedTurn {
  order: Order & { kind: 'turn' };
  deadlineMs: number;
  resolve: (result: TurnResult) => void;
  /** Runs out while the turn waits, and again while it computes. */
  timer?: NodeJS.Timeout;
}

/** One child process. It holds several runs but computes one turn at a time, so a hang always has a known culprit. */
export class Child {
  state: 'starting' | 'ready' | 'failed' | 'dead' = 'starting';
  readonly exited: Promise<void>;
  readonly #process: ChildProcess;
  readonly #log: Logger;
  readonly #onChange: () => void;
  /** When each run's tenure ends. The one whose last turn is longest ago comes first. */
  readonly #runs = new Map<number, number>();
  readonly #people = new Map<number, string>();
  readonly #waiting = new Set<QueuedTurn>();
  readonly #startTimer = setTimeout(() => this.#fail('start_timeout'), START_MS);
  #current: QueuedTurn | undefined;
  #nextRun = 0;

  constructor(memoryBytes: number, log: Logger, onChange: () => void) {
    this.#log = log;
    this.#onChange = onChange;
    this.#process = fork(shipped('libs/sandbox/runner/main.ts'), [String(memoryBytes)], {
      execArgv: [
        '--permission',
        '--expose-gc',
        '--max-semi-space-size=2',
        ...[...READABLE].map((path) => `--allow-fs-read=${path}`),
      ],
      env: {},
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
    });
    this.exited = new Promise((resolve) => this.#process.on('close', () => resolve()));
    this.#process.on('message', (message) => this.#receive(message));
    this.#process.on('error', (error: NodeJS.ErrnoException) => this.#fail(error.code));
    this.#process.on('exit', (code, signal) => this.#fail(signal ?? `exit_${code}`));
  }

  get load(): number {
    return this.#runs.size;
  }

  get isFree(): boolean {
    return this.state === 'ready' && this.#current === undefined;
  }

  holds(person: string): boolean {
    return this.#runs.keys().some((run) => this.#people.get(run) === person);
  }

  seat(person: string): Seat {
    const run = this.#nextRun++;
    this.#people.set(run, person);
    const seatedAt = performance.now();
    let held = false;
    this.#runs.set(run, Infinity);
    return {
      take: async (turn, { spentMs, limitMs }) => {
        if (!this.#runs.has(run)) return 'unseated';
        held = true;
        // Moving means computing everything again, which pays only for a run that has computed little.
        const result = await this.#enqueue(
          { kind: 'turn', run, ...turn },
          limitMs - spentMs + GRACE_MS,
          spentMs < PATIENCE_MS,
        );
        held = typeof result === 'string' || result.verdict === undefined;
        if (typeof result !== 'string' && this.#runs.delete(run)) {
          this.#runs.set(run, seatedAt + TENURE_MS + result.cpuMs * TENURE_PER_CPU_MS);
        }
        return result;
      },
      leave: () => {
        this.#people.delete(run);
        if (!this.#runs.delete(run)) return;
        if (held) this.#drop(run);
        this.#onChange();
      },
    };
  }

  /** Frees the seat of the run that has waited longest for its calls, if any has had its tenure. */
  evict(): boolean {
    const now = performance.now();
    const [run] = this.#runs.entries().find(([, tenureEnd]) => tenureEnd <= now) ?? [];
    if (run === undefined) return false;
    this.#runs.delete(run);
    this.#drop(run);
    return true;
  }

  kill(culprit: TurnResult = 'crashed'): void {
    if (this.state === 'dead' || this.state === 'failed') return;
    this.state = this.state === 'starting' ? 'failed' : 'dead';
    clearTimeout(this.#startTimer);
    this.#process.kill('SIGKILL');
    if (this.#current) this.#settle(this.#current, culprit);
    for (const turn of this.#waiting) this.#settle(turn, 'unseated');
    this.#onChange();
  }

  #fail(code: string | undefined, culprit?: TurnResult): void {
    if (this.state === 'dead' || this.state === 'failed') return;
    this.#log.warn({ childPid: this.#process.pid, code }, 'sandbox child lost');
    this.kill(culprit);
  }

  #enqueue(order: QueuedTurn['order'], deadlineMs: number, mayMove: boolean): Promise<TurnResult> {
    if (this.state !== 'ready') return Promise.resolve('unseated');
    return new Promise((resolve) => {
      const turn: QueuedTurn = { order, deadlineMs, resolve };
      if (this.#current === undefined) return this.#begin(turn);
      this.#waiting.add(turn);
      if (mayMove) turn.timer = setTimeout(() => this.#settle(turn, 'unseated'), PATIENCE_MS);
    });
  }

  #begin(turn: QueuedTurn): void {
    this.#process.send(turn.order);
    this.#waiting.delete(turn);
    this.#current = turn;
    this.#killAfter(turn, turn.deadlineMs);
  }

  #killAfter(turn: QueuedTurn, delayMs: number): void {
    clearTimeout(turn.timer);
    turn.timer = setTimeout(() => this.#fail('overdue', 'overdue'), delayMs);
  }

  #settle(turn: QueuedTurn, result: TurnResult): void {
    clearTimeout(turn.timer);
    this.#waiting.delete(turn);
    if (this.#current === turn) this.#current = undefined;
    turn.resolve(result);
  }

  #drop(run: number): void {
    if (this.state !== 'ready') return;
    for (const turn of this.#waiting) if (turn.order.run === run) this.#settle(turn, 'unseated');
    if (this.#current?.order.run === run) this.#killAfter(this.#current, PATIENCE_MS);
    this.#process.send({ kind: 'drop', run } satisfies Order);
  }

  #receive(message: unknown): void {
    if (this.state === 'starting' && message === READY) {
      clearTimeout(this.#startTimer);
      this.state = 'ready';
      this.#log.debug({ childPid: this.#process.pid }, 'sandbox child ready');
      return this.#onChange();
    }
    const report = Report.safeParse(message);
    if (!report.success || this.#current === undefined) return this.#fail('bad_report');
    this.#settle(this.#current, report.data);
    const [next] = this.#waiting;
    if (next) this.#begin(next);
    else this.#onChange();
  }
}
