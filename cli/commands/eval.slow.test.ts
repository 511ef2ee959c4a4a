import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startCloudflare } from '#demo';
import { opsgate } from '#test/launcher';
import { js, startScriptedModel } from '#test/scripted-model';

let cwd;
beforeAll(async () => {
  cwd = await mkdtemp(join(tmpdir(), 'opsgate-eval-test-'));
});
afterAll(() => rm(cwd, { recursive: true }));

test("with no model it skips what needs one, and touches nothing of the caller's", async () => {
  const own = await startCloudflare({ zones: 3 });
  const [home, scratch] = [join(cwd, 'home'), join(cwd, 'scratch')];
  await Promise.all([mkdir(home), mkdir(scratch)]);
  const { host } = new URL(own.url);
  const saved = [
    `CLOUDFLARE_BASE_URL=${own.url}`,
    `CLOUDFLARE_READ_TOKEN=${own.readToken}`,
    'SLACK_BOT_TOKEN=xoxb-own',
    `SLACK_API_URL=${own.url}`,
    `OPSGATE_URL=${own.url}`,
    'OPSGATE_CONFIG=opsgate.yaml',
  ];
  await writeFile(join(home, '.env'), saved.join('\n'));
  await writeFile(join(home, 'opsgate.yaml'), 'not: a policy');
  const env = { TMPDIR: scratch, NATS_URL: `nats://${host}`, REDIS_URL: `redis://${host}`, OPSGATE_DATA_DIR: home };

  const { code, stdout } = await opsgate(['eval', 'DNS-count, more-records'], { cwd: home, env });
  await own.close();
  expect(stdout).toMatch(/^passed +dns-count .*\nskipped +more-records /);
  expect(stdout).toMatch(/^all +1 +0 +1 /m);
  expect(code).toBe(2);
  expect(own.requests).toEqual([]);
  expect((await readdir(home)).sort()).toEqual(['.env', 'opsgate.yaml']);
  expect((await readdir(scratch)).filter((name) => name.startsWith('opsgate'))).toEqual([]);
});

test('a wrong answer fails, with its reason, its cost and exit code 1', async () => {
  const model = await startScriptedModel();
  model.script([js('return (await recipes.zones.list()).zones.map((z) => z.zone);')]);
  const { code, stdout } = await opsgate(['eval', '--json', 'more-records', 'dns-count'], { cwd, env: model.env });
  await model.close();
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ model: 'writer', total: { passed: 1, failed: 1, skipped: 0, passPercent: 50 } });
  expect(report.questions[1]).toMatchObject({ id: 'more-records', outcome: 'failed', faults: [expect.any(String)] });
  expect(report.total.modelCalls).toBe(model.requests.length);
  expect(report.total.tokens).toBeGreaterThan(0);
  expect(code).toBe(1);
});

test('an unknown filter is refused, with the tags that exist', async () => {
  expect(await opsgate(['eval', 'flete'], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/"flete".* fleet,/),
  });
});
