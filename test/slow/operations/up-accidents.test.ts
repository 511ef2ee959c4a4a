import {
  appendFileSync,
  cpSync,
  existsSync,
  globSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { startCloudflare } from '#demo';
import { launch, opsgate } from '#test/launcher';
import { mountSmallDisk } from '#test/small-disk';

const cwd = mkdtempSync(join(tmpdir(), 'opsgate-accidents-'));
const STRANGER = 'a-secret-that-sealed-nothing';
const RECIPE = `name: greeting\ndescription: Greets\nphrases: [greet the team]\nprogram: "return { headline: 'Hello, team.' }"`;
let cloudflare, up, disk, data;

const placeOf = (env = {}) => ({
  cwd,
  env: {
    OPSGATE_PORT: '0',
    OPSGATE_DATA_DIR: data,
    CLOUDFLARE_BASE_URL: cloudflare.url,
    CLOUDFLARE_READ_TOKEN: cloudflare.readToken,
    CLOUDFLARE_WRITE_TOKEN: cloudflare.writeToken,
    ...env,
  },
});
const cli = (args, env?) => opsgate(args, placeOf(env));
const ask = async (text) => JSON.parse((await cli(['ask', '--json', text])).stdout || '{}');

/** What `doctor` finds wrong with the servers and the stored data. */
async function faults(env?): Promise<string[]> {
  const { parts } = JSON.parse((await cli(['doctor', '--json'], env)).stdout);
  return parts
    .filter(({ name }) => ['NATS', 'Redis', 'Audit database'].includes(name))
    .flatMap(({ findings }) => findings.filter(({ status }) => status === 'fault').map(({ text }) => text));
}

beforeAll(async () => {
  disk = mountSmallDisk(24);
  data = join(disk?.path ?? cwd, 'data');
  cloudflare = await startCloudflare({ rateLimits: false });
  mkdirSync(join(cwd, 'team'));
  writeFileSync(join(cwd, 'team/greeting.yaml'), RECIPE);
  writeFileSync(join(cwd, 'opsgate.yaml'), 'protectedZones: [example.org]');
  up = await launch(['up'], placeOf());
  await cli(['keys', 'create', 'kept', '--role', 'ask']);
});
afterAll(async () => {
  await up?.stop();
  await cloudflare.close();
  disk?.[Symbol.dispose]();
  rmSync(cwd, { recursive: true, force: true });
});

describe('while it runs', () => {
  test('a service that starts again has the policy and the team files that the others have', async () => {
    renameSync(join(cwd, 'opsgate.yaml'), join(cwd, 'opsgate.old'));
    writeFileSync(join(cwd, 'team/greeting.yaml'), 'name: [');
    for (const service of ['classifier', 'query', 'approval']) process.kill(up.pidOf(service), 'SIGKILL');
    expect(await ask('greet the team')).toMatchObject({ text: expect.stringContaining('Hello, team.') });
    expect(await ask('add A record new.example.org 192.0.2.1')).toMatchObject({ status: 'refused' });
    expect(await faults()).toEqual([]);
    rmSync(join(cwd, 'team'), { recursive: true });
  });

  test('doctor names a service that stays down', async () => {
    renameSync(join(data, 'started-with'), join(data, 'aside'));
    process.kill(up.pidOf('query'), 'SIGKILL');
    await expect.poll(faults).toEqual(['No replica of query is taking work.']);
    renameSync(join(data, 'aside'), join(data, 'started-with'));
    expect((await ask('ssl mode example.com')).status).toBe('answered');
  });

  test('a full disk is named, and once there is room it answers again by itself', async ({ skip }) => {
    skip(!disk, 'This user may not mount a file system.');
    disk.fill();
    // Long enough to need a block of its own, wherever it is stored.
    await opsgate(['run', '-'], placeOf(), `return '${'x'.repeat(10_000)}'`);
    expect((await fetch(`${up.url}/readyz`)).status).toBe(503);
    expect(await faults()).toContainEqual(expect.stringMatching(/disk .* is full/));
    expect(up.printed.stderr).toMatch(/^(nats|redis)-server: .*no space left on device/im);

    disk.free();
    await expect.poll(async () => (await fetch(`${up.url}/readyz`)).status, { timeout: 40_000 }).toBe(200);
    await expect.poll(async () => (await ask('ssl mode example.com')).status, { timeout: 40_000 }).toBe('answered');
    await expect.poll(faults).toEqual([]);
    expect(up.printed.stderr).toContain('nats-server cannot store messages');
    const { id } = await ask('ssl mode example.net');
    await expect.poll(async () => (await cli(['audit', 'query', '--format', 'jsonl'])).stdout).toContain(id);
    expect((await cli(['audit', 'verify'])).stdout).toContain('intact');
    expect(globSync('*.json.*', { cwd: data })).toEqual([]);
  }, 150_000);
});

describe('on a copy of its data', () => {
  const copy = join(cwd, 'copy');
  const inCopy = (name) => join(copy, name);
  const here = (env = {}) => ({ OPSGATE_DATA_DIR: copy, ...env });
  const remove = (...names) => names.forEach((name) => rmSync(inCopy(name), { force: true }));
  const refusal = (pattern) => ({ code: 1, stdout: '', stderr: expect.stringMatching(pattern) });
  const secret = () => JSON.parse(readFileSync(join(data, 'secrets.json'), 'utf8')).secret;

  beforeAll(() => up.stop());
  beforeEach(() => {
    rmSync(copy, { recursive: true, force: true });
    cpSync(data, copy, { recursive: true });
  });

  test.each([
    ['its fingerprint', []],
    ['its checkpoint', ['fingerprint.json']],
    ['its audit log', ['fingerprint.json', 'audit-checkpoint.json']],
    ["Redis's users", ['fingerprint.json', 'audit-checkpoint.json', 'audit.db']],
  ])('another secret, or none, is refused by %s, and nothing is generated', async (_, lacking) => {
    remove(...lacking);
    expect(await cli(['up'], here({ OPSGATE_SECRET: STRANGER }))).toEqual(
      refusal(/another secret.*unset OPSGATE_SECRET/),
    );
    remove('secrets.json');
    expect(await cli(['up'], here())).toEqual(refusal(/another secret. Put back .*secrets.json/));
    expect(existsSync(inCopy('secrets.json'))).toBe(false);
  });

  test.each([[[]], [['fingerprint.json']]])(
    "another system's secrets.json is neither rotated nor backed up with, lacking %j",
    async (lacking) => {
      remove(...lacking);
      // As Notepad saves it.
      writeFileSync(inCopy('secrets.json'), `\uFEFF${JSON.stringify({ version: 1, secret: STRANGER, adminKey: 'a' })}`);
      for (const args of [['rotate'], ['backup', 'never.backup']])
        expect(await cli(args, here())).toEqual(refusal(/sealed with another secret/));
    },
  );

  test('with no fingerprint and a damaged running.json, a rotation starts, and then the old secret is refused', async () => {
    remove('fingerprint.json');
    writeFileSync(inCopy('running.json'), '');
    const rotated = here({ OPSGATE_SECRET: STRANGER, OPSGATE_FORMER_SECRETS: secret() });
    const again = await launch(['up'], placeOf(rotated));
    onTestFinished(() => again.stop());
    expect((await cli(['keys', 'list'], rotated)).stdout).toContain('kept');
    await again.stop();
    expect((await cli(['audit', 'verify'], rotated)).stdout).toContain('intact');
    for (const args of [['up'], ['backup', 'never.backup']])
      expect(await cli(args, here())).toEqual(refusal(/another secret/));
    expect(await faults(here())).toEqual([expect.stringContaining('another secret')]);
  });

  test.each(['', '{"version":1,"secret":"s3cret', 'null', '{"version":1}'])(
    'a secrets.json of %j is named',
    async (text) => {
      writeFileSync(inCopy('secrets.json'), text);
      for (const args of [['up'], ['ask', 'help']]) {
        const ended = await cli(args, here());
        expect(ended).toEqual(refusal(/^\S+secrets.json is empty, damaged.*\n$/));
        expect(ended.stderr).not.toContain('s3cret');
      }
    },
  );

  function cutLog() {
    using log = new DatabaseSync(inCopy('audit.db'));
    log.exec('DELETE FROM events WHERE sequence > 2; UPDATE head SET sequence = 2');
  }

  test.each([
    ['an empty checkpoint', () => writeFileSync(inCopy('audit-checkpoint.json'), ''), /edited or damaged.* move /],
    ['a log that has lost its end', cutLog, /cut or replaced.* move /],
    ['a log that is gone', () => remove('audit.db'), /cut or replaced.* move /],
    [
      'an append-only file that Redis cannot read',
      () => appendFileSync(globSync(inCopy('redis/*/*.incr.aof'))[0], 'not a command\r\n*1\r\n$4\r\nping\r\n'),
      /redis-check-aof/,
    ],
  ])('%s stops the start with a remedy, and doctor names it', async (_, damage, message) => {
    damage();
    expect(await cli(['up'], here())).toEqual(refusal(message));
    expect(await faults(here())).toEqual([expect.stringMatching(message)]);
  });
});

test('an unforeseen failure is told in a line, with a stack trace only on request', async () => {
  const env = { OPSGATE_DATA_DIR: join(cwd, 'opsgate.old/data') };
  expect((await cli(['up'], env)).stderr).toMatch(/^opsgate failed: ENOTDIR.*opsgate.old\/data.*\nFor details.*\n$/);
  expect((await cli(['up'], { ...env, OPSGATE_LOG_LEVEL: 'debug' })).stderr).toMatch(/^ +at /m);
});
