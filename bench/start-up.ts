import { execFileSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launch, opsgate } from '#test/launcher';
import { check, msOf, percentile } from './measure.ts';

const STARTS = 3;
const ASKS = 15;
const IDLE_MS = 20_000;

/** The resident memory of a process and all below it. Pages that they share are counted in each. */
function residentMegabytes(root: number): number {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((row) => row.trim().split(/\s+/).map(Number));
  const total = (pid: number): number =>
    rows.reduce(
      (sum, [id = 0, parent, kilobytes = 0]) => sum + (id === pid ? kilobytes : 0) + (parent === pid ? total(id) : 0),
      0,
    );
  return Math.round(total(root) / 1024);
}

/** `up --demo` to its ready line, the idle memory of everything that it starts, and one `ask`. */
export async function benchStartUp(): Promise<Record<string, object>> {
  const place = { cwd: await mkdtemp(join(tmpdir(), 'opsgate-bench-')), env: { OPSGATE_PORT: '0' } };
  const [starts, asks]: [number[], number[]] = [[], []];
  let idleMegabytes = 0;

  for (let start = 1; start <= STARTS; start++) {
    const began = performance.now();
    const up = await launch(['up', '--demo'], place);
    starts.push(performance.now() - began);
    if (start === STARTS) {
      await sleep(IDLE_MS);
      idleMegabytes = residentMegabytes(up.pid);
      const ask = async (): Promise<void> =>
        check((await opsgate(['ask', 'ssl mode example.com'], place)).code === 0, 'ask failed');
      for (let round = 0; round < ASKS; round++) asks.push(await msOf(ask));
    }
    await up.stop();
  }
  await rm(place.cwd, { recursive: true, force: true });
  return { up: { readyMs: percentile(starts, 0.5), idleMegabytes, askMs: percentile(asks, 0.5) } };
}
