import { describe, expect, test } from 'vitest';
import { instance, openSession, referenceData, replay, runExample, serve } from '#test/readers';
import { catalog } from '../catalog/index.ts';
import { createReader } from './index.ts';

const asOf = '2027-01-02T07:08:00Z';
const WINDOW = { from: '2027-01-02T07:04:00Z' };
const NOW = BigInt(Date.parse(asOf)) * 1_000_000n;

function open(url, tenant = 'demo') {
  return openSession(createReader({ instances: [instance({ LOKI_URL: url, LOKI_TENANT: tenant })], policy: {} }), {
    asOf,
  });
}

describe.skipIf(!referenceData)('on the replies of a real Loki', () => {
  async function recording(name, tenant) {
    const server = await replay('loki.json', name);
    return { ...server, ...open(server.url, tenant) };
  }

  test('lines of all streams are merged, newest first', async () => {
    const { api, received, recorded, evidence } = await recording('streams');
    const { lines, truncated } = await api.logs(recorded.query, WINDOW);
    expect(received).toMatchObject([{ params: recorded, headers: { 'x-scope-orgid': 'demo' } }]);
    expect(lines.map(({ at }) => at.slice(14, 19))).toEqual(['06:00', '05:30', '05:10', '05:00']);
    expect(lines[2]).toMatchObject({ line: expect.stringContaining('refused'), labels: { request_id: 'r2' } });
    expect([truncated, evidence().complete]).toEqual([false, true]);
  });

  test('an empty result names its window and tenant', async () => {
    const { api, recorded, evidence } = await recording('other-tenant', 'other');
    expect(await api.logs(recorded.query, WINDOW)).toEqual({ lines: [], truncated: false });
    expect(evidence().notices).toEqual([
      'Loki has no match for {app="audit"} · 2027-01-02 07:04 – 2027-01-02 07:08 (UTC) · tenant other',
    ]);
  });

  test('metrics come as series', async () => {
    const { api, recorded } = await recording('log-volume');
    const { series } = await api.range(recorded.query, WINDOW);
    expect(series.map(({ labels, peak }) => [labels.level, peak])).toEqual([
      ['info', { at: '2027-01-02T07:06:00Z', value: 2 }],
      ['warn', { at: '2027-01-02T07:06:00Z', value: 1 }],
    ]);
    const instant = await recording('precedence');
    expect((await instant.api.query(instant.recorded.query)).series).toEqual([{ labels: {}, value: 7 }]);
  });

  test.each([
    ['labels', (loki) => loki.labels(WINDOW), ['app', 'level', 'service_name']],
    ['label-values', (loki) => loki.values('level', { ...WINDOW, match: '{app="audit"}' }), ['info', 'warn']],
    ['label-values-empty', (loki) => loki.values('nope', WINDOW), []],
  ])('%s', async (name, ask, values) => {
    const { api, received, recorded } = await recording(name);
    expect(await ask(api)).toEqual({ values, truncated: false });
    expect(received[0].params).toEqual(recorded);
  });

  test.each([
    ['parse-error', 'logs', /syntax error/],
    ['empty-matcher', 'logs', /app=~".\+" will/],
    ['pipeline-error', 'range', /__error__=""/],
    ['instant-log-query', 'query', /log queries are not supported/],
    ['streams', 'range', /loki\.logs/],
  ])('%s from %s can be mended', async (name, call, message) => {
    const { api, recorded } = await recording(name);
    const fault = { failure: 'failed', retryable: false, message: expect.stringMatching(message) };
    await expect(api[call](recorded.query, WINDOW)).rejects.toMatchObject(fault);
  });

  test('a missing tenant names its variable', async () => {
    await expect((await recording('no-tenant', '')).api.labels()).rejects.toThrow('check LOKI_TENANT.');
  });
});

/** Loki's rules for tenants, times, limits and direction, over `[nanoseconds before now, labels, line]`. */
async function lokiWith(entries) {
  const ok = (data) => ({ body: { status: 'success', data } });
  const server = await serve(
    ({ path, params: { query = '', start, end, time, limit = 100, direction, step }, headers }) => {
      if (!headers['x-scope-orgid']) return { status: 401, body: 'no org id' };
      if (
        !(time ? [time] : [start, end]).every((one) => /^\d{19}$/.test(one)) ||
        limit > 5_000 ||
        query.includes('$')
      ) {
        return { status: 400, body: 'bad request' };
      }
      const [, label] = /\/label\/(\w+)\/values$/.exec(path) ?? [];
      if (label) return ok(entries.map(([, labels]) => labels[label]));
      if (path.endsWith('/labels')) return ok(entries.flatMap(([, labels]) => Object.keys(labels)));
      const [, text = ''] = /\|= "(.*?)"/.exec(query) ?? [];
      const found = entries.filter(([, , line]) => line.includes(text));
      if (time) return ok({ resultType: 'vector', result: [{ metric: {}, value: [1, String(found.length)] }] });
      if (step) return ok({ resultType: 'matrix', result: [] });
      const page = found
        .filter(([age]) => NOW - BigInt(age) >= BigInt(start) && NOW - BigInt(age) < BigInt(end))
        .sort(([a], [b]) => (direction === 'forward' ? b - a : a - b))
        .slice(0, limit);
      const result = [...Map.groupBy(page, ([, labels]) => JSON.stringify(labels))].map(([labels, own]) => ({
        stream: JSON.parse(labels),
        values: own.map(([age, , line]) => [String(NOW - BigInt(age)), line]),
      }));
      return ok({ resultType: 'streams', result });
    },
  );
  return { ...server, ...open(server.url) };
}

const lines = (count, line) => Array.from({ length: count }, (_, at) => [at + 1, { app: `app${at % 3}` }, line(at)]);

test('an error hidden behind the limit shows as a cut, and a narrower query finds it', async () => {
  const { api, url, evidence } = await lokiWith(lines(501, (at) => `${at === 250 ? 'ERROR' : 'INFO'} P3ZD`));
  const all = await api.logs('{app=~".+"} |= "P3ZD"');
  expect([all.lines.length, all.truncated]).toEqual([100, true]);
  expect(evidence()).toMatchObject({ complete: false, notices: [expect.stringMatching(/newest 100.*Narrow/)] });
  expect(await open(url).api.logs('{app=~".+"} |= "ERROR"')).toMatchObject({ lines: { length: 1 }, truncated: false });
});

test('exactly as many lines as the limit is no cut', async () => {
  const { api, evidence } = await lokiWith(lines(100, String));
  expect([(await api.logs('{app=~".+"}')).truncated, evidence().complete]).toEqual([false, true]);
});

test.each([
  ['newest', ['0', '1', '2', '3', '4']],
  ['oldest', ['8', '7', '6', '5', '4']],
])('lines a nanosecond apart keep their order, %s first', async (order, expected) => {
  const { api } = await lokiWith(lines(9, String));
  expect((await api.logs('{app=~".+"}', { order, limit: 5 })).lines.map(({ line }) => line)).toEqual(expected);
});

test('long lines are left out whole, and that is a cut', async () => {
  const { api } = await lokiWith(lines(6, () => 'x'.repeat(240_000)));
  const result = await api.logs('{app=~".+"}');
  expect([result.truncated, result.lines.map(({ line }) => line.length)]).toEqual([true, Array(4).fill(240_000)]);
});

test("a range covers the latest lines with Loki's own grid, and records what it covered", async () => {
  const { api, received, evidence } = await lokiWith([]);
  await api.range('sum(count_over_time({app="a"}[$__interval]))');
  const nanos = (instant) => `${Date.parse(instant)}000000`;
  expect(received[0].params).toEqual({
    query: 'sum(count_over_time({app="a"}[900s]))',
    start: nanos('2027-01-01T07:15Z'),
    end: nanos('2027-01-02T07:15Z'),
    step: '900',
  });
  expect(evidence().windows).toEqual([{ from: '2027-01-01T07:00:00Z', to: asOf }]);
});

test.each([24, 168])(
  'a burst between two steps of %d hours is found by a short range, and counted once by $__interval',
  async (hours) => {
    const burst = Array.from({ length: 180 }, (_, at) => Date.parse('2027-01-02T03:04:01Z') / 1_000 + at);
    const { url } = await serve(({ params }) => {
      const [start, end] = [params.start, params.end].map((nanos) => Number(nanos.slice(0, -9)));
      const [step, range] = [Number(params.step), Number(/\[(\d+)s\]/.exec(params.query)[1])];
      if (start % step !== 0 || (end - start) / step > 11_000) return { status: 400, body: 'bad range' };
      const values = Array.from({ length: (end - start) / step + 1 }, (_, at) => start + at * step)
        .map((time) => [time, String(burst.filter((line) => line > time - range && line <= time).length)])
        .filter(([, count]) => count !== '0');
      const result = values.length > 0 ? [{ metric: {}, values }] : [];
      return { body: { status: 'success', data: { resultType: 'matrix', result } } };
    });
    const { api, evidence } = open(url);
    const read = async (range) => (await api.range(`sum(count_over_time({app="a"}[${range}]))`, { hours })).series[0];
    expect((await read('60s')).peak).toEqual({ at: '2027-01-02T03:05:00Z', value: 60 });
    expect((await read('$__interval')).points.map(({ value }) => value)).toEqual([180]);
    expect(evidence().complete).toBe(true);
  },
);

test.each([
  ['logs', '{app="a"}', { hours: 169 }],
  ['logs', '{app="a"}', { limit: 2_001 }],
  ['logs', 'count_over_time({app="a"}[1y])', {}],
  ['query', 'count_over_time({app="a"} | json [30d])', {}],
])('%s(%s, %j) never reaches the server', async (call, query, options) => {
  const { api, received } = await lokiWith([]);
  await expect(api[call](query, options)).rejects.toMatchObject({ failure: 'failed', retryable: false });
  expect(received).toEqual([]);
});

const GAME = [
  [1, { service_name: 'game', level: 'error', user: 'minsu' }, 'ERROR A4BX'],
  [2, { service_name: 'api', level: 'info', user: 'jiwoo' }, 'INFO B7QQ'],
];

test('the description has the values of service labels alone', async () => {
  const { session } = await lokiWith(GAME);
  const description = 'Loki labels: level service_name user\nservice_name: api game\nlevel: error info';
  await expect.poll(() => session.describe()).toBe(description);
});

test('the example in the knowledge runs', async () => {
  const found = { counts: { series: [{ value: 1 }] }, logs: { lines: [{ line: 'ERROR A4BX' }] } };
  expect(await runExample(catalog, await lokiWith(GAME))).toMatchObject(found);
});
