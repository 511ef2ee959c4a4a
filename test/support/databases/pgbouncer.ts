// A real connection pooler, which the audit log must work through.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import getPort from 'get-port';
import { shipped } from '#libs/base';
import { NOBODY } from './servers.ts';

/** Where dev/scripts/test-tools.sh unpacks it. */
const UNPACKED = shipped('.tools/pgbouncer');

/** A real PgBouncer in transaction mode, which hands out its sessions in turn, in front of the database at `url`. */
export async function startPooler(url: string): Promise<{ url: string; stop: () => Promise<void> }> {
  const { hostname, port: serverPort, username } = new URL(url);
  const [cwd, port] = await Promise.all([mkdtemp(join(tmpdir(), 'opsgate-pooler-')), getPort()]);
  // It refuses to run as root, and another user may not be able to enter the checkout.
  await chmod(cwd, 0o755);
  await cp(UNPACKED, cwd, { recursive: true, verbatimSymlinks: true });
  await writeFile(
    join(cwd, 'pgbouncer.ini'),
    `[databases]
* = host=${hostname} port=${serverPort} user=${username}
[pgbouncer]
listen_addr = ${hostname}
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
`,
  );
  const env = { PATH: `${cwd}:${process.env.PATH}`, LD_LIBRARY_PATH: cwd };
  const child = spawn('pgbouncer', ['pgbouncer.ini'], { cwd, env, stdio: ['ignore', 'ignore', 'pipe'], ...NOBODY });
  await new Promise((resolve, reject) => {
    let last = '';
    createInterface(child.stderr).on('line', (line) => (last = line).includes('process up') && resolve(line));
    child.once('error', reject).once('close', () => reject(new Error(`PgBouncer did not start: ${last}`)));
  });
  return {
    url: Object.assign(new URL(url), { port }).href,
    async stop() {
      if (child.kill('SIGKILL')) await once(child, 'exit');
      await rm(cwd, { recursive: true });
    },
  };
}
