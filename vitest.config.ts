import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Tests start real servers and processes, which is slow on a small or busy machine.
    testTimeout: 60_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
    exclude: ['**/node_modules', '.tools', 'dist'],
    globalSetup: 'test/support/bundle.ts',
  },
});
