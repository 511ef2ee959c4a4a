import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import getPort from 'get-port';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { startCloudflare } from '#demo';
import { shipped } from '#libs/base';
import { SERVICES } from '#libs/runtime';
import { composeProject, PATH } from '#test/compose/project';
import { composeStack } from '#test/compose/stack';

const ADD = `await cloudflare.request({ method: 'POST', path: '/zones/' + (await cloudflare.zone('example.com')).id + '/dns_records',
  body: { type: 'A', name: 'composed.example.com', content: '192.0.2.1' } })`;

let cloudflare, project, config, stack, change;
beforeAll(async () => {
  cloudflare = await startCloudflare({ rateLimits: false });
  const env = {
    OPSGATE_PORT: await getPort(),
    OPSGATE_AUDIT_PORT: await getPort(),
    OPSGATE_PROMETHEUS_PORT: await getPort(),
    CLOUDFLARE_BASE_URL: cloudflare.url.replace('127.0.0.1', 'host.docker.internal'),
    CLOUDFLARE_READ_TOKEN: cloudflare.readToken,
    CLOUDFLARE_WRITE_TOKEN: cloudflare.writeToken,
    RUNBOOKS_DIR: 'pages',
  };
  project = composeProject({
    '.env': Object.entries(env)
      .map(([name, value]) => `${name}=${value}\n`)
      .join(''),
    'opsgate.yaml': 'defaultZone: example.com',
    'team/motto.yaml': `{ name: motto, description: Our motto, phrases: [our motto], program: "return { headline: 'Measure twice' }" }`,
    'pages/stuck.md': '# A stuck room\n\nEnd the room by hand.',
    'add.js': ADD,
  });
  await project.cli(['compose']);
  config = await project.config('monitoring', 'operator');
  stack = await composeStack(config, { query: 2 });
  await stack.up(...SERVICES);
}, 180_000);
afterAll(async () => {
  await stack?.[Symbol.asyncDispose]();
  project[Symbol.dispose]();
  await cloudflare.close();
});

const json = async (...args) => JSON.parse((await project.cli([...args, '--json'])).stdout);
const records = () => cloudflare.account.zone('example.com').records.filter(({ name }) => name.startsWith('composed.'));
const deployed = (path) => readFileSync(shipped(`deploy/${path}`), 'utf8');

async function promql(query) {
  const response = await fetch(`${stack.urlsOf('prometheus', 9090)[0]}/api/v1/query?${new URLSearchParams({ query })}`);
  const { data, error } = await response.json();
  expect(error, query).toBeUndefined();
  return data.result;
}

test('the command line asks with no setting of its own, and the policy, team and runbooks are in force', async () => {
  expect(await json('ask', 'how many DNS records')).toMatchObject({
    status: 'answered',
    text: expect.stringContaining('example.com'),
  });
  expect((await json('ask', 'our motto')).text).toContain('Measure twice');
  expect((await json('ask', 'runbook for a stuck room')).text).toContain('End the room by hand');
});

test('a change is approved, sent once and on record in PostgreSQL', async () => {
  change = await json('run', 'add.js');
  expect(records()).toEqual([]);
  expect(await json('approvals', 'approve', change.approval.id)).toMatchObject({ status: 'applied' });
  expect(records()).toHaveLength(1);

  const written = () => project.cli(['audit', 'query', '{kind="write"}', '--format', 'jsonl']);
  await expect.poll(written).toMatchObject({ stdout: expect.stringContaining('composed.example.com'), stderr: '' });
});

test('the operator container reaches PostgreSQL, NATS and Redis', async () => {
  expect(String((await stack.run('operator', ['audit', 'verify'])).stdout)).toContain('intact');
  expect(String((await stack.run('operator', ['dead-letters', 'list'])).stdout)).toContain('no dead letters');
});

test('Redis syncs every write and evicts nothing, and the audit role is no superuser', async () => {
  const settings = ['appendonly', 'appendfsync', 'maxmemory-policy'];
  const asSetup = config.services.redis.healthcheck.test.slice(1, -1);
  const { stdout } = await stack.exec('redis', [...asSetup, '--json', 'config', 'get', ...settings]);
  expect(JSON.parse(stdout)).toEqual({ appendonly: 'yes', appendfsync: 'always', 'maxmemory-policy': 'noeviction' });
  expect((await stack.exec('redis', ['redis-cli', '-e', '-p', '6379', 'ping'])).code).toBe(1);
  expect(String((await stack.exec('postgres', ['psql', '-U', 'opsgate', '-Atc', 'SHOW is_superuser'])).stdout)).toBe(
    'off\n',
  );
});

test('Prometheus scrapes every replica, and its alerts fire when they should', async () => {
  await stack.up('prometheus');
  const replicas = async () =>
    Object.fromEntries((await promql('sum by (service) (up)')).map(({ metric, value }) => [metric.service, +value[1]]));
  await expect.poll(replicas).toEqual({ ingest: 1, classifier: 1, query: 2, approval: 1, audit: 1 });

  const promtool = (...args) => promisify(execFile)('promtool', args, { env: { PATH } });
  await promtool('check', 'config', join(project.cwd, '.opsgate/compose/prometheus/prometheus.yml'));
  await promtool('test', 'rules', shipped('test/data/alerts.yml'));
});

test('every query of the operations dashboard runs, and it and the alerts name only metrics that exist', async () => {
  const dashboard = deployed('grafana/dashboards/operations.json');
  const metricsOf = async (service) => (await fetch(`${stack.urlsOf(service, 9464)[0]}/metrics`)).text();
  const exposed = (await metricsOf('query')) + (await metricsOf('approval'));
  for (const [name] of (dashboard + deployed('prometheus/alerts.yml')).matchAll(/opsgate_\w+/g))
    expect(exposed).toContain(`# TYPE ${name.replace(/_(count|bucket)$/, '')} `);

  for (const { expr } of JSON.parse(dashboard).panels.flatMap(({ targets }) => targets)) {
    const found = async () => (await promql(expr.replaceAll('$__rate_interval', '1m'))).length;
    // No model is connected here, and nothing has gone wrong.
    const atLeast = /tokens|kills|dead_letters|busy/.test(expr) ? 0 : 1;
    await expect.poll(found, { message: expr }).toBeGreaterThanOrEqual(atLeast);
  }
});

test("Grafana's data sources answer with the variables that it is given, and its dashboards name them", async () => {
  const { environment } = config.services.grafana;
  const filled = (file) =>
    stack.translate(
      'grafana',
      deployed(file).replace(/\$(\w+)/g, (_, name) => environment[name]),
    );
  const [loki, prometheus] = ['opsgate', 'prometheus'].map(
    (name) => parse(filled(`grafana/datasources/${name}.yaml`)).datasources[0],
  );
  const headers = { [loki.jsonData.httpHeaderName1]: loki.secureJsonData.httpHeaderValue1 };
  expect((await (await fetch(`${loki.url}/loki/api/v1/labels`, { headers })).json()).data).toContain('kind');
  expect((await fetch(`${stack.urlsOf('ingest', 8470)[0]}/v1/approvals`, { headers })).status).toBe(401);
  expect((await fetch(`${prometheus.url}/api/v1/query?query=up`)).status).toBe(200);

  for (const [name, { type, uid }] of Object.entries({ opsgate: loki, operations: prometheus })) {
    for (const { datasource } of JSON.parse(deployed(`grafana/dashboards/${name}.json`)).panels)
      expect(datasource).toEqual({ type, uid });
  }
});

test('the commands of docs/guides/backup.md move the system to empty volumes, where a change is undone', async () => {
  const documented = (program) =>
    new RegExp(`exec -T postgres (${program} [^<>]*) [<>]`)
      .exec(readFileSync(shipped('docs/guides/backup.md'), 'utf8'))![1]
      .split(' ');
  const backup = await stack.run('operator', ['backup', '-']);
  expect(backup).toMatchObject({ code: 0, stderr: expect.stringContaining('pg_dump') });
  const dump = await stack.exec('postgres', documented('pg_dump'));
  await stack[Symbol.asyncDispose]();

  stack = await composeStack(config);
  const restore = () => stack.run('operator', ['restore', '-'], backup.stdout);
  expect(await restore()).toMatchObject({ code: 1, stderr: expect.stringContaining('First load a dump') });
  expect(await stack.exec('postgres', documented('pg_restore'), dump.stdout)).toMatchObject({ code: 0 });
  expect(await restore()).toMatchObject({ code: 0 });
  await stack.up(...SERVICES);

  expect(String((await stack.run('operator', ['audit', 'verify'])).stdout)).toContain('intact');
  await stack.run('operator', ['approvals', 'unfreeze']);
  const undo = await json('approvals', 'undo', change.id);
  expect(await json('approvals', 'approve', undo.approval.id)).toMatchObject({ status: 'applied' });
  expect(records()).toEqual([]);
}, 180_000);
