import { fork, type ChildProcess } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { BUNDLE, shipped, type Logger } from '#libs/base';
import { READY, TurnReport, type Command, type Turn } from '../protocol.ts';

/** The real `node_modules` folder. A link or a hoisted install puts it outside opsgate's root folder. */
const PACKAGES = fileURLToPath(import.meta.resolve('quickjs-wasi')).replace(/(?<=\/node_modules)\/.*/, '');
/**
 * The paths that a child may read, which hold only code. opsgate's root folder is left out, because it holds `.env` and
 * the data directory.
 */
const readable = (bundle: string | undefined): Set<string> =>
  new Set([bundle ?? shipped('libs'), shipped('node_modules'), shipped('package.json'), PACKAGES]);

const START_MS = 30_000;
/** A turn longer than this holds up the child's other runs. */
const LONG_TURN_MS = 500;
/**
 * A run cannot be evicted from its child for this long, plus a multiple of its CPU time. An evicted run has to compute
 * everything again, so this bounds the time that is lost.
 */
export const MIN_STAY_MS = 100;
const STAY_PER_CPU_MS = 3;

/** `displaced` means that the run lost its slot through no fault of its own, and has to start over in a new slot. */
type TurnResult = TurnReport | 'displaced' | 'overdue' | 'crashed';

/** A run's place in a child process. The run takes its turns there until it leaves or is displaced. */
export interface Slot {
  take(turn: Turn, cpu: { spentMs: number; killAtMs: number }): Promise<TurnResult>;
  leave(): void;
}

export interface ChildOptions {
  memoryBytes: number;
  log: Logger;
  /** The folder of the bundle that the child's code comes from. Tests name one, because a bundle starts sooner. */
  bundle?: string | undefined;
}

interface QueuedTurn {
  command: Command & { kind: 'turn' };
  deadlineMs: number;
  resolve: (result: TurnResult) => void;
  /** Limits how long the turn waits, and then how long it computes. */
  timer?: NodeJS.Timeout;
}

/** One child process. It holds several runs but computes one turn at a time, so it is always known which run hangs. */
export class Child {
  state: 'starting' | 'ready' | 'failed' | 'dead' = 'starting';
  readonly exited: Promise<void>;
  readonly #process: ChildProcess;
  readonly #log: Logger;
  readonly #onChange: () => void;
  /** The time from which each run may be evicted. The run whose last turn was longest ago comes first. */
  readonly #runs = new Map<number, number>();
  readonly #people = new Map<number, string>();
  readonly #waiting = new Set<QueuedTurn>();
  readonly #startTimer = setTimeout(() => this.#fail('start_timeout'), START_MS);
  #current: QueuedTurn | undefined;
  #nextRun = 0;

  constructor({ memoryBytes, log, bundle = BUNDLE }: ChildOptions, onChange: () => void) {
    this.#log = log;
    this.#onChange = onChange;
    this.#process = fork(shipped('libs/sandbox/runner/main.ts', bundle), [String(memoryBytes)], {
      execArgv: [
        '--permission',
        '--expose-gc',
        '--max-semi-space-size=2',
        ...[...readable(bundle)].map((path) => `--allow-fs-read=${path}`),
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

  slot(person: string): Slot {
    const run = this.#nextRun++;
    this.#people.set(run, person);
    const placedAt = performance.now();
    let held = false;
    this.#runs.set(run, Infinity);
    return {
      take: async (turn, { spentMs, killAtMs }) => {
        if (!this.#runs.has(run)) return 'displaced';
        held = true;
        // A run that moves to another child computes everything again, so it may move only if it has computed little.
        const result = await this.#enqueue({ kind: 'turn', run, ...turn }, killAtMs - spentMs, spentMs < LONG_TURN_MS);
        held = typeof result === 'string' || result.ending === undefined;
        if (typeof result !== 'string' && this.#runs.delete(run)) {
          this.#runs.set(run, placedAt + MIN_STAY_MS + result.cpuMs * STAY_PER_CPU_MS);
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

  /** Frees the slot of the run that has waited longest for its calls. Returns false when no run may be evicted yet. */
  evict(): boolean {
    const now = performance.now();
    const [run] = this.#runs.entries().find(([, evictableAt]) => evictableAt <= now) ?? [];
    if (run === undefined) return false;
    this.#runs.delete(run);
    this.#drop(run);
    return true;
  }

  /** Kills the process. The turn in progress ends with `currentResult`, and the waiting turns are displaced. */
  kill(currentResult: TurnResult = 'crashed'): void {
    if (this.state === 'dead' || this.state === 'failed') return;
    this.state = this.state === 'starting' ? 'failed' : 'dead';
    clearTimeout(this.#startTimer);
    this.#process.kill('SIGKILL');
    if (this.#current) this.#settle(this.#current, currentResult);
    for (const turn of this.#waiting) this.#settle(turn, 'displaced');
    this.#onChange();
  }

  #fail(code: string | undefined, currentResult?: TurnResult): void {
    if (this.state === 'dead' || this.state === 'failed') return;
    this.#log.warn({ childPid: this.#process.pid, code }, 'sandbox child lost');
    this.kill(currentResult);
  }

  #enqueue(command: QueuedTurn['command'], deadlineMs: number, mayMove: boolean): Promise<TurnResult> {
    if (this.state !== 'ready') return Promise.resolve('displaced');
    return new Promise((resolve) => {
      const turn: QueuedTurn = { command, deadlineMs, resolve };
      if (this.#current === undefined) return this.#begin(turn);
      this.#waiting.add(turn);
      if (mayMove) turn.timer = setTimeout(() => this.#settle(turn, 'displaced'), LONG_TURN_MS);
    });
  }

  #begin(turn: QueuedTurn): void {
    this.#process.send(turn.command);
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
    for (const turn of this.#waiting) if (turn.command.run === run) this.#settle(turn, 'displaced');
    if (this.#current?.command.run === run) this.#killAfter(this.#current, LONG_TURN_MS);
    this.#process.send({ kind: 'drop', run } satisfies Command);
  }

  #receive(message: unknown): void {
    if (this.state === 'starting' && message === READY) {
      clearTimeout(this.#startTimer);
      this.state = 'ready';
      this.#log.debug({ childPid: this.#process.pid }, 'sandbox child ready');
      return this.#onChange();
    }
    const report = TurnReport.safeParse(message);
    if (!report.success || this.#current === undefined) return this.#fail('bad_report');
    this.#settle(this.#current, report.data);
    const [next] = this.#waiting;
    if (next) this.#begin(next);
    else this.#onChange();
  }
}
