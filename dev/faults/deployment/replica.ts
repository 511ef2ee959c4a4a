import { setTimeout as sleep } from 'node:timers/promises';
import type { ServiceName } from '#libs/runtime';
import { launch, type Place } from '#test/launcher';

const MAX_STARTS = 60;
const RESTART_AFTER_MS = 500;

/** One replica of a service. Each restart gives it a new process, and its logs cover them all. */
export interface Replica extends AsyncDisposable {
  service: ServiceName;
  /** Such as `query 2`. */
  name: string;
  /** Whether it ever ended with nobody killing it. */
  hasCrashed(): boolean;
  /** The id of the replica's process, and then those of its sandbox processes. */
  pids(): number[];
  logs(): string;
  kill(): Promise<void>;
  /** Tries until it is up, as an orchestrator does: a service will not start while NATS or Redis is away. */
  revive(): Promise<void>;
}

export function createReplica(service: ServiceName, number: number, place: Place): Replica {
  const processes: Awaited<ReturnType<typeof launch>>[] = [];
  let running: (typeof processes)[number] | undefined;
  let starting: Promise<void> | undefined;
  let hasCrashed = false;
  let isDisposed = false;

  async function start(): Promise<void> {
    for (let tries = 1; !running && !isDisposed; tries++) {
      try {
        running = await launch(['serve', service], place);
        processes.push(running);
      } catch (error) {
        if (tries === MAX_STARTS) throw error;
        await sleep(RESTART_AFTER_MS);
      }
    }
  }

  async function kill(): Promise<void> {
    const exitCode: unknown = await running?.stop('SIGKILL');
    running = undefined;
    hasCrashed ||= typeof exitCode === 'number';
  }

  return {
    service,
    name: `${service} ${number}`,
    hasCrashed: () => hasCrashed || (running !== undefined && !isAlive(running.pid)),
    pids: () => (running ? [running.pid, ...running.children().map(({ pid }) => pid)] : []),
    logs: () => processes.map(({ printed }) => printed.stdout + printed.stderr).join(''),
    kill,
    revive: () => (starting = start()),
    async [Symbol.asyncDispose]() {
      isDisposed = true;
      await Promise.allSettled([starting]);
      await kill();
    },
  };
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
