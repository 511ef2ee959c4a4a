import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, OpsError } from '#libs/base';
import type { Environment } from '#libs/config';

const FIRST_RESTART_MS = 100;
const MAX_RESTART_MS = 10_000;
/** A process that ran this long was not crashing in a loop. */
const STEADY_MS = 10_000;
const KILL_AFTER_MS = 10_000;

export interface Supervised {
  stop(): Promise<void>;
}

interface Restartable extends Supervised {
  /** Kills the process, which is then started again like any that has died. */
  restart(): void;
}

/** Resolves once the process is ready, and from then on restarts it whenever it dies. A failed first start throws. */
export async function supervise(name: string, start: () => Promise<ChildProcess>): Promise<Restartable> {
  const stopping = new AbortController();
  let child = await start();

  async function keepAlive(): Promise<void> {
    let delayMs = FIRST_RESTART_MS;
    for (;;) {
      const since = Date.now();
      await waitForExit(child);
      if (stopping.signal.aborted) return;
      delayMs = Date.now() - since > STEADY_MS ? FIRST_RESTART_MS : Math.min(delayMs * 2, MAX_RESTART_MS);
      console.error(`${name} stopped (${child.signalCode ?? `exit code ${child.exitCode}`}); starting it again.`);
      await sleep(delayMs, undefined, { signal: stopping.signal }).catch(() => undefined);
      if (stopping.signal.aborted) return;
      child = await start().catch((error: unknown) => (console.error(messageOf(error)), child));
      if (stopping.signal.aborted) child.kill();
    }
  }
  const kept = keepAlive();

  return {
    restart: () => void child.kill('SIGKILL'),
    async stop() {
      stopping.abort();
      child.kill();
      const timer = setTimeout(() => child.kill('SIGKILL'), KILL_AFTER_MS);
      await kept;
      clearTimeout(timer);
    },
  };
}

async function waitForExit(child: ChildProcess): Promise<void> {
  if (child.exitCode === null && child.signalCode === null) await once(child, 'exit');
}

/**
 * Starts a Node program, and resolves when the program says over IPC that it is ready. The program exits when the IPC
 * channel closes. Its output goes to stderr.
 */
export function forkReady(name: string, script: string, args: string[], env: Environment): Promise<ChildProcess> {
  // The child gets its own process group, so that Ctrl-C reaches only the launcher, which stops everything in order.
  const child = fork(script, args, {
    env,
    detached: true,
    stdio: ['ignore', 2, 2, 'ipc'],
    // Optimizing the WebAssembly in `fetch` costs 10 MB and 0.1 s, so V8 is told to wait until that code is used
    // heavily.
    execArgv: ['--disable-warning=ExperimentalWarning', '--wasm-tiering-budget=1000000000'],
  });
  return new Promise((resolve, reject) => {
    child.once('message', () => resolve(child));
    child.once('error', reject);
    child.once('exit', () => reject(new OpsError(`${name} did not start.`, { code: 'start_failed' })));
  });
}
