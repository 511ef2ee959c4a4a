// A real forward proxy, tinyproxy, for the slow tests.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { connect, type AddressInfo, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer, type Server } from 'node:tls';
import getPort from 'get-port';
import { expect, vi } from 'vitest';

export const TINYPROXY = process.env.OPSGATE_TINYPROXY;

/**
 * A real proxy on loopback that wants a password, and forwards only to `hosts`. They are names that it alone can
 * resolve, all to loopback, so a call that goes around it fails.
 */
export async function startProxy(hosts: string[]) {
  const directory = await mkdtemp(join(tmpdir(), 'opsgate-proxy-'));
  const at = (name: string) => join(directory, name);
  const port = await getPort();
  const lines = ['Listen 127.0.0.1', `Port ${port}`, 'BasicAuth ops open-sesame', 'LogLevel Info'];
  await writeFile(at('hosts'), hosts.map((host) => `127.0.0.1 ${host}\n`).join(''));
  await writeFile(at('allowed'), hosts.map((host) => `^${host}$\n`).join(''));
  await writeFile(at('conf'), [...lines, `Filter "${at('allowed')}"`, 'FilterDefaultDeny Yes', ''].join('\n'));

  const request = '-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=authority';
  const names = `subjectAltName=${hosts.map((host) => `DNS:${host}`).join()}`;
  execFileSync('openssl', `req ${request} -addext ${names} -keyout key.pem -out authority.pem`.split(' '), {
    cwd: directory,
    stdio: 'ignore',
  });
  const identity = { key: await readFile(at('key.pem')), cert: await readFile(at('authority.pem')) };

  const [LD_PRELOAD] = globSync(`${TINYPROXY}/usr/lib/*/libnss_wrapper.so`);
  const child = spawn(`${TINYPROXY}/usr/bin/tinyproxy`, ['-d', '-c', at('conf')], {
    env: { LD_PRELOAD, NSS_WRAPPER_HOSTS: at('hosts') },
  });
  let log = '';
  child.stdout.on('data', (chunk) => (log += chunk));
  await vi.waitFor(() => expect(log).toContain('Accepting connections'), 20_000);

  const fronts: Server[] = [];
  const sockets = new Set<Socket>();

  return {
    url: `http://ops:open-sesame@127.0.0.1:${port}`,
    /** For NODE_EXTRA_CA_CERTS. */
    authority: at('authority.pem'),
    /** The hosts that it has been asked for. */
    asked: () => new Set([...log.matchAll(/Request \(.*?\): \w+ (?:http:\/\/)?([^\s:/]+)/g)].map(([, host]) => host)),

    /** Serves the loopback server at `target()` over TLS, and returns its origin under the name `host`. */
    async serveSecurely(host: string, target: () => string) {
      const front = createServer(identity, (outer) => {
        const inner = connect(Number(new URL(target()).port), '127.0.0.1');
        for (const socket of [outer, inner]) sockets.add(socket.on('error', () => socket.destroy()));
        outer.pipe(inner).pipe(outer);
      });
      fronts.push(front);
      await once(front.listen(0, '127.0.0.1'), 'listening');
      return `https://${host}:${(front.address() as AddressInfo).port}`;
    },

    async stop() {
      child.kill('SIGKILL');
      for (const socket of sockets) socket.destroy();
      for (const front of fronts) front.close();
      await rm(directory, { recursive: true });
    },
  };
}
