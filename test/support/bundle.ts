import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { shipped } from '#libs/base';

const folderOf = (name: string): string => shipped(`dist/${name}`);
const remove = (name: string): void => rmSync(folderOf(name), { recursive: true, force: true });

/** Names a bundle for this run and all that it starts, so that runs in one checkout do not clash. Vitest calls it. */
export function setup(): () => void {
  const name = (process.env.OPSGATE_TEST_BUNDLE ??= `test-${randomUUID()}`);
  return () => remove(name);
}

/** The folder of this run's bundle, which is built from the sources when the run first needs it. */
export function testBundle(): string {
  if (!process.env.OPSGATE_TEST_BUNDLE) process.once('exit', setup());
  const folder = folderOf(String(process.env.OPSGATE_TEST_BUNDLE));
  if (!existsSync(folder)) {
    // Two test files may build at once. The first to finish wins.
    const draft = `draft-${randomUUID()}`;
    execFileSync(process.execPath, [shipped('dev/scripts/build.ts'), draft]);
    try {
      renameSync(folderOf(draft), folder);
    } catch {
      remove(draft);
    }
  }
  return folder;
}

/** The command line, in this run's bundle. */
export const bundledMain = (): string => shipped('cli/main.ts', testBundle());
