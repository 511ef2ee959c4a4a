import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createLogger } from '#libs/base';
import { createSandbox } from '#libs/sandbox';
import { catalogs } from '#libs/sources';
import { percentile } from './measure.ts';
import { createTools, workloads, type Workload } from './sandbox-workloads.ts';

/** Before each side's turn, so that neither side is timed while the other still tidies up or prepares. */
const PAUSE_MS = 5;

interface Contender {
  run(code: string): Promise<unknown>;
  close(): Promise<void>;
}

interface Pair<Value> {
  ours: Value;
  peer: Value;
}

/** The median milliseconds of each workload, in our sandbox and in @cloudflare/codemode, taking turns. */
export async function benchSandbox(): Promise<Record<string, Pair<number>>> {
  const contenders = { peer: await startPeer(), ours: startOurs() };
  try {
    const medians: Record<string, Pair<number>> = {};
    for (const [name, workload] of Object.entries(workloads)) medians[name] = await measure(workload, contenders);
    return medians;
  } finally {
    await Promise.all([contenders.ours.close(), contenders.peer.close()]);
  }
}

async function measure(workload: Workload, contenders: Pair<Contender>): Promise<Pair<number>> {
  const { samples, inARow = 1 } = workload;
  const warmUps = Math.ceil(samples / 5);
  const times: Pair<number[]> = { ours: [], peer: [] };
  for (let first = 0; first < warmUps + samples; first += inARow) {
    for (const side of ['ours', 'peer'] as const) {
      await sleep(PAUSE_MS);
      for (let n = first; n < first + inARow; n++) {
        const start = performance.now();
        const result = await contenders[side].run(workload.code(n));
        if (n >= warmUps) times[side].push(performance.now() - start);
        deepStrictEqual(result, workload.expected(n));
      }
    }
  }
  return { ours: percentile(times.ours, 0.5), peer: percentile(times.peer, 0.5) };
}

/** Every run is also given the product's recipes, since setting them up is part of what a run costs. */
function startOurs(): Contender {
  const sandbox = createSandbox({ size: 2, log: createLogger('bench', 'silent') });
  const tools = Object.entries(createTools()).map(([name, tool]) => [`tools.${name}`, tool] as const);
  const recipes = catalogs
    .flatMap((catalog) => catalog.recipes)
    .map(({ name }) => [`recipes.${name}`, () => Promise.resolve()] as const);
  const job = {
    clock: { asOf: '2026-09-15T01:00:00Z', timezone: 'Asia/Seoul' },
    language: 'en',
    seed: 'bench',
    functions: Object.fromEntries([...tools, ...recipes]),
    constants: {},
    signal: new AbortController().signal,
  } as const;
  return {
    async run(code) {
      const ending = await sandbox.run({ ...job, person: 'bench', code });
      return ending.kind === 'returned' ? ending.value : ending;
    },
    close: () => sandbox.close(),
  };
}

async function startPeer(): Promise<Contender> {
  const folder = join(import.meta.dirname, 'peer');
  if (!existsSync(join(folder, 'node_modules/.package-lock.json'))) {
    // Standard output is kept for the figures.
    execFileSync('npm', ['ci', '--ignore-scripts'], { cwd: folder, stdio: ['ignore', process.stderr, process.stderr] });
  }
  const peer = (await import(join(folder, 'codemode.js'))) as { startPeer(): Promise<Contender> };
  return peer.startPeer();
}
