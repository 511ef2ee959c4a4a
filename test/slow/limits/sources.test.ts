import { describe, expect, onTestFinished, test } from 'vitest';
import { success } from '#demo';
import { useCloudflareReader } from '#test/cloudflare/reader';
import { startFakeGitHub } from '#test/fake-github';
import { startUpstream, text } from '#test/mcp/upstream';
import { instance, openSession, serve } from '#test/readers';
import { testRun } from '#test/gate';
import { silentLog } from '#test/servers';
import { createReader as readGitHub } from '../../../libs/sources/github/read/index.ts';
import { createReader as readMcp } from '../../../libs/sources/mcp/read/index.ts';
import { createReader as readPrometheus } from '../../../libs/sources/prometheus/read/index.ts';

const MB = 1_000_000;
const start = useCloudflareReader();

test.each([
  [100_000, true],
  [5_000_000, false],
])('a Cloudflare list of %i rows gives 100,000', async (total, complete) => {
  const { demo, api, account, evidence } = await start();
  const page = Array.from({ length: 5_000 }, (_, id) => ({ id }));
  demo.intercept(() => success(page, { total_pages: total / 5_000, total_count: total }));
  const rows = await api.list(account, `/accounts/${account.id}/audit_logs`);
  expect([rows.length, evidence().complete, demo.requests.length]).toEqual([100_000, complete, 20]);
});

describe('Prometheus', () => {
  async function answering(series: number, padding = 0) {
    const result = Array.from({ length: series }, (_, id) => ({ metric: { id: `${id}` }, value: [1, `${id}`] }));
    const body = JSON.stringify({ status: 'success', data: { resultType: 'vector', result } }).padEnd(padding);
    const { url } = await serve(() => ({ body }));
    return openSession(readPrometheus({ instances: [instance({ PROMETHEUS_URL: url })], policy: {} }));
  }

  test('the longest query gets the largest reply whole', async () => {
    const { api, evidence } = await answering(1_000, 16 * MB);
    expect((await api.query(`up{job="${'a'.repeat(3_990)}"}`)).series).toHaveLength(1_000);
    expect(evidence().complete).toBe(true);
  });

  test('more series are a cut', async () => {
    const { api, evidence } = await answering(100_000);
    expect((await api.query('up')).series).toHaveLength(1_000);
    expect(evidence().complete).toBe(false);
  });
});

describe('GitHub', () => {
  async function open() {
    const github = await startFakeGitHub();
    onTestFinished(() => github.stop());
    const reader = readGitHub({ instances: [instance(github.env)], policy: { repositories: ['acme/app'] } });
    const call = (name: string, argument: unknown) => reader.open(testRun().run).functions[name]!('acme/app', argument);
    return { app: github.repository('acme/app'), call };
  }

  test('a reply', async () => {
    const { app, call } = await open();
    for (const megabytes of [31, 70]) app.add({ body: 'x'.repeat(megabytes * MB) });
    expect(await call('github.issue', 1)).toMatchObject({ number: 1 });
    await expect(call('github.issue', 2)).rejects.toThrow('over 32 MB');
  });

  test.each([3_000, 9_000])('a list of %i issues gives 3,000', async (count) => {
    const { app, call } = await open();
    for (let index = 0; index < count; index++) app.add({});
    expect(await call('github.issues', { limit: 3_000 })).toMatchObject({
      issues: { length: 3_000 },
      truncated: count > 3_000,
    });
  });
});

test("an MCP server's tool takes and gives as much as is stated", async () => {
  const upstream = await startUpstream(2026, { look: ({ id }) => text(id.repeat(10)) });
  onTestFinished(() => upstream.close());
  const policy = { servers: { app: { url: upstream.url, tools: { look: 'read' } } } };
  const { functions } = readMcp({ instances: [instance({}, 'app')], policy, log: silentLog }).open(testRun().run);
  const id = 'a,'.repeat(9_995);
  expect(await functions['mcp.call']!('app', 'look', { id })).toMatchObject({ text: id.repeat(10), truncated: false });
});
