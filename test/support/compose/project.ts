// A folder set up for Docker Compose, for tests of the files that opsgate generates for it.
import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { shipped } from '#libs/base';
import { PREFIXES } from '../databases/servers.ts';
import { opsgate } from '../launcher.ts';

/** With what dev/scripts/test-tools.sh installs. */
export const PATH = [
  shipped('.tools/compose/bin'),
  shipped('.tools/prometheus/usr/bin'),
  ...PREFIXES.map((prefix) => `${prefix}/bin`),
  process.env.PATH,
].join(':');

/** A folder with docker-compose.yml and these files, all closed to other users as under a strict umask. */
export function composeProject(files: Record<string, string>) {
  const cwd = mkdtempSync(join(tmpdir(), 'opsgate-compose-'));
  copyFileSync(shipped('docker-compose.yml'), join(cwd, 'docker-compose.yml'));
  function write(more: Record<string, string>) {
    for (const [path, text] of Object.entries(more)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true, mode: 0o700 });
      writeFileSync(join(cwd, path), text, { mode: 0o600 });
    }
  }
  write(files);

  return {
    cwd,
    write,
    cli: (args: string[], env = {}) => opsgate(args, { cwd, env }),
    /** What `docker-compose config` resolves, which needs no engine. A warning fails it. */
    async config(...profiles: string[]) {
      const args = [...profiles.flatMap((profile) => ['--profile', profile]), 'config', '--format', 'json'];
      const { stdout, stderr } = await promisify(execFile)('docker-compose', args, { cwd, env: { PATH, HOME: cwd } });
      if (stderr) throw new Error(stderr);
      // It prints a file that can be read again, in which a dollar is doubled.
      return JSON.parse(stdout.replaceAll('$$', '$'));
    },
    [Symbol.dispose]: () => rmSync(cwd, { recursive: true, force: true }),
  };
}
