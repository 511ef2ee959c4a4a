import { mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { launch, opsgate } from '#test/launcher';

let place, up;
beforeEach(async () => {
  place = { cwd: await mkdtemp(join(tmpdir(), 'opsgate-up-')), env: { OPSGATE_PORT: '0' } };
});
afterEach(async () => {
  await up?.stop();
  await rm(place.cwd, { recursive: true, force: true, maxRetries: 5 });
});

const ask = async (text) => JSON.parse((await opsgate(['ask', '--json', text], place)).stdout || '{}');

function isAlive({ pid }) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('with nothing configured it runs the demo, outlives the crash of any part, and stops cleanly', async () => {
  up = await launch(['up'], place);
  await expect.poll(() => up.printed.stdout).toContain('In another terminal');
  expect(up.printed.stdout).toMatch(/Cache savings for example\.com: \d+\.\d\d%.*Demo data/s);
  expect((await stat(join(place.cwd, '.opsgate/secrets.json'))).mode & 0o077).toBe(0);
  expect((await opsgate(['up'], place)).stderr).toContain(`already running`);

  const key = (await opsgate(['keys', 'create', 'kept', '--role', 'ask'], place)).stdout.trim();
  place.env.OPSGATE_API_KEY = key;
  for (const part of [/nats-server/, /redis-server/, /serve (ingest|query|classifier)/]) {
    for (const { pid } of up.children().filter(({ command }) => part.test(command))) process.kill(pid, 'SIGKILL');
    await expect.poll(async () => (await ask('ssl mode example.com')).status, { timeout: 40_000 }).toBe('answered');
  }

  const question = 'zebra-crossing-question';
  await ask(question);
  const children = up.children();
  expect(await up.stop('SIGINT')).toBe(0);
  await expect.poll(() => children.filter(isAlive)).toEqual([]);

  for (const server of ['nats', 'redis']) {
    const entries = await readdir(join(place.cwd, '.opsgate', server), { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile());
    const stored = (
      await Promise.all(files.map(({ parentPath, name }) => readFile(join(parentPath, name), 'utf8')))
    ).join('');
    expect([stored.includes('opsgate'), stored.includes(question), stored.includes(key)]).toEqual([true, false, false]);
  }
}, 180_000);

test('a killed launcher leaves nothing running, and the next one starts on the same data', async () => {
  up = await launch(['up', '--demo'], place);
  await opsgate(['keys', 'create', 'kept', '--role', 'ask'], place);
  const children = up.children().filter(({ command }) => !command.startsWith('sh '));
  await up.stop('SIGKILL');
  await expect.poll(() => children.filter(isAlive)).toEqual([]);

  up = await launch(['up', '--demo'], place);
  expect((await opsgate(['keys', 'list'], place)).stdout).toContain('kept');
}, 120_000);

test.each([
  ['opsgate.yaml', 'timezone: UTC\nslak:\n  users: []\n', 'opsgate.yaml:2: slak: Unknown key. Did you mean slack?'],
  ['.env', 'OPSGATE_AUDIT_PORT=eighty\n', 'OPSGATE_AUDIT_PORT'],
  ['.env', '\uFEFFLLM_BASE_URL="http://127.0.0.1:1/v1"\r\n', 'LLM_MODEL'],
  ['.env', 'SLACK_BOT_TOKEN=xoxb-1\n', 'SLACK_APP_TOKEN'],
])('a fault in %s stops start-up and is named', async (file, content, message) => {
  await writeFile(join(place.cwd, file), content);
  expect(await opsgate(['up'], place)).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(message) });
});

test.each([['up'], ['classify'], ['ask', 'help'], ['compose'], ['backup', 'a.backup']])(
  '%s stops at a line of .env that it would misread',
  async (...args) => {
    await writeFile(join(place.cwd, 'docker-compose.yml'), '');
    await writeFile(join(place.cwd, '.env'), 'OTHER=1\nLOKI_PASSWORD: s3cret\n');
    const stderr = '.env:2: This line sets nothing. Write it as NAME=value, not NAME: value.\n';
    expect(await opsgate(args, { cwd: place.cwd })).toEqual({ code: 1, stdout: '', stderr });
  },
);

test('ask says how to start when nothing runs', async () => {
  expect(await opsgate(['ask', 'list zones'], place)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('opsgate up'),
  });
});
