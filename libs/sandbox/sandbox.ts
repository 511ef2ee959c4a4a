import type { Logger } from '#libs/log';
import type { Sandbox } from './job.ts';
import { DEFAULT_LIMITS, type Limits } from './limits.ts';
import { Pool } from './pool.ts';
import { Run } from './run.ts';

interface SandboxOptions {
  /** The most child processes. One starts at once, and the others when runs overlap. */
  size: number;
  limits?: Partial<Limits>;
  log: Logger;
}

export function createSandbox({ size, limits: overrides, log }: SandboxOptions): Sandbox {
  const limits = { ...DEFAULT_LIMITS, ...overrides };
  const pool = new Pool(size, limits.memoryBytes, log);
  const runs = new Set<Run>();
  let closed = false;

  return {
    async run(job) {
      const run = new Run(job, limits, pool);
      if (closed) run.stop('aborted');
      runs.add(run);
      return run.finish().finally(() => runs.delete(run));
    },
    async close() {
      closed = true;
      for (const run of runs) run.stop('aborted');
      await pool.close();
    },
  };
}
