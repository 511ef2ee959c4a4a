// The tests come in three tiers, and a file's place says which it is in:
//   unit     beside its code. It needs at most a NATS or Redis server.
//   system   in test/system/. The five services run together on real NATS and Redis.
//   slow     in test/slow/, or beside its code as *.slow.test.ts. It needs other programs, or takes long.
// `npm test` runs the first two, and `npm run test:all` runs all three.
import { defineConfig } from 'vitest/config';

const NOT_OURS = ['**/node_modules', '.tools', 'dist'];
const SYSTEM = ['test/system/**/*.test.ts'];
const SLOW = ['test/slow/**/*.test.ts', '**/*.slow.test.ts'];

export default defineConfig({
  test: {
    // Tests start real servers and processes, which is slow on a small or busy machine.
    testTimeout: 60_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
    exclude: NOT_OURS,
    globalSetup: 'test/support/bundle.ts',
    projects: [
      { extends: true, test: { name: 'unit', include: ['**/*.test.ts'], exclude: [...SYSTEM, ...SLOW] } },
      { extends: true, test: { name: 'system', include: SYSTEM } },
      { extends: true, test: { name: 'slow', include: SLOW } },
    ],
  },
});
