import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const REPORT = /^held bytes: (\d+)$/gm;
const REPORT_WITHIN_MS = 15_000;

const PROBE = join(import.meta.dirname, 'heap-probe.cjs');

/**
 * A process needs this environment for `heldMegabytes` to work on it. It also keeps V8's space for new objects small.
 * Left alone, that space grows by 100 MB in steps over a long run, which looks like a leak in resident memory.
 */
export const PROBED = { NODE_OPTIONS: `--max-semi-space-size=4 --require ${JSON.stringify(PROBE)}` };

/** What a process still holds after a full collection. Resident memory swings by a third with the heap; this does not. */
export async function heldMegabytes(pid: number, printed: () => string): Promise<number> {
  const reports = (): RegExpExecArray[] => [...printed().matchAll(REPORT)];
  const earlier = reports().length;
  process.kill(pid, 'SIGUSR2');
  for (const giveUpAt = Date.now() + REPORT_WITHIN_MS; Date.now() < giveUpAt; await sleep(50)) {
    const bytes = reports()[earlier]?.[1];
    if (bytes) return Math.round(Number(bytes) / 1e4) / 100;
  }
  throw new Error(`Process ${pid} did not report its heap`);
}
