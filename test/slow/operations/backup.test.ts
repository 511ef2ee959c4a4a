import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startCloudflare } from '#demo';
import { shipped } from '#libs/base';
import { statesOf } from '#test/changes';
import { launch, opsgate } from '#test/launcher';

const cwd = mkdtempSync(join(tmpdir(), 'opsgate-backup-'));
let cloudflare, up, backup, keys, applied, waiting, halfway;

const placeOf = (directory) => ({
  cwd,
  env: {
    OPSGATE_PORT: '0',
    OPSGATE_DATA_DIR: directory,
    CLOUDFLARE_BASE_URL: cloudflare.url,
    CLOUDFLARE_READ_TOKEN: cloudflare.readToken,
    CLOUDFLARE_WRITE_TOKEN: cloudflare.writeToken,
  },
});
const cli = (directory, ...args) => opsgate(args, placeOf(directory));
const secretsIn = (directory) => JSON.parse(readFileSync(join(cwd, directory, 'secrets.json'), 'utf8'));
const writes = () => cloudflare.requests.filter(({ token }) => token === 'write').length;

async function call(method, path, body, key = keys.kept) {
  const headers = { authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/json' }) };
  const response = await fetch(`${up.url}/v1${path}`, { method, headers, body: JSON.stringify(body) });
  return { code: response.status, ...(await response.json()) };
}
const approve = ({ approval }) => call('POST', `/approvals/${approval.id}`, { decision: 'approve' });
const current = ({ id }) => call('GET', `/requests/${id}`);
const plan = (...steps) =>
  call('POST', '/requests', {
    code: `const zone = '/zones/' + (await cloudflare.zone('example.com')).id;
      for (const [path, body] of ${JSON.stringify(steps)}) await cloudflare.request({ method: 'POST', path: zone + path, body });`,
  });
const record = (label) => ['/dns_records', { type: 'A', name: `${label}.example.com`, content: '192.0.2.1' }];
/** Nothing that can be read shows that a purge was done, so only the plan's own record keeps it from going twice. */
const purge = (file) => ['/purge_cache', { files: [`https://example.com/${file}`] }];

beforeAll(async () => {
  cloudflare = await startCloudflare({ rateLimits: false });
  up = await launch(['up'], placeOf('old'));
  const admin = secretsIn('old').adminKey;
  const create = async (name) => (await call('POST', '/keys', { name, roles: ['ask', 'approve'] }, admin)).key;
  keys = { kept: await create('kept'), leaked: await create('leaked') };
  applied = await plan(record('early'));
  await approve(applied);
  waiting = await plan(purge('waiting'));
  halfway = await plan(record('first'), record('second'), purge('third'));

  // The backup is made between the first step and the second. So is a copy of NATS, which still owes the decision.
  const [paused, resumed] = [Promise.withResolvers(), Promise.withResolvers()];
  cloudflare.intercept(({ token }) =>
    token === 'read' && writes() === 2 ? (paused.resolve(), resumed.promise) : undefined,
  );
  const decided = approve(halfway);
  await paused.promise;
  backup = await cli('old', 'backup', 'running.backup');
  cpSync(join(cwd, 'old/nats'), join(cwd, 'new/nats'), { recursive: true });
  resumed.resolve();

  await decided;
  await approve(waiting);
  await call('DELETE', '/keys/leaked', undefined, admin);
});
afterAll(async () => {
  await up.stop();
  await cloudflare.close();
  rmSync(cwd, { recursive: true, force: true });
});

test('a backup is private, leaves nothing behind, and is never written over', async () => {
  expect(backup).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/running.backup.secret\. Keep the two apart/),
  });
  const files = ['running.backup', 'running.backup.secret'].map((name) => join(cwd, name));
  expect(files.map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600]);
  expect(files.map((file) => readFileSync(file).includes(secretsIn('old').secret))).toEqual([false, true]);
  expect([...readdirSync(cwd), ...readdirSync(join(cwd, 'old'))].join()).not.toMatch(/\.part|backup-work/);
  expect((await cli('old', 'backup', 'running.backup')).stderr).toContain('exists');
});

test('a system that runs, or has data, is not restored over', async () => {
  const restore = async (...more) => (await cli('old', 'restore', 'running.backup', '--keys', 'all', ...more)).stderr;
  expect(await restore()).toContain('already running');
  await up.stop();
  expect(await restore()).toContain('audit.db exists');
  expect(await restore('--no-audit')).toContain('Redis already holds');
});

test('no key comes back until someone says which', async () => {
  expect(await cli('new', 'restore', 'running.backup')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('leaked (leaked: ask, approve)'),
  });
  expect((await cli('new', 'restore', 'running.backup', '--keys', 'kpet')).stderr).toContain('no key named kpet');
  expect(readdirSync(join(cwd, 'new')).sort()).toEqual(['nats', 'up.lock']);
});

test('a restored system is frozen, its log verifies, and only the chosen keys work', async () => {
  const { stdout } = await cli('new', 'restore', 'running.backup', '--keys', ' Kept, ');
  for (const { approval } of [waiting, halfway]) expect(stdout).toContain(approval.id);
  expect((await cli('new', 'audit', 'verify')).stdout).toContain('intact');

  up = await launch(['up'], placeOf('new'));
  expect(await call('GET', '/approvals')).toMatchObject({ code: 200, frozen: true });
  for (const key of [keys.leaked, secretsIn('old').adminKey])
    expect((await call('GET', '/approvals', undefined, key)).code).toBe(401);
  expect((await cli('new', 'audit', 'query', '{kind="freeze"}', '--format', 'jsonl')).stdout).toContain(
    '"keys":["kept"]',
  );
});

test('what was open is never sent, also once the freeze is lifted, and nobody is told that it was not applied', async () => {
  expect(writes(), 'the old system went on to send all of it').toBe(5);
  await call('DELETE', '/freeze');
  await approve(waiting);
  await expect.poll(async () => statesOf(await current(waiting))).toBe('unknown');
  await expect.poll(async () => statesOf(await current(halfway))).toBe('applied unknown unknown');
  expect(writes()).toBe(5);

  const { text } = await current(waiting);
  expect(text).toContain('restored from a backup');
  expect(text).not.toContain('Nothing on this card');
  expect((await call('POST', `/requests/${halfway.id}/resume`)).text).toMatch(/already in place.*may be done twice/s);
  expect(writes()).toBe(5);
});

test('an earlier change can be undone', async () => {
  expect(await approve(await call('POST', `/requests/${applied.id}/undo`))).toMatchObject({ status: 'applied' });
  expect(cloudflare.account.zone('example.com').records.map(({ name }) => name)).not.toContain('early.example.com');
});

test('a stopped system is backed up past a stale address, and its former secrets go along', async () => {
  const presence = readFileSync(join(cwd, 'new/running.json'));
  await up.stop();
  await cli('new', 'rotate');
  writeFileSync(join(cwd, 'new/running.json'), presence);
  expect((await cli('new', 'backup', 'stopped.backup')).code).toBe(0);
  expect((await cli('third', 'restore', 'stopped.backup', '--keys', 'all')).stdout).toContain('work again: kept.');
  expect(secretsIn('third')).toEqual({ ...secretsIn('new'), adminKey: expect.any(String) });
  for (const directory of ['new', 'third'])
    expect((await cli(directory, 'audit', 'verify')).stdout).toContain('intact');
});

test('a backup without its secret shows none, and opens only with it', async () => {
  expect((await cli('old', 'backup', 'bare.backup', '--no-secrets')).stderr).toContain('Keep secrets.json');
  expect(readFileSync(join(cwd, 'bare.backup'), 'latin1')).not.toContain(secretsIn('old').secret);
  const restore = () => cli('fourth', 'restore', 'bare.backup', '--keys', 'none');
  expect((await restore()).stderr).toContain('does not hold its secret');
  expect(existsSync(join(cwd, 'fourth/secrets.json'))).toBe(false);

  // It is among the former secrets there.
  cpSync(join(cwd, 'new/secrets.json'), join(cwd, 'fourth/secrets.json'));
  expect((await restore()).stdout).toContain('work again: none.');
});

test('the secret goes to a file that is named, and never over that of another system', async () => {
  expect((await cli('old', 'backup', 'apart.backup', '--secret-file', 'vault')).code).toBe(0);
  expect(existsSync(join(cwd, 'apart.backup.secret'))).toBe(false);
  const restore = (...more) => cli('fifth', 'restore', 'apart.backup', '--keys', 'none', ...more);
  expect((await restore()).stderr).toContain('--secret-file');
  expect((await restore('--secret-file', 'apart.backup')).stderr).toContain("is not a backup's secret file");

  // After a rotation the file has both secrets.
  expect((await cli('new', 'backup', 'rotated.backup', '--secret-file', 'vault')).code).toBe(0);
  expect((await cli('old', 'backup', 'again.backup', '--secret-file', 'vault')).stderr).toContain('another secret');
  expect((await restore('--secret-file', 'vault')).code).toBe(0);
  expect((await cli('fifth', 'audit', 'verify')).stdout).toContain('intact');
});

test('a backup that opsgate 0.1 made, with the secret inside, restores whole', async () => {
  copyFileSync(shipped('test/data/backup-0.1.bin'), join(cwd, 'released.backup'));
  const { stdout } = await cli('sixth', 'restore', 'released.backup', '--keys', 'all');
  expect(stdout).toMatch(/work again: kept\..*holds its own secret/s);
  expect((await cli('sixth', 'audit', 'verify')).stdout).toMatch(/intact: [3-9] events/);
  up = await launch(['up'], placeOf('sixth'));
  expect((await cli('sixth', 'keys', 'list')).stdout).toContain('kept');
});

test('audit events that wait on the bus are in a backup, of a running or a stopped system', async () => {
  process.kill(up.pidOf('audit'), 'SIGSTOP');
  const { id } = JSON.parse((await cli('sixth', 'ask', '--json', 'ssl mode example.com')).stdout);
  await cli('sixth', 'backup', 'behind.backup');
  const audit = up.pidOf('audit');
  const stopped = up.stop();
  await expect.poll(() => up.children().filter(({ command }) => command.includes(' serve '))).toHaveLength(1);
  process.kill(audit, 'SIGKILL');
  await stopped;
  await cli('sixth', 'backup', 'halted.backup');

  for (const name of ['behind', 'halted']) {
    expect((await cli(name, 'restore', `${name}.backup`, '--keys', 'all')).code).toBe(0);
    using log = new DatabaseSync(join(cwd, name, 'audit.db'), { readOnly: true });
    const lines = log.prepare('SELECT line FROM events WHERE request_id = ?').all(id);
    expect(lines.map(({ line }) => JSON.parse(line).kind)).toContain('question');
    expect((await cli(name, 'audit', 'verify')).stdout).toContain('intact');
  }
});
