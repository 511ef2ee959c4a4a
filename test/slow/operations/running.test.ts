import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { connectRedis, MAX_WAITING, SERVICES } from '#libs/runtime';
import { startChanging } from '#test/changes';
import { launch, opsgate } from '#test/launcher';
import { js, startScriptedModel } from '#test/scripted-model';
import { silentLog } from '#test/servers';

// Below the range that the kernel hands out, so that five in a row are free.
const FIRST_PORT = randomInt(20_000, 30_000);
let ops, model;

beforeAll(async () => {
  model = await startScriptedModel();
  ops = await startChanging({}, { ...model.env, OPSGATE_METRICS_PORT: String(FIRST_PORT) }, { realUp: true });
});
beforeEach(() => ops.reset());
afterAll(() => Promise.all([ops.stop(), model.close()]));

const get = (service, path) => fetch(`http://127.0.0.1:${FIRST_PORT + SERVICES.indexOf(service)}${path}`);
const statusOf = (service, path) =>
  get(service, path).then(
    ({ status }) => status,
    () => 0,
  );
const metricsOf = async (service) => (await get(service, '/metrics')).text();

async function whileStopped(service, work) {
  const pid = ops.pidOf(service);
  process.kill(pid, 'SIGSTOP');
  return work().finally(() => process.kill(pid, 'SIGCONT'));
}

test('each service counts what it does, in a form that Prometheus accepts', async () => {
  await ops.ask('ssl mode example.com');
  await ops.run("await cloudflare.request({ method: 'GET', path: '/user/tokens' })");
  await ops.run('const all = []; for (;;) all.push(new Array(1e6).fill(1));');
  await ops.approve(await ops.plan("await add('counted')"));
  model.script([js("await cloudflare.list('/zones'); return { headline: 'Fine.' }")]);
  expect(await ops.ask('which zones look abandoned?')).toMatchObject({ route: 'model' });

  const expected = {
    ingest: [/^opsgate_request_seconds_count{route="recipe",status="answered"} 1$/m],
    classifier: [/^opsgate_queue_depth{topic="received"} \d+$/m],
    query: [
      /^opsgate_gate_verdicts_total{source="cloudflare",verdict="read"} [1-9]/m,
      /^opsgate_gate_verdicts_total{source="cloudflare",verdict="refused"} 1$/m,
      /^opsgate_gate_verdicts_total{source="cloudflare",verdict="planned"} 1$/m,
      /^opsgate_model_tokens_total{purpose="\w+"} [1-9]/m,
      /^opsgate_sandbox_kills_total{limit="memory"} 1$/m,
    ],
    approval: [/^opsgate_writes_total{source="cloudflare",state="applied"} 1$/m, /^opsgate_overdue_liftings 0$/m],
    audit: [/^process_resident_memory_bytes [1-9]/m],
  };
  for (const [service, patterns] of Object.entries(expected)) {
    for (const pattern of patterns) await expect.poll(() => metricsOf(service)).toMatch(pattern);
    const own = (await metricsOf(service)).split('\n').filter((line) => line.includes('opsgate_'));
    expect(own.join()).not.toMatch(/example\.com|admin/);
    const PATH = `${join(import.meta.dirname, '../../../.tools/prometheus/usr/bin')}:${process.env.PATH}`;
    execFileSync('promtool', ['check', 'metrics'], { input: `${own.join('\n')}\n`, env: { PATH } });
  }
});

test.each(['nats', 'redis'])('without %s every service is alive and not ready', async (server) => {
  await ops[server].kill();
  for (const service of SERVICES) {
    await expect.poll(() => statusOf(service, '/readyz')).toBe(503);
    expect([await statusOf(service, '/healthz'), await statusOf(service, '/metrics')]).toEqual([200, 200]);
  }
  await ops[server].revive();
  for (const service of SERVICES) await expect.poll(() => statusOf(service, '/readyz')).toBe(200);
});

test('on SIGTERM a service stops being ready, and finishes the work in hand', async () => {
  const [arrived, released] = [Promise.withResolvers(), Promise.withResolvers()];
  ops.intercept(async () => {
    arrived.resolve();
    await released.promise;
  });
  const answer = ops.ask('ssl mode example.net');
  await arrived.promise;
  process.kill(ops.pidOf('query'), 'SIGTERM');
  await expect.poll(() => statusOf('query', '/readyz')).toBe(503);
  released.resolve();
  expect((await answer).status).toBe('answered');
  expect(ops.cloudflare.requests.filter(({ path }) => path.endsWith('/settings/ssl'))).toHaveLength(1);
  await expect.poll(() => statusOf('query', '/readyz')).toBe(200);
});

test('past a full queue callers hear "busy" at once, and all that was accepted is answered', async () => {
  const extra = 20;
  const ended = [];
  const all = await whileStopped('query', async () => {
    const asked = Array.from({ length: MAX_WAITING.programs + extra }, (_, n) => ops.run(`return ${n}`));
    for (const result of asked) void result.then((value) => ended.push(value));
    await expect.poll(() => ended.length, { timeout: 40_000 }).toBe(extra);
    expect(ended.every(({ status, text }) => status === 'failed' && text.includes('busy'))).toBe(true);
    expect(await metricsOf('classifier')).toContain(`opsgate_busy_total{topic="programs"} ${extra}`);
    return asked;
  });
  await Promise.all(all);
  for (const result of ended.slice(extra))
    await expect.poll(async () => (await ops.current(result)).status).toBe('answered');
}, 120_000);

test('a request that was given up on is listed, and its retry replaces the failure', async () => {
  const redis = connectRedis(ops.redis.url, silentLog);
  // The wrong type makes every attempt at "help" fail, until it is put right.
  await redis.rename('writable', 'writable-aside');
  await redis.hset('writable', 'wrong', 'type');
  const failed = await ops.ask('help');
  expect(failed.status).toBe('failed');
  await expect.poll(() => metricsOf('query')).toContain('opsgate_dead_letters_total{topic="recipes"} 1');
  expect((await ops.cli(['dead-letters', 'list'])).stdout).toMatch(new RegExp(`recipes.*ReplyError.*${failed.id}`));

  await redis.rename('writable-aside', 'writable');
  redis.disconnect();
  expect(await ops.cli(['dead-letters', 'retry', 'x1'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not the number'),
  });
  expect(await ops.cli(['dead-letters', 'retry', 'all'])).toMatchObject({ code: 0 });
  await expect.poll(async () => (await ops.current(failed)).status).toBe('answered');
  expect((await ops.cli(['dead-letters', 'list'])).stdout).toBe('There are no dead letters.\n');
});

test('after a rotation all that was stored still works, and the old admin key does not', async () => {
  const { CLOUDFLARE_BASE_URL, CLOUDFLARE_READ_TOKEN, CLOUDFLARE_WRITE_TOKEN } = ops.env;
  const env = { OPSGATE_PORT: '0', CLOUDFLARE_BASE_URL, CLOUDFLARE_READ_TOKEN, CLOUDFLARE_WRITE_TOKEN };
  const place = { cwd: await mkdtemp(join(tmpdir(), 'opsgate-rotate-')), env };
  const cli = (args, more = {}) => opsgate(args, { ...place, env: { ...env, ...more } });
  const json = async (args, more) => JSON.parse((await cli([...args, '--json'], more)).stdout);
  const secrets = async () => JSON.parse(await readFile(join(place.cwd, '.opsgate/secrets.json'), 'utf8'));

  let up = await launch(['up'], place);
  try {
    const OPSGATE_API_KEY = (await cli(['keys', 'create', 'kept', '--role', 'ask'])).stdout.trim();
    const made = await json(['ask', 'new r2 bucket: before-rotation']);
    await cli(['approvals', 'approve', made.approval.id]);
    const waiting = await json(['ask', 'new r2 bucket: across-rotation']);
    expect((await cli(['rotate'])).stderr).toContain('already running');
    const old = await secrets();
    await up.stop();

    expect(await cli(['rotate'])).toMatchObject({ code: 0 });
    const { secret } = await secrets();
    expect(secret).not.toBe(old.secret);
    up = await launch(['up'], place);
    expect((await cli(['ask', 'help'], { OPSGATE_API_KEY: old.adminKey })).stderr).toContain('valid API key');
    expect((await json(['approvals', 'approve', waiting.approval.id])).status).toBe('applied');
    expect((await json(['approvals', 'undo', made.id])).status).toBe('awaiting_approval');
    await up.stop();
    expect((await cli(['audit', 'verify'])).stdout).toContain('intact');

    // With the former secret gone, keys still work: they were sealed again. Older events cannot be vouched for.
    await rm(join(place.cwd, '.opsgate/secrets.json'));
    up = await launch(['up'], { ...place, env: { ...env, OPSGATE_SECRET: secret } });
    expect((await json(['ask', 'help'], { OPSGATE_API_KEY })).status).toBe('answered');
    expect(await cli(['audit', 'verify'], { OPSGATE_SECRET: secret })).toMatchObject({ code: 1 });
    const both = { OPSGATE_SECRET: secret, OPSGATE_FORMER_SECRETS: old.secret };
    expect(await cli(['audit', 'verify'], both)).toMatchObject({ code: 0 });
  } finally {
    await up.stop();
    await rm(place.cwd, { recursive: true, force: true });
  }
}, 180_000);
