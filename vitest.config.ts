// The tests come in three tiers, and a file's place says which it is in:
//   unit     beside its code. It needs at most a NATS or Redis server.
//   system   in test/system/, where the five services run together on real NATS and Redis, or beside its code as
//            *.system.test.ts, if it starts a sandbox or the Slack interface, or crashes NATS.
//   slow     in test/slow/, or beside its code as *.slow.test.ts. It needs other programs, or takes long.
// `npm test` runs the first two, and `npm run test:all` runs all three.
import { existsSync, statfsSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

// The workers inherit it, and then share the work of stripping types and compiling.
process.env.NODE_COMPILE_CACHE ??= join(tmpdir(), 'node-compile-cache');

const NOT_OURS = ['**/node_modules', '.tools', 'dist'];
const SYSTEM = ['test/system/**/*.test.ts', '**/*.system.test.ts'];
const SLOW = ['test/slow/**/*.test.ts', '**/*.slow.test.ts'];
const globalSetup = 'test/support/bundle.ts';

/**
 * NATS, Redis and the audit log sync every write, which costs nothing in memory. A killed server finds its data there
 * as it would on a disk. NATS refuses queues that could outgrow the free space, so a small /dev/shm is not used.
 */
const MEMORY = '/dev/shm';
const hasRoom = (folder: string): boolean => statfsSync(folder).bavail * statfsSync(folder).bsize > 4 * 2 ** 30;
const env = existsSync(MEMORY) && hasRoom(MEMORY) ? { OPSGATE_TEST_DATA_DIR: MEMORY } : {};

const MAX_WORKERS = 12;
/** Unit tests seldom wait, and each further worker would load and compile all the code again. They run first. */
const COMPUTING = { maxWorkers: Math.min(availableParallelism(), MAX_WORKERS), sequence: { groupOrder: 1 } };
/** The other tests often wait, so a core has time for two. */
const WAITING = { maxWorkers: Math.min(2 * availableParallelism(), MAX_WORKERS), sequence: { groupOrder: 2 } };

/** These files take longest, most of them by waiting. Started last, they would leave cores idle at the end of a run. */
const LONG_WAITS = [
  /\/system\/changes\/(crash|outage|waiting)\./,
  /\/slow\/(package|operations\/(up|up-accidents|released-recipes))\./,
  /\/faults\.slow\./,
];
const waitsLong = ({ moduleId }: TestSpecification): boolean => LONG_WAITS.some((file) => file.test(moduleId));

class LongWaitsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    return [...sorted.filter(waitsLong), ...sorted.filter((file) => !waitsLong(file))];
  }
}

export default defineConfig({
  test: {
    // Tests start real servers and processes, which is slow on a small or busy machine.
    testTimeout: 60_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
    exclude: NOT_OURS,
    // Node runs the TypeScript itself, and each worker loads a module once for all of its files. So a test must put
    // back any global or environment variable that it changes.
    experimental: { viteModuleRunner: false, nodeLoader: false },
    isolate: false,
    sequence: { sequencer: LongWaitsFirst },
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['**/*.test.ts'], exclude: [...SYSTEM, ...SLOW], env, ...COMPUTING },
      },
      { extends: true, test: { name: 'system', include: SYSTEM, globalSetup, env, ...WAITING } },
      { extends: true, test: { name: 'slow', include: SLOW, globalSetup, ...WAITING } },
    ],
  },
});
