import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { shipped } from '#libs/base';

const folderOf = (name: string): string => shipped(`dist/${name}`);

/**
 * Builds a bundle for this process and all that it starts, under a name of its own, so that runs in one checkout do not
 * clash. Returns a function that removes it. Vitest calls this before the system and slow tests, because a build in
 * mid-test would stall the services that share the test's process.
 */
export function setup(): () => void {
  const name = `test-${randomUUID()}`;
  execFileSync(process.execPath, [shipped('dev/scripts/build.ts'), name]);
  process.env.OPSGATE_TEST_BUNDLE = name;
  return () => rmSync(folderOf(name), { recursive: true, force: true });
}

/** The folder of this run's bundle. A benchmark has none until it first asks. */
export function testBundle(): string {
  if (!process.env.OPSGATE_TEST_BUNDLE) process.once('exit', setup());
  return folderOf(String(process.env.OPSGATE_TEST_BUNDLE));
}

/** The command line, in this run's bundle. */
export const bundledMain = (): string => shipped('cli/main.ts', testBundle());
