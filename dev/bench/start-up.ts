import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startCloudflare } from '#demo';
import { shipped } from '#libs/base';
import { launch, opsgate, type Place } from '#test/launcher';
import { check, elapsedMs, percentile } from './measure.ts';

const STARTS = 3;
const ASKS = 15;
const IDLE_MS = 10_000;

type Figures = Record<string, number>;

/** The memory of a process and its descendants, on Linux. Rss counts a shared page for each process, and Pss once. */
function megabytes(root: number, kind: 'Rss' | 'Pss'): number {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
  const pairs = rows.map((row) => row.trim().split(/\s+/).map(Number));
  const family = (pid: number): number[] => [
    pid,
    ...pairs.flatMap(([id = 0, parent]) => (parent === pid ? family(id) : [])),
  ];
  const kilobytes = (pid: number): number =>
    Number(new RegExp(`^${kind}: +(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]);
  return Math.round(family(root).reduce((sum, pid) => sum + kilobytes(pid), 0) / 1024);
}

function timeCommand(place: Place, args: string[], expected: string, input?: string): Promise<number> {
  return elapsedMs(async () => check((await opsgate(args, place, input)).stdout.includes(expected), args.join(' ')));
}

const timeAsk = (place: Place): Promise<number> => timeCommand(place, ['ask', 'ssl mode example.com'], 'ssl.mode');

const median = (samples: number[]): number => Math.round(percentile(samples, 0.5));

async function measureRunning(pid: number, place: Place, checkout: Place): Promise<Figures> {
  await sleep(IDLE_MS);
  const idle = { idleRssMb: megabytes(pid, 'Rss'), idlePssMb: megabytes(pid, 'Pss') };
  const firstAskMs = Math.round(await timeAsk(place));
  const firstProgramMs = Math.round(await timeCommand(place, ['run', '-'], 'forty-two', 'return "forty-" + "two"'));
  const [asks, binAsks]: [number[], number[]] = [[], []];
  for (let round = 0; round < ASKS; round++) {
    asks.push(await timeAsk(place));
    binAsks.push(await timeAsk(checkout));
  }
  return { ...idle, firstAskMs, firstProgramMs, askMs: median(asks), binAskMs: median(binAsks) };
}

async function measure(args: string[], env: Place['env']): Promise<Figures> {
  await using home = await mkdtempDisposable(join(tmpdir(), 'opsgate-bench-'));
  const place = { cwd: home.path, env: { OPSGATE_PORT: '0', ...env } };
  const checkout = { ...place, program: shipped('bin/opsgate') };
  // Each builds its bundle on first use.
  for (const each of [place, checkout]) await timeCommand(each, ['--help'], 'Usage');

  const starts: number[] = [];
  for (;;) {
    const began = performance.now();
    const up = await launch(args, place);
    starts.push(performance.now() - began);
    try {
      if (starts.length === STARTS)
        return { readyMs: median(starts), ...(await measureRunning(up.pid, place, checkout)) };
    } finally {
      await up.stop();
    }
  }
}

/** Measures how long `up` takes to be ready, the idle memory of all its processes, and whole `ask` commands. */
export async function benchStartUp(): Promise<Record<string, object>> {
  const demo = await measure(['up', '--demo'], {});
  const { url, accountId, readToken, writeToken, close } = await startCloudflare({ rateLimits: false });
  const cloudflareOnly = await measure(['up'], {
    CLOUDFLARE_BASE_URL: url,
    CLOUDFLARE_ACCOUNT_ID: accountId,
    CLOUDFLARE_READ_TOKEN: readToken,
    CLOUDFLARE_WRITE_TOKEN: writeToken,
  }).finally(close);
  return { demo, 'Cloudflare only': cloudflareOnly };
}
