import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { allActivities, errorBurstWindow } from '../story/background.ts';
import { FAULTS } from '../story/faults.ts';
import { generateStory } from '../story/generate.ts';
import { createTelemetry } from './telemetry.ts';

const NOW = Date.UTC(2027, 0, 2, 7, 8, 9);
const story = generateStory(NOW);
const past = allActivities(story).filter(({ at }) => at <= NOW);
const failures = past.filter(({ operation }) => operation?.status === 500).length;
const app = await createTelemetry(story, 'secret', () => NOW);

const get = (url, query = {}, headers: object = { 'x-scope-orgid': 'game' }) =>
  app.inject({ url, query, headers: { authorization: 'Bearer secret', ...headers } });
const search = (q, more = {}) => get('/tempo/api/search', { q, limit: '1000', ...more });
const found = async (q, more?) => (await search(q, more)).json().traces;

test('metrics, logs and traces count the same failures', async () => {
  const metric = await get('/prometheus/api/v1/query', { query: 'sum(http_requests_total{status=~"5.."})' });
  const logs = await get('/logs/loki/api/v1/query', {
    query: 'sum(count_over_time({service_name="auth-api"} | json | status >= 500 [24h]))',
  });
  const traces = await found('{ span.http.status_code >= 500 }');
  const counts = [metric, logs].map((reply) => Number(reply.json().data.result[0].value[1]));
  expect([...counts, traces.length]).toEqual([failures, failures, failures]);
  expect(failures).toBeGreaterThan(100);
});

test('the latency histogram shows when the slow span began', async () => {
  const p50 = async (offset) => {
    const query = `histogram_quantile(0.5, rate(http_request_duration_seconds_bucket{job="ranking-api"}[10m] offset ${offset}))`;
    return Number((await get('/prometheus/api/v1/query', { query })).json().data.result[0].value[1]);
  };
  expect(await p50('51m')).toBeLessThan(0.25);
  expect(await p50('39m')).toBe(3.75);
});

test('nothing from the future shows', async () => {
  const [start, end] = [String(NOW / 1000 + 400), String(NOW / 1000 + 4000)];
  const metrics = await get('/prometheus/api/v1/query_range', { query: 'up', start, end, step: '60' });
  const logs = await get('/logs/loki/api/v1/query_range', { query: '{level="info"}', start, end });
  expect([metrics.json().data.result, logs.json().data.result, await found('{}', { start, end })]).toEqual([
    [],
    [],
    [],
  ]);
});

test('a wrong token is refused, and a wrong tenant sees nothing', async () => {
  expect((await get('/prometheus/api/v1/labels', {}, { authorization: 'Bearer other' })).statusCode).toBe(401);
  expect((await get('/tempo/api/search', {}, { 'x-scope-orgid': 'other' })).json().traces).toEqual([]);
});

test.each([
  ['{ span.joinCode = "A4BX" && status = error }', FAULTS.deadLetter.attempts],
  ['{ .joinCode = "A4BX" && !(status = unset) }', FAULTS.deadLetter.attempts],
  ['{ statusMessage =~ ".*keystore" }', failures],
  ['{ statusMessage =~ "keystore" }', 0],
  ['{ name = "POST /login" } >> { status = error }', failures],
  ['{ status = error } > { name = "POST /login" }', 0],
  ['{ resource.service.name = "auth-api" && status = error } | count() = 2', failures],
  ['{ span.http.status_code = "500" }', 0],
  ['{ span.missing != "x" }', 0],
  ['{ duration > 1s && name != "fetchAvatars" && kind != server }', 0],
])('TraceQL %s', async (query, count) => {
  expect(await found(query)).toHaveLength(count);
});

test.each([
  ['{ status = "error" }', /same type/],
  ['{ } | rate()', /does not support rate/],
  ['{ event.name = "x" }', /does not support the scope event/],
  ['{ true } && { true } >> { true }', /does not support different/],
])('TraceQL %s is refused', async (query, reason) => {
  expect(await search(query)).toMatchObject({ statusCode: 400, body: expect.stringMatching(reason) });
});

test('a search finds the newest only when asked, and its ids open the trace', async () => {
  const query = '{ name = "fetchAvatars" && duration > 2s }';
  const [[any], [newest]] = [
    await found(query, { limit: '1' }),
    await found(`${query} with (most_recent=true)`, { limit: '1' }),
  ];
  expect(Number(any.startTimeUnixNano) / 1e6).toBeGreaterThan(errorBurstWindow(story).until);
  expect(Number(newest.startTimeUnixNano) / 1e6).toBeGreaterThan(NOW - 60_000);
  const [root, , slow] = (await get(`/tempo/api/v2/traces/${newest.traceID}`)).json().trace.resourceSpans[0]
    .scopeSpans[0].spans;
  expect(slow).toMatchObject({ name: 'fetchAvatars', parentSpanId: root.spanId });
});

const reference = process.env.OPSGATE_REFERENCE_DATA;
describe.skipIf(!reference)('beside recordings of the real servers', () => {
  test.each([
    ['prometheus', ['empty', 'too-many-points', 'milliseconds-by-mistake'], ['parse-error', 'nan', 'scalar']],
    [
      'tempo',
      ['missing-v2', 'bad-id', 'parse-error', 'too-long', 'milliseconds-by-mistake', 'no-tenant'],
      ['search-empty'],
    ],
  ])('%s answers alike', async (source, sameBody, sameStatus) => {
    const recordings = JSON.parse(readFileSync(`${reference}/observability/${source}.json`, 'utf8'));
    for (const name of [...sameBody, ...sameStatus]) {
      const { request, status, body } = recordings.find((recording) => recording.name === name);
      const reply = await get(`/${source}${request.path}`, request.params, request.headers);
      const wanted = { statusCode: status, ...(sameBody.includes(name) && { body }) };
      expect(reply, name).toMatchObject(wanted);
    }
  });
});
