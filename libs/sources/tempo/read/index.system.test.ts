import { describe, expect, test } from 'vitest';
import { instance, openSession, referenceData, referenceFile, replay, runExample, serve } from '#test/readers';
import { catalog } from '../catalog/index.ts';
import { createReader } from './index.ts';

const asOf = '2027-01-02T07:23:55Z';
const WINDOW = { from: '2027-01-02T07:03:55Z' };
const ID = '00ab5c0ffee04242a1b2c3d4e5f60718';

function open(server, overrides = {}) {
  const variables = { TEMPO_URL: server.url, TEMPO_TENANT: 'demo', GRAFANA_URL: 'https://grafana.example' };
  return {
    ...server,
    ...openSession(createReader({ instances: [instance(variables)], policy: {} }), { asOf, ...overrides }),
  };
}

describe.skipIf(!referenceData)('on the replies of a real Tempo', () => {
  const recording = async (name) => open(await replay('tempo.json', name));

  test.each([
    ID,
    ID.slice(2),
    ` ${ID.toUpperCase()}\n`,
    'AKtcD/7gQkKhssPU5fYHGA==',
    '00ab5c0f-fee0-4242-a1b2-c3d4e5f60718',
  ])('the id %j finds the trace', async (id) => {
    const { api, evidence } = await recording('trace-v2');
    expect(await api.trace(id)).toMatchObject({
      traceId: ID,
      found: true,
      truncated: false,
      durationMs: 250,
      errors: [{ name: 'publish', error: 'timeout', attributes: { joinCode: 'A4BX', 'http.status_code': 500 } }],
      tree: [
        { depth: 0, service: 'game', name: 'POST /rooms/start', selfMs: 20 },
        { depth: 1, name: 'publish', startMs: 10, selfMs: 230 },
      ],
    });
    expect(evidence()).toMatchObject({ notices: [], links: [{ url: expect.stringContaining(ID) }] });
  });

  test('a trace is a tree across services', async () => {
    const { api } = open(await serve(() => ({ body: referenceFile('perses-tempo-trace-v2.json') })));
    const { tree } = await api.trace(ID);
    expect(tree.map(({ depth, service, name, error }) => [depth, service, name, error])).toEqual([
      [0, 'shop-backend', 'article-to-cart', undefined],
      [1, 'shop-backend', 'authenticate', undefined],
      [2, 'auth-service', 'authenticate', 'Forbidden'],
      [1, 'shop-backend', 'get-article', undefined],
    ]);
    expect(tree[0].selfMs).toBeCloseTo(798.209 - (136_520.158 - 135_954.766), 2);
  });

  test("a search restores an id's leading zeros", async () => {
    const { api, recorded, received } = await recording('search');
    const found = { traceId: ID, service: 'game', durationMs: 250, spans: [{ durationMs: 230 }] };
    expect(await api.search(recorded.q, WINDOW)).toMatchObject({ traces: [found], truncated: false });
    expect(received[0].params).toEqual({
      q: recorded.q,
      start: `${recorded.start}`,
      end: `${recorded.end}`,
      limit: '21',
    });
  });

  test('a trace under a millisecond has no duration in the reply', async () => {
    const { api } = open(await serve(() => ({ body: referenceFile('perses-tempo-search-mixed.json') })));
    expect((await api.search('{}')).traces.map(({ durationMs }) => durationMs)).toEqual([0, 0]);
  });

  test('an empty search names its window and tenant', async () => {
    const { api, recorded, evidence } = await recording('search-empty');
    expect(await api.search(recorded.q, WINDOW)).toEqual({ traces: [], truncated: false });
    expect(evidence().notices).toEqual([expect.stringMatching(/07:03 – .*07:23 \(UTC\) · tenant demo$/)]);
  });

  test('tags come with their scope, and have values', async () => {
    expect((await (await recording('tags')).api.tags()).values).toEqual(['span.http.status_code', 'span.joinCode']);
    expect((await (await recording('tag-values')).api.values('span.joinCode')).values).toEqual(['A4BX']);
  });

  test('an unscoped attribute can be mended', async () => {
    const { api, recorded } = await recording('parse-error');
    const fault = { failure: 'failed', retryable: false, message: expect.stringContaining('unknown identifier') };
    await expect(api.search(recorded.q)).rejects.toMatchObject(fault);
  });
});

const START = BigInt(Date.parse(asOf) - 60_000) * 1_000_000n;
const nanos = (ms) => String(START + BigInt(ms) * 1_000_000n);
const FAILED = { status: { code: 'STATUS_CODE_ERROR' } };

const span = (name, parent, from, to, rest = {}) => ({
  name,
  spanId: btoa(name),
  parentSpanId: parent && btoa(parent),
  startTimeUnixNano: nanos(from),
  endTimeUnixNano: nanos(to),
  ...rest,
});

/** Tempo's rules for tenants, ids, times and limits, over one trace that a search finds `matches` times. */
async function tempoWith(spans, { matches = 1, extra = {}, language = 'en' } = {}) {
  const resource = { attributes: [{ key: 'service.name', value: { stringValue: 'game' } }] };
  const server = await serve(({ path, params: { start, end, limit = 20 }, headers }) => {
    if (!headers['x-scope-orgid']) return { status: 401, body: 'no org id' };
    if (/^\/api\/v2\/traces\/[\da-f]{1,32}$/.test(path)) {
      const trace = path.endsWith(ID) ? { resourceSpans: [{ resource, scopeSpans: [{ spans }] }] } : {};
      return { body: { trace, metrics: {}, ...extra } };
    }
    if (![start, end].every((time) => /^\d{10}$/.test(time)) || end - start > 168 * 3_600) return { status: 400 };
    const traces = Array.from({ length: Math.min(matches, limit) }, (_, at) => ({
      traceID: ID.slice(2),
      startTimeUnixNano: nanos(at),
    }));
    const body = {
      '/api/search': { traces, metrics: {}, ...extra },
      '/api/v2/search/tags': {
        scopes: [
          { name: 'span', tags: ['http.method', 'joinCode'] },
          { name: 'intrinsic', tags: ['duration'] },
        ],
      },
      '/api/v2/search/tag/resource.service.name/values': { tagValues: [{ type: 'string', value: 'game' }] },
    }[path];
    return body ? { body } : { status: 404 };
  });
  return open(server, { language });
}

const exception = {
  name: 'exception',
  attributes: [{ key: 'exception.message', value: { stringValue: 'pool empty' } }],
};
const REQUEST = [
  span('db', 'handler', 20, 70, { ...FAILED, events: [exception] }),
  span('cache', 'handler', 10, 30),
  span('notify', 'handler', 95, 110),
  span('handler', undefined, 0, 100, FAILED),
];

test('own time leaves out overlapping and late children, and the deepest error comes first', async () => {
  const { tree, errors, slowest, durationMs } = await (await tempoWith(REQUEST)).api.trace(ID);
  expect(tree.map(({ name, selfMs }) => `${name} ${selfMs}`)).toEqual(['handler 35', 'cache 20', 'db 50', 'notify 15']);
  expect(errors.map(({ error }) => error)).toEqual(['pool empty', 'error']);
  expect([slowest[0].name, durationMs]).toEqual(['db', 110]);
});

test('a large trace is cut, and keeps the path to its error', async () => {
  const calls = Array.from({ length: 3_000 }, (_, at) => span(`call${at}`, 'root', at, at + 1));
  const spans = [span('root', undefined, 0, 3_000), ...calls, span('bad', 'call2999', 2_999, 3_000, FAILED)];
  const { api, evidence } = await tempoWith(spans);
  const { tree, truncated, spanCount } = await api.trace(ID);
  expect([tree.length, spanCount, truncated, evidence().complete]).toEqual([200, 3_002, true, false]);
  expect(tree.slice(-2).map(({ name }) => name)).toEqual(['call2999', 'bad']);
});

test('no span is lost to a missing parent, a loop or depth', async () => {
  const broken = await tempoWith([span('orphan', 'gone', 0, 5), span('a', 'b', 1, 4), span('b', 'a', 2, 3)]);
  expect((await broken.api.trace(ID)).tree.map(({ name }) => name)).toEqual(['orphan', 'a', 'b']);
  expect(broken.evidence().notices).toEqual([expect.stringContaining('parent')]);
  const chain = await tempoWith(Array.from({ length: 20_000 }, (_, at) => span(`s${at}`, `s${at - 1}`, at, 20_000)));
  expect(await chain.api.trace(ID)).toMatchObject({ spanCount: 20_000, tree: { length: 200 } });
});

test.each([
  ['a partial trace', 'trace', { extra: { status: 'PARTIAL', message: 'too large' } }],
  ['a search that gave up', 'search', { extra: { metrics: { completedJobs: 1, totalJobs: 9 } } }],
  ['a search with more traces than its limit', 'search', { matches: 50 }],
])('%s is marked', async (_, call, options) => {
  const { api, evidence } = await tempoWith(REQUEST, options);
  expect([(await api[call](call === 'trace' ? ID : '{}')).truncated, evidence().complete]).toEqual([true, false]);
});

test('a trace that a partial search did not find is not said to be absent', async () => {
  const { session, evidence } = await tempoWith([], { extra: { status: 'PARTIAL' } });
  expect((await session.runRecipe('traces.show', { id: ID })).answer.headline).toContain('cannot tell');
  expect(evidence().notices.join()).not.toContain('no match');
});

test.each(['..', '../../flush', `${ID}/..`, 'ab?x=1', 'ab#', '%2e%2e', '', 7])('%j reaches no path', async (given) => {
  const { api, received } = await tempoWith([]);
  for (const call of [api.trace, api.values])
    await expect(call(given)).rejects.toMatchObject({ code: 'call_malformed' });
  expect(received).toEqual([]);
});

test('the recipe shows the tree, the slow span and the first cause', async () => {
  const { answer } = await (await tempoWith(REQUEST)).session.runRecipe('traces.show', { id: ID });
  expect(answer.headline).toBe(`Trace ${ID} took 110 ms: 4 spans, 2 errors.`);
  expect(answer.facts.slice(1).map(({ value }) => value)).toEqual(['game db (50 ms)', 'game db: pool empty']);
  expect(answer.tables[0].rows[2]).toEqual(['· db', 'game', 50, 50, 'pool empty']);
});

test('a trace that Tempo lacks is not a trace with no errors', async () => {
  const { session, evidence } = await tempoWith(REQUEST, { language: 'ko' });
  const { data, answer } = await session.runRecipe('traces.show', { id: 'f'.repeat(32) });
  expect([data.found, answer.headline]).toEqual([false, expect.stringContaining('찾지 못했습니다')]);
  expect(evidence().notices).toEqual([expect.stringContaining('테넌트 demo')]);
});

test("the description puts the application's own attributes first", async () => {
  const { session } = await tempoWith([]);
  await expect.poll(() => session.describe()).toBe('Tempo services: game\nSpan attributes: joinCode http.method');
});

test('the example in the knowledge runs', async () => {
  expect((await runExample(catalog, await tempoWith(REQUEST))).errors[0].error).toBe('pool empty');
});
