import type { Logger } from '#libs/base';
import type { Sandbox } from '../job.ts';
import { DEFAULT_LIMITS, type Limits } from '../limits.ts';
import { Pool } from './pool.ts';
import { Run } from './run.ts';

interface SandboxOptions {
  /** The most child processes. One starts at once, and the others when runs overlap. */
  size: number;
  limits?: Partial<Limits>;
  log: Logger;
  /** Told of each run that stops at a limit or crashes. A run that is aborted does not count. */
  onKill?: (limit: string) => void;
}

export function createSandbox({ size, limits: overrides, log, onKill }: SandboxOptions): Sandbox {
  const limits = { ...DEFAULT_LIMITS, ...overrides };
  const pool = new Pool(size, limits.memoryBytes, log);
  const runs = new Set<Run>();
  let closed = false;

  return {
    async run(job) {
      const run = new Run(job, limits, pool);
      if (closed) run.stop('aborted');
      runs.add(run);
      const ending = await run.finish().finally(() => runs.delete(run));
      if (ending.kind === 'stopped' && ending.limit !== 'aborted') onKill?.(ending.limit);
      return ending;
    },
    async close() {
      closed = true;
      for (const run of runs) run.stop('aborted');
      await pool.close();
    },
  };
}
