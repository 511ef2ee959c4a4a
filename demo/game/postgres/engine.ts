// Runs PGlite in a child process (backend.ts), from the first query until it has been idle for a while.
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import PQueue from 'p-queue';
import { shipped } from '#libs/base';
import type { Tables } from '../story/tables.ts';

const BACKEND = shipped('demo/game/postgres/backend.ts');
const LOAD_TIMEOUT_MS = 60_000;
/** How long PGlite may be idle before its process is ended. Nothing else frees the 400 MB or so that it takes. */
const IDLE_MS = 5 * 60_000;

type Exchange = (request: Buffer) => Promise<Buffer>;

export interface Engine {
  /** Gives `use` sole use of PGlite's only session. `use` must either leave no transaction open or throw. */
  borrow(use: (exchange: Exchange) => Promise<void>): Promise<void>;
  isLoaded(): boolean;
  /** Ends PGlite's process. The next `borrow` starts a new process and loads the tables again. */
  unload(): Promise<void>;
}

/**
 * Creates the engine. PGlite ignores `statement_timeout`, so its process is killed if a statement exceeds `timeoutMs`.
 */
export function createEngine(tables: () => Tables, timeoutMs: number): Engine {
  const turns = new PQueue({ concurrency: 1 });
  let backend: ChildProcess | undefined;
  let idle: NodeJS.Timeout | undefined;

  function stop(): void {
    process.off('exit', stop);
    backend?.kill('SIGKILL');
    backend = undefined;
  }

  async function load(): Promise<ChildProcess> {
    // `--liftoff-only` skips optimizing PGlite's WebAssembly, which would cost more than this database's queries do.
    const child = fork(BACKEND, { serialization: 'advanced', execArgv: ['--liftoff-only'], env: {} });
    backend = child.on('error', stop);
    // A child that is busy with a query would not notice that its parent has gone.
    process.once('exit', stop);
    await ask(child, tables(), LOAD_TIMEOUT_MS);
    return child;
  }

  const unload = (): Promise<void> => turns.add(async () => stop());

  return {
    unload,
    isLoaded: () => backend !== undefined,
    borrow: (use) =>
      turns.add(async () => {
        clearTimeout(idle);
        try {
          const child = backend?.connected ? backend : await load();
          await use((request) => ask(child, request, timeoutMs));
          idle = setTimeout(() => void unload(), IDLE_MS).unref();
        } catch (error) {
          stop();
          throw error;
        }
      }),
  };
}

async function ask(child: ChildProcess, message: object, timeoutMs: number): Promise<Buffer> {
  child.send(message);
  const [reply] = (await once(child, 'message', { signal: AbortSignal.timeout(timeoutMs) })) as [Uint8Array];
  return Buffer.from(reply);
}
