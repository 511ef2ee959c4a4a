import { describe, expect, test } from 'vitest';
import { success } from '#demo';
import { useCloudflareReader } from '#test/cloudflare-reader';
import { startFakeGitHub } from '#test/fake-github';
import { startUpstream, text } from '#test/mcp-upstream';
import { instance, openSession, serve } from '#test/prometheus-stack';
import { testRun } from '#test/run';
import { silentLog } from '#test/servers';
import { createReader as readGitHub } from '../../libs/connectors/github/read/index.ts';
import { createReader as readMcp } from '../../libs/connectors/mcp/read.ts';
import { createReader as readPrometheus } from '../../libs/connectors/prometheus/read.ts';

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

test('a reply of GitHub', async ({ onTestFinished }) => {
  const github = await startFakeGitHub();
  onTestFinished(() => github.stop());
  const app = github.repository('acme/app');
  for (const megabytes of [31, 70]) app.add({ body: 'x'.repeat(megabytes * MB) });
  const reader = readGitHub({ instances: [instance(github.env)], policy: { repositories: ['acme/app'] } });
  const issue = (number: number) => reader.open(testRun().run).functions['github.issue']!('acme/app', number);
  expect(await issue(1)).toMatchObject({ number: 1 });
  await expect(issue(2)).rejects.toThrow('over 32 MB');
});

test("an MCP server's tool takes and gives as much as is stated", async ({ onTestFinished }) => {
  const upstream = await startUpstream(2026, { look: ({ id }) => text(id.repeat(10)) });
  onTestFinished(() => upstream.close());
  const policy = { servers: { app: { url: upstream.url, tools: { look: 'read' } } } };
  const { functions } = readMcp({ instances: [instance({}, 'app')], policy, log: silentLog }).open(testRun().run);
  const id = 'a,'.repeat(9_995);
  expect(await functions['mcp.call']!('app', 'look', { id })).toMatchObject({ text: id.repeat(10), truncated: false });
});
