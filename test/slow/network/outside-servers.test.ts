import { execFileSync, spawn } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jetstreamManager } from '@nats-io/jetstream';
import { nkeys } from '@nats-io/transport-node';
import getPort from 'get-port';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { startCloudflare } from '#demo';
import { connectNats, provision } from '#libs/runtime';
import { launch, opsgate } from '#test/launcher';
import { startNats, startRedis } from '#test/servers';

const OPSGATE_SECRET = 'the-secret-of-outside-servers';
let cwd, cloudflare, env;
const servers = [];
const at = (name) => join(cwd, name);

async function startServer(program, lines, ready) {
  const config = at(`${program}-${servers.length}.conf`);
  await writeFile(config, `${lines.join('\n')}\n`);
  const child = spawn(program, program === 'nats-server' ? ['-c', config] : [config], { cwd });
  servers.push(child);
  let printed = '';
  for (const output of [child.stdout, child.stderr]) output.on('data', (chunk) => (printed += chunk));
  await vi.waitFor(() => expect(printed).toMatch(ready), 20_000);
}

beforeAll(async () => {
  cwd = await mkdtemp(join(tmpdir(), 'opsgate-outside-'));
  const certify = (name, more) =>
    execFileSync(
      'openssl',
      `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${more}`
        .trim()
        .split(' '),
      { cwd, stdio: 'ignore' },
    );
  certify('ca', '');
  certify('peer', '-CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:localhost');

  const [natsPort, redisPort] = [await getPort(), await getPort()];
  const usersOf = async (server) => (await opsgate(['walls', server], { cwd, env: { OPSGATE_SECRET } })).stdout;
  await startServer(
    'nats-server',
    [
      `listen: "127.0.0.1:${natsPort}"`,
      'jetstream { store_dir: "nats" }',
      'tls { cert_file: "peer.pem", key_file: "peer.key", ca_file: "ca.pem", verify: true }',
      await usersOf('nats'),
    ],
    /Server is ready/,
  );
  await startServer(
    'redis-server',
    [
      `bind 127.0.0.1\nport 0\ntls-port ${redisPort}`,
      'tls-cert-file peer.pem\ntls-key-file peer.key\ntls-ca-cert-file ca.pem',
      await usersOf('redis'),
    ],
    /Ready to accept/,
  );
  cloudflare = await startCloudflare();
  env = {
    OPSGATE_SECRET,
    OPSGATE_PORT: '0',
    NATS_URL: `tls://opsgate-setup@localhost:${natsPort}`,
    REDIS_URL: `rediss://opsgate-setup@localhost:${redisPort}/3`,
    NODE_EXTRA_CA_CERTS: at('ca.pem'),
    NATS_TLS_CERT: at('peer.pem'),
    NATS_TLS_KEY: at('peer.key'),
    REDIS_TLS_CERT: at('peer.pem'),
    REDIS_TLS_KEY: at('peer.key'),
    CLOUDFLARE_BASE_URL: cloudflare.url,
    CLOUDFLARE_READ_TOKEN: cloudflare.readToken,
  };
});
afterAll(async () => {
  for (const server of servers) server.kill('SIGKILL');
  await cloudflare.close();
  await rm(cwd, { recursive: true, force: true, maxRetries: 5 });
});

test('servers with mutual TLS and the printed users serve a question', async () => {
  const up = await launch(['up'], { cwd, env });
  const asked = await opsgate(['ask', '--json', 'ssl mode example.com'], { cwd, env }).finally(() => up.stop());
  expect(JSON.parse(asked.stdout).status).toBe('answered');
});

test('servers with one user of their own serve a question too', async () => {
  const [nats, redis] = await Promise.all([startNats(), startRedis()]);
  onTestFinished(() => Promise.all([nats.stop(), redis.stop()]));
  const { CLOUDFLARE_BASE_URL, CLOUDFLARE_READ_TOKEN } = env;
  const addresses = { NATS_URL: nats.url, REDIS_URL: redis.url, CLOUDFLARE_BASE_URL, CLOUDFLARE_READ_TOKEN };
  const place = { cwd, env: { OPSGATE_SECRET, OPSGATE_PORT: '0', ...addresses } };
  const up = await launch(['up'], place);
  const asked = await opsgate(['ask', '--json', 'ssl mode example.com'], place).finally(() => up.stop());
  expect(JSON.parse(asked.stdout).status).toBe('answered');
});

test.each([
  [{ NODE_EXTRA_CA_CERTS: undefined }, /NATS at localhost:\d+ cannot be reached \(.*certificate/],
  [{ OPSGATE_SECRET: 'another-secret-than-the-servers' }, /Authorization Violation/],
  [{ NATS_TLS_KEY: 'missing.key' }, /NATS_TLS_KEY: There is no such file/],
  [{ NATS_REPLICAS: '3' }, /3 servers for NATS_REPLICAS/],
])('with %o, provisioning names the cause', async (changed, message) => {
  const { code, stderr } = await opsgate(['provision'], { cwd, env: { ...env, ...changed } });
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(message) });
});

test('a credentials file signs in to a server that trusts an operator', async () => {
  const [operator, system, account, user] = ['Operator', 'Account', 'Account', 'User'].map((kind) =>
    nkeys[`create${kind}`](),
  );
  const encode = (bytes) => Buffer.from(bytes).toString('base64url');
  function token(issuer, subject, nats) {
    const claims = { iat: 1, iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { ...nats, version: 2 } };
    const signed = [{ typ: 'JWT', alg: 'ed25519-nkey' }, claims].map((part) => encode(JSON.stringify(part))).join('.');
    return `${signed}.${encode(issuer.sign(Buffer.from(signed)))}`;
  }
  const open = { subs: -1, data: -1, payload: -1 };
  const limits = { ...open, conn: -1, imports: -1, exports: -1, wildcards: true };
  const storage = { disk_storage: -1, mem_storage: -1, streams: -1, consumer: -1 };
  const port = await getPort();
  await startServer(
    'nats-server',
    [
      `listen: "127.0.0.1:${port}"\njetstream { store_dir: "operated" }`,
      `operator: "${token(operator, operator, { type: 'operator' })}"`,
      `system_account: "${system.getPublicKey()}"\nresolver: MEMORY`,
      `resolver_preload: ${JSON.stringify({
        [system.getPublicKey()]: token(operator, system, { type: 'account', limits }),
        [account.getPublicKey()]: token(operator, account, { type: 'account', limits: { ...limits, ...storage } }),
      })}`,
    ],
    /Server is ready/,
  );
  const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;
  const jwt = block('NATS USER JWT', token(account, user, { type: 'user', ...open }));
  await writeFile(at('user.creds'), jwt + block('USER NKEY SEED', Buffer.from(user.getSeed())));

  const NATS_URL = `nats://127.0.0.1:${port}`;
  await expect(connectNats({ NATS_URL }, 'setup')).rejects.toThrow(/Authorization Violation/);
  const connection = await connectNats({ NATS_URL, NATS_CREDS: at('user.creds') }, 'setup');
  await provision(connection, { replicas: 1 });
  expect(await (await jetstreamManager(connection)).streams.names().next()).toContain('opsgate-v1-events');
  await connection.close();
});
