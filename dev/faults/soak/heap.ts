import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const REPORT = /^held bytes: (\d+)$/gm;
const REPORT_WITHIN_MS = 15_000;

/** A process needs this environment for `heldMegabytes` to work on it. */
export const PROBED = { NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'heap-probe.cjs'))}` };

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
