import type { Sandbox } from '../job.ts';
import { DEFAULT_LIMITS, type Limits } from '../limits.ts';
import type { ChildOptions } from './child.ts';
import { Pool } from './pool.ts';
import { Run } from './run.ts';

interface SandboxOptions extends Pick<ChildOptions, 'log' | 'bundle'> {
  /** The maximum number of child processes. One starts at once, and the others start when runs overlap. */
  size: number;
  limits?: Partial<Limits>;
  /** Called for each run that stops at a limit or crashes, but not for a run that is aborted. */
  onKill?: (limit: string) => void;
}

export function createSandbox({ size, limits: overrides, log, bundle, onKill }: SandboxOptions): Sandbox {
  const limits = { ...DEFAULT_LIMITS, ...overrides };
  const pool = new Pool(size, { memoryBytes: limits.memoryBytes, log, bundle });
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
