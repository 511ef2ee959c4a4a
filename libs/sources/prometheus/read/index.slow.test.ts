import { countTokens } from 'gpt-tokenizer';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startPrometheus } from '#test/prometheus';
import { instance, openSession, referenceData, replay, runExample, serve } from '#test/readers';
import { catalog } from '../catalog/index.ts';
import { createReader } from './index.ts';

const asOf = '2026-11-03T09:50:07Z';
const NOW = Date.parse(asOf) / 1_000;
const history = (value) => Array.from({ length: 200 }, (_, at) => [NOW - (199 - at) * 30, value(at)]);
const many = (count, series) => Object.fromEntries(Array.from({ length: count }, (_, at) => [series(at), [[NOW, at]]]));

/** Three minutes that lie between two steps of every long window, in two hours of scrapes at 15 seconds. */
const OUTAGE = { from: NOW - 41 * 60, to: NOW - 38 * 60 };
const scrapes = (value) => Array.from({ length: 481 }, (_, at) => NOW - (480 - at) * 15).map((at) => [at, value(at)]);
const isOut = (at) => at >= OUTAGE.from && at < OUTAGE.to;
const epochSeconds = ({ at }) => Date.parse(at) / 1_000;

let server;
beforeAll(async () => {
  server = await startPrometheus({
    'up{job="api",instance="api-1:80"}': history(() => 1),
    'up{job="api",instance="api-2:80"}': history((at) => Number(at < 190)),
    'up{job="worker",instance="worker-1:80"}': history(() => 1),
    'http_requests_total{job="api"}': history((at) => at * 60),
    'queue_depth{job="worker"}': history((at) => (at === 179 ? 90 : 3)),
    'latency_seconds_bucket{job="api",le="+Inf"}': [[NOW, 1]],
    'latency_seconds_count{job="api"}': [[NOW, 1]],
    'go_errors_total{job="shop"}': scrapes((at) => 9 * Math.min(Math.max(at - OUTAGE.from, 0), 180)),
    'go_healthy{job="shop"}': scrapes((at) => Number(!isOut(at))),
    go_goroutines: [[NOW, 8]],
    ...many(1_001, (at) => `sessions{user="u${at}@example.com"}`),
    ...many(80, (at) => `node_gauge_${at}`),
  });
});
afterAll(() => server?.stop());

const readerOf = (url = server.url, policy = {}) =>
  createReader({ instances: [instance({ PROMETHEUS_URL: url })], policy });
const open = (overrides = {}) => openSession(readerOf(), { asOf, ...overrides });

describe('queries', () => {
  test('$__range spans the window, and the evidence holds the query as sent', async () => {
    const { api, evidence } = open();
    const result = await api.query('sum by (job) (increase(http_requests_total[$__range]))', { hours: 1 });
    expect(result).toEqual({ series: [{ labels: { job: 'api' }, value: 7_200 }], truncated: false });
    expect(evidence()).toMatchObject({
      complete: true,
      notices: [],
      calls: [{ source: 'prometheus', outcome: 'ok', summary: 'sum by (job) (increase(http_requests_total[3600s]))' }],
      windows: [{ from: '2026-11-03T08:50:07Z', to: asOf }],
    });
  });

  test('the recorded window is the one that the query reads, not the one that came with it', async () => {
    const { api, evidence } = open();
    await api.query('rate(http_requests_total{job!="[9d] $__range"}[10m] offset 1h)', { hours: 6 });
    expect(evidence().windows).toEqual([{ from: '2026-11-03T08:40:07Z', to: '2026-11-03T08:50:07Z' }]);
    expect(evidence().calls[0].summary).toContain('"[9d] $__range"');
  });

  test.each([
    ['up offset 1h', '08:45:07', '08:50:07'],
    [`rate(http_requests_total[10m] @ ${NOW - 1_800})`, '09:10:07', '09:20:07'],
    ['max_over_time(rate(http_requests_total[5m])[1h:1m])', '08:45:07', '09:50:07'],
  ])('%s reads from %s to %s', async (query, from, to) => {
    const { api, evidence } = open();
    await api.query(query);
    expect(evidence().windows).toEqual([{ from: `2026-11-03T${from}Z`, to: `2026-11-03T${to}Z` }]);
  });

  test('a subquery over the longest window is allowed, with the range inside it', async () => {
    const query = 'max_over_time(rate(http_requests_total[5m])[$__range:1m])';
    expect((await open().api.query(query, { hours: 744 })).series).toHaveLength(1);
  });

  test("a past moment is read in the asker's zone", async () => {
    const { api } = open({ timezone: 'Asia/Seoul' });
    expect((await api.query('sum(up)', { to: '2026-11-03 18:30' })).series[0].value).toBe(3);
    expect((await api.query('sum(up)')).series[0].value).toBe(2);
  });

  test('a range ends at the moment of asking, in steps chosen for it', async () => {
    const { stepSeconds, series } = await open().api.range('queue_depth', { hours: 1 });
    expect(stepSeconds).toBe(30);
    expect(series[0].points).toHaveLength(121);
    expect(series[0].points.at(-1)).toEqual({ at: asOf, value: 3 });
    expect(series[0].peak).toEqual({ at: '2026-11-03T09:40:07Z', value: 90 });
  });

  test.each([0.01, 24, 744])('a rate over %d hours has points, and skips no data', async (hours) => {
    const { api, evidence } = open();
    const { series } = await api.range('rate(http_requests_total[$__rate_interval])', { hours });
    expect(series[0].points.at(-1).at).toBe(asOf);
    expect(evidence().complete).toBe(true);
  });

  test('a range that cannot be read finely enough is incomplete', async () => {
    const { api, evidence } = open();
    expect((await api.range('{__name__=~"node_gauge_.*"}', { hours: 744 })).truncated).toBe(true);
    const sparse = await api.range('rate(http_requests_total[10s])', { hours: 744 });
    expect(sparse).toMatchObject({ resolutionSeconds: 60, truncated: true });
    expect(evidence()).toMatchObject({
      complete: false,
      notices: expect.arrayContaining([expect.stringContaining('may be missing')]),
    });
  });

  test('a server that refuses the finer pass leaves the first, called incomplete', async () => {
    const result = [{ metric: {}, values: [[NOW, '1']] }];
    const { url } = await serve(({ params }) =>
      params.step === '900'
        ? { body: { status: 'success', data: { resultType: 'matrix', result } } }
        : { status: 422, body: { status: 'error', error: 'query processing would load too many samples' } },
    );
    const { api, evidence } = openSession(readerOf(url), { asOf });
    expect(await api.range('up')).toMatchObject({ truncated: true, series: [{ points: [{ value: 1 }] }] });
    expect(evidence()).toMatchObject({ complete: false, notices: [expect.stringContaining('15 minutes')] });
  });

  test.each([
    ['vector(0)/0', 'NaN'],
    ['1/0', 'Infinity'],
    ['-1/0', '-Infinity'],
  ])('%s is %s, never zero', async (query, value) => {
    const { api, evidence } = open();
    expect((await api.query(query)).series).toEqual([{ labels: {}, value }]);
    expect(evidence().notices).toEqual([expect.stringContaining('not zeros')]);
  });

  test('NaN is a gap in a range', async () => {
    const { series } = await open().api.range('vector(0)/0', { hours: 1 });
    expect(series).toEqual([{ labels: {}, peak: null, points: [] }]);
  });

  test('an empty result is explained', async () => {
    const { api, evidence } = open({ language: 'ko', timezone: 'Asia/Seoul' });
    expect(await api.range('no_such_metric', { hours: 1 })).toMatchObject({ series: [], truncated: false });
    expect(evidence()).toMatchObject({ complete: true, notices: [expect.stringMatching(/없습니다.*17:50 – .*18:50/)] });
  });

  test.each([
    ['query', 1_000],
    ['range', 100],
  ])('%s keeps %d series and says so', async (name, max) => {
    const { api, evidence } = open();
    const { series, truncated } = await api[name]('sessions');
    expect([series.length, truncated, evidence().complete]).toEqual([max, true, false]);
  });

  test.each([
    [['sum('], /unclosed left parenthesis/],
    [['sum(up) + on() up'], /duplicate series/],
    [['up[5m]'], /prometheus\.range/],
    [['"text"'], /one number/],
    [['rate(up[$__interval])'], /\$__range/],
    [['count_over_time(up[1y])'], /744 hours/],
    [['max_over_time(up[4w5d:1h])'], /744 hours/],
    [['up', { step: 60 }], /step/],
    [['up', {}, {}], /Bad arguments/],
    [['up{user="[PII_0123456789ab]"}'], /SQL only/],
    [['x'.repeat(4_001)], /4000/],
    [[], /Bad arguments/],
  ])('mistake %# can be mended', async (args, message) => {
    await expect(open().api.query(...args)).rejects.toMatchObject({
      failure: 'failed',
      retryable: false,
      message: expect.stringMatching(message),
    });
  });
});

describe.each([24, 168, 744])('a three-minute outage in %d hours', (hours) => {
  const read = async (query) => {
    const { api, evidence } = open();
    const { series, ...range } = await api.range(query, { hours });
    expect([range.truncated, evidence().complete]).toEqual([false, true]);
    return { ...series[0], ...range, notices: evidence().notices };
  };

  test('keeps its peak, at its own minute, and the step is shown', async () => {
    const { peak, points, notices } = await read('rate(go_errors_total[1m])');
    expect([peak.value, isOut(epochSeconds(peak))]).toEqual([9, true]);
    expect(points).toContainEqual(peak);
    expect(notices).toEqual([expect.stringMatching(/step of the points from Prometheus is \d+ (minutes|hours)/)]);
  });

  test('is not spread over a whole step by $__rate_interval', async () => {
    expect((await read('rate(go_errors_total[$__rate_interval])')).peak.value).toBeGreaterThan(6);
  });

  test('is seen by a function that looks only at the end of a long range', async () => {
    expect((await read('irate(go_errors_total[$__interval])')).peak.value).toBe(9);
  });

  test('shows as a dip, as a series that exists only then, and as a gap', async () => {
    const dips = (await read('go_healthy')).points.filter(({ value }) => value === 0);
    expect(dips.map((point) => isOut(epochSeconds(point)))).toEqual([true]);
    const alert = await read('go_healthy == 0');
    expect(alert.points.map(epochSeconds)).toEqual([OUTAGE.from, OUTAGE.to - alert.resolutionSeconds]);
    expect((await read('go_healthy == 1')).gaps).toMatchObject([{ to: '2026-11-03T09:12:07Z' }]);
  });
});

describe('a partial reply', () => {
  const partly = async (marks) => {
    const { url } = await serve(({ path }) => {
      const result = [{ metric: { up: '1' }, value: [NOW, '20'] }];
      const data = path.endsWith('/query') ? { resultType: 'vector', result } : { resultType: 'matrix', result: [] };
      return { body: { status: 'success', ...marks, data: path.includes('/label') ? [] : data } };
    });
    return openSession(readerOf(url), { asOf });
  };

  test.each([
    ['VictoriaMetrics', { isPartial: true }],
    ['Thanos or Mimir', { warnings: ['receive series from Addr: 192.0.2.4:10901: connection refused'] }],
  ])('from %s is neither all clear nor empty', async (_, marks) => {
    const { api, session, evidence } = await partly(marks);
    const { answer } = await session.runRecipe('metrics.targets_down', {});
    expect(answer.headline).toContain('cannot tell all');
    for (const result of [await api.query('up'), await api.range('up'), await api.labels(), await api.values('job')]) {
      expect(result.truncated).toBe(true);
    }
    expect(evidence().complete).toBe(false);
    expect(evidence().notices.join()).not.toContain('no match');
  });

  test('is not read into isPartial: false', async () => {
    expect((await (await partly({ isPartial: false })).api.query('up')).truncated).toBe(false);
  });
});

test('discovery lists metrics, labels and values', async () => {
  const { api } = open();
  expect((await api.metrics({ match: '{job="worker"}' })).values).toEqual(['queue_depth', 'up']);
  expect((await api.labels({ match: 'up' })).values).toEqual(['__name__', 'instance', 'job']);
  expect(await api.values('job')).toEqual({ values: ['api', 'shop', 'worker'], truncated: false });
});

test('the description names what the application exports, and no person', async () => {
  const { session, evidence } = open();
  await expect.poll(() => session.describe()).not.toBe('');
  const description = await session.describe();
  expect(description.split('\n')).toEqual([
    'Prometheus metrics: http_requests_total latency_seconds_bucket node_* queue_depth sessions up',
    'Labels: instance job le user',
    'job: api shop worker',
  ]);
  expect(countTokens(description)).toBeLessThan(200);
  expect(evidence()).toMatchObject({ calls: { length: 3 }, windows: [], notices: [] });
});

test('the example in the knowledge runs', async () => {
  expect(await runExample(catalog, open())).toMatchObject({ jobs: [{ job: 'api', requests: 7_200 }] });
});

describe('targets that are down', () => {
  const ask = (overrides) => open(overrides).session.runRecipe('metrics.targets_down', {});

  test('are named', async () => {
    const { data, answer } = await ask({});
    expect(data).toEqual({ total: 3, down: 1, partial: false, targets: [{ job: 'api', target: 'api-2:80' }] });
    expect(answer.headline).toBe('1 of 3 scrape targets is down.');
  });

  test('none down is not the same as none scraped', async () => {
    expect((await ask({ asOf: '2026-11-03T09:00:00Z', language: 'ko' })).answer.headline).toMatch(/3개 모두 정상/);
    expect((await ask({ asOf: '2026-11-04T09:00:00Z' })).answer.headline).toMatch(/cannot tell/);
  });

  test('are sought on every instance, and one that fails leaves the answer incomplete', async () => {
    const broken = await serve(() => ({ status: 503 }));
    const instances = [instance({ PROMETHEUS_URL: broken.url }), instance({ PROMETHEUS_URL: server.url }, 'eu')];
    const { session, evidence } = openSession(createReader({ instances, policy: {} }), { asOf });
    const { answer } = await session.runRecipe('metrics.targets_down', {});
    expect(answer.tables[0].rows).toEqual([['api (eu)', 'api-2:80']]);
    expect(answer.headline).toContain('cannot tell all');
    expect(evidence()).toMatchObject({ complete: false, notices: [expect.stringContaining('unavailable')] });
  });
});

test.skipIf(!referenceData)("the server's own timeout is an outage", async () => {
  const { url } = await replay('prometheus.json', 'timeout');
  const failure = { code: 'source_timeout', retryable: true };
  await expect(openSession(readerOf(url)).api.query('up')).rejects.toMatchObject(failure);
});
