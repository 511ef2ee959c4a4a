// A cheap stand-in for `opsgate up`. It runs the five real services inside the test's own process, each with the
// environment, users and keys that `up` would give it. A service that a test kills or pauses gets a process of its own.
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import getPort from 'get-port';
import { symbols } from 'pino';
import { readPolicy, type Environment } from '#libs/config';
import { openService, SERVICES, TIMINGS, type ServiceName, type Timings } from '#libs/runtime';
import { createSandbox, type Limits, type Sandbox } from '#libs/sandbox';
import { catalogs } from '#libs/sources';
import { lockDataDirectory } from '../../cli/data-directory/lock.ts';
import { maintainQueues } from '../../cli/launcher/queues.ts';
import { environmentFor } from '../../cli/launcher/service-environment.ts';
import { bundledMain, testBundle } from './bundle.ts';
import { silentLog } from './servers.ts';

const HOST = '127.0.0.1';
/** How long work in progress gets when a service stops. The rest is handed back to its queue. */
const GRACE_MS = 1_000;
/** The fewest children with which one person cannot take them all. Each costs a process to start. */
const SANDBOX_SIZE = 2;

/**
 * Only pauses, such as those between one try and the next, are shorter. Leases and timeouts keep their real
 * length, because a busy machine can stall a test for seconds, and a short one would then run out by accident.
 */
const QUICK: Timings = {
  bus: { ...TIMINGS.bus, firstRetryMs: 25, auditBatchMs: 20 },
  ingest: { ...TIMINGS.ingest, timersMs: 500, watchesMs: 100, stormEditMs: 1_000, agentWaitMs: 4_000 },
  query: TIMINGS.query,
  approval: {
    ...TIMINGS.approval,
    timersMs: 200,
    leaseRetryMs: 25,
    quotaRetryMs: 250,
    recheckMs: 200,
    wavePauseMs: 75,
    firstPauseMs: 200,
  },
  sources: { ...TIMINGS.sources, retryDelaysMs: [10, 40], gatherMs: 200 },
};

interface RunningService {
  pid?: () => number;
  stop(): Promise<unknown>;
}

export interface ServicesOptions {
  /** The services that get a process of their own, so that a test can kill or pause them. */
  separate?: ServiceName[];
  /** Lower limits for programs, so that a test reaches one sooner. The query service must not be separate. */
  sandboxLimits?: Partial<Limits>;
  /** The clock of the services that are not separate, so that a test can let time pass. */
  now?: () => number;
}

/** Starts every service on the policy and the data directory in `cwd`. */
export async function startServices(
  cwd: string,
  given: Environment,
  { separate, sandboxLimits, now }: ServicesOptions = {},
) {
  const [port, auditPort] = [await getPort({ host: HOST }), await getPort({ host: HOST })];
  const [url, auditUrl] = [`http://${HOST}:${port}`, `http://${HOST}:${auditPort}`];
  // This process has another working directory, so no path is left to its default.
  mkdirSync(join(cwd, 'team'), { recursive: true });
  const env: Environment = {
    OPSGATE_CONFIG: join(cwd, 'opsgate.yaml'),
    OPSGATE_TEAM_DIR: join(cwd, 'team'),
    OPSGATE_DATA_DIR: join(cwd, '.opsgate'),
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value)),
    OPSGATE_PORT: String(port),
    OPSGATE_AUDIT_PORT: String(auditPort),
    OPSGATE_AUDIT_URL: auditUrl,
  };
  const policy = readPolicy(env.OPSGATE_CONFIG, catalogs);
  const queues = await maintainQueues(env);
  const lock = lockDataDirectory(env);
  const printed = { stdout: '', stderr: '' };
  const print = (text: string) => void (printed.stderr += text);
  const running = new Map<string, RunningService>();

  async function stop() {
    await Promise.all([...running.values()].map((service) => service.stop()));
    await queues.stop();
    lock[Symbol.dispose]();
  }

  try {
    // One at a time. Loading a service's modules holds up this process, which would time out another's connections.
    for (const name of SERVICES) {
      const own = environmentFor(name, env, env.OPSGATE_SECRET!, policy);
      const starting = separate?.includes(name)
        ? startChild(name, own, print)
        : startHere(name, own, print, sandboxLimits, now);
      running.set(name, await starting);
    }
  } catch (error) {
    await stop();
    throw error;
  }
  lock.publishAddresses({ url, auditUrl });

  function pidOf(name: string): number {
    const pid = running.get(name)?.pid?.();
    if (!pid) throw new Error(`The ${name} service has no process of its own. Name it in the option "separate".`);
    return pid;
  }
  return { url, printed, pidOf, stop };
}

async function startHere(
  name: ServiceName,
  env: Environment,
  print: (text: string) => void,
  limits?: Partial<Limits>,
  now = Date.now,
): Promise<RunningService> {
  const { start } = await import(`../../services/${name}/main.ts`);
  const service = await openService(name, env, catalogs, { timings: QUICK, now });
  Object.assign(service.log, { [symbols.streamSym]: { write: print } });
  const { stop } = await start(service, name === 'query' ? sandboxWith(limits) : undefined).catch(
    async (error: unknown) => {
      await service.close();
      throw error;
    },
  );
  return { stop: () => service.close({ graceMs: GRACE_MS, stop }) };
}

let commonSandbox: Sandbox | undefined;

/** Every system in this process that keeps the real limits shares one sandbox, whose children end with the process. */
function sandboxWith(limits?: Partial<Limits>): Sandbox {
  const create = () => createSandbox({ size: SANDBOX_SIZE, bundle: testBundle(), log: silentLog, limits });
  return limits ? create() : { ...(commonSandbox ??= create()), close: async () => {} };
}

/** Runs the real `opsgate serve` and, as `up` does, starts it again whenever it dies. */
async function startChild(name: ServiceName, env: Environment, print: (text: string) => void): Promise<RunningService> {
  let child: ChildProcess;
  let printed = '';
  let restarts = false;

  function spawn() {
    child = fork(bundledMain(), ['serve', name], { env, execArgv: [], silent: true });
    for (const output of [child.stdout!, child.stderr!])
      output.setEncoding('utf8').on('data', (text: string) => ((printed += text), print(text)));
    return child.once('exit', () => restarts && spawn());
  }
  await new Promise((resolve, reject) => {
    spawn()
      .once('message', resolve)
      .once('close', () => reject(new Error(`The ${name} service did not start:\n${printed}`)));
  });
  restarts = true;

  return {
    pid: () => child.pid!,
    async stop() {
      restarts = false;
      // A test that failed may have left it paused.
      if (child.kill('SIGCONT') && child.kill()) await once(child, 'exit');
    },
  };
}
