import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { classify } from './index.ts';

const ID = '023e105f4ecef8ad9ca31a8372d0c353';
const Z = `/zones/${ID}`;
const A = `/accounts/${ID}`;

describe('reads', () => {
  test.each([
    { method: 'get', path: `${Z}/dns_records`, query: { type: 'A', name: { contains: 'a b' }, page: undefined } },
    { path: `/client/v4${Z}/dns_records/?type=A&name.contains=a%20b` },
    { method: ' GET', path: ` ${Z.slice(1)}/dns_records?type=MX`, query: { type: 'A', 'name.contains': 'a b' } },
  ])('harmless spellings are one call: %j', (call) => {
    expect(classify(call)).toMatchObject({
      class: 'read',
      read: { path: `${Z}/dns_records`, zoneId: ID, query: { type: ['A'], 'name.contains': ['a b'] } },
    });
  });

  test('a path may have 8,000 characters', () => {
    expect(classify({ path: '/zones?name='.padEnd(8_000, 'a') }).class).toBe('read');
    expect(classify({ path: '/zones?name='.padEnd(900_000, 'a') }).class).toBe('forbidden');
  });

  test('a repeated query parameter keeps every value', () => {
    expect(classify({ path: `${Z}/dns_records?tag=a&tag=b` })).toMatchObject({ read: { query: { tag: ['a', 'b'] } } });
  });

  test.each([
    'https://api.example/client/v4/zones',
    '//api.example/zones',
    `${Z}/../../user/tokens`,
    `${Z}/./dns_records`,
    `${A}/r2/buckets/a%2Fobjects`,
    `${A}/r2/buckets/%2e%2e`,
    `${A}/r2/buckets/a\\objects`,
    `${A}/r2/buckets/a;b`,
    `${Z}/dns_\nrecords`,
    '/zones#x',
    `${Z}/settings/zaraz`,
    `${A}/r2/buckets/a/objects/b`,
    `${A}/cfd_tunnel/${ID}/token`,
    `${A}/workers/scripts/api`,
    '/user/tokens',
  ])('%j is refused for good', (path) => {
    expect(classify({ path })).toMatchObject({ class: 'forbidden', malformed: false });
  });

  test.each([
    undefined,
    '/zones',
    { path: 3 },
    { path: '/zones/undefined/dns_records' },
    { path: '/zones//dns_records' },
    { path: '/zones/example.com/dns_records' },
    { path: `${Z}/dns-records` },
    { path: `${Z}/dns_records/export` },
    { path: `${Z}/dns_analytics/report` },
    { path: '/zones', query: 'name=a' },
    { path: '/zones', query: { _method: 'DELETE' } },
    { path: '/zones', query: { name: 'a'.repeat(9_000) } },
    { path: `${A}/r2/buckets`, query: { jurisdiction: 'eu\r\nx: y' } },
  ])('mistake %# can be mended', (call) => {
    expect(classify(call)).toMatchObject({ class: 'forbidden', malformed: true });
  });

  test('whatever is put into a parameter, the URL keeps the shape of its template', async () => {
    const piece = fc.constantFrom('a', '1', '.', '/', '%', '2e', '2F', '\\', '?', '#', ' ', '\t', '／', 'objects');
    await fc.assert(
      fc.property(fc.string({ unit: piece, maxLength: 6 }), (name) => {
        const classified = classify({ path: `${A}/r2/buckets/${name}` });
        if (classified.class !== 'read' || classified.read.kind !== 'rest') return;
        expect(new URL(classified.read.path, 'http://api.example').pathname).toBe(classified.read.path);
        expect(classified.read.path).toMatch(/\/r2\/buckets(?:\/\w[\w.-]*)?$/);
      }),
      { seed: 1, numRuns: 1_000 },
    );
  });
});

test.each([
  ['POST', `${Z}/dns_records`],
  ['DELETE', `${Z}/dns_records/${ID}`],
  ['HEAD', '/zones'],
])('%s %s is never a read', (method, path) => {
  expect(classify({ method, path, body: {} })).toMatchObject({ class: 'forbidden', malformed: false });
});

describe('GraphQL', () => {
  const graphql = (query: string, variables?: object) =>
    classify({ method: 'POST', path: '/graphql/', body: { query, variables } });
  const withFilter = (filter: string, dataset = 'httpRequestsAdaptiveGroups') =>
    graphql(`{ viewer { zones(filter: {zoneTag: "${ID}"}) { ${dataset}(limit: 1, filter: ${filter}) { count } } } }`);
  const span = (from: string, to: string) => ({ from: Date.parse(from), to: Date.parse(to) });

  test.each(['mutation { a }', '{ cost } mutation M { a }', '# query\nsubscription { a }', 'type A { a: Int }'])(
    '%j is refused for good',
    (query) => expect(graphql(query)).toMatchObject({ class: 'forbidden', malformed: false }),
  );

  test('the word mutation in a string is only text', () => {
    expect(withFilter('{date: "2026-09-15", clientRequestPath: "/mutation"}').class).toBe('read');
  });

  test.each([
    '{',
    'query A { cost } query B { cost }',
    '{ ...F } fragment F on Query { ...F }',
    '{ ...F } fragment F on Query { viewer { ...F } }',
    `{ viewer { zones { a(filter: {OR: ${'['.repeat(7_000)}`,
  ])('broken query %# can be mended', (query) => {
    expect(graphql(query)).toMatchObject({ class: 'forbidden', malformed: true });
  });

  test('a query may be long and wide, but a variable counts at each use', () => {
    const withDays = (uses: number) => `{OR: [${'{date_in: $days}'.repeat(uses)}]}`;
    const query = (filter: string) => `{ viewer { zones { a(filter: ${filter}) { count } } } }`;
    const days = Array(1_000).fill('2026-09-15');
    expect(graphql(query(withDays(3)).padEnd(86_000), { days }).class).toBe('read');
    expect(graphql(`{ ${'cost '.repeat(2_000)}}`).class).toBe('read');
    for (const text of [
      query(withDays(2_000)),
      query(`${'{OR: '.repeat(1_000)}{date: "2026-09-15"}${'}'.repeat(1_000)}`),
      query(withDays(3)).padEnd(900_000),
      `{ ${'cost '.repeat(14_000)}}`,
    ]) {
      expect(graphql(text, { days })).toMatchObject({ class: 'forbidden', malformed: true });
    }
  });

  test.each([
    '{cpuTime: {}}',
    '{}',
    '$missing',
    '{datetime_geq: $missing}',
    '{datetime_lt: "2026-09-15T00:00:00Z"}',
    '{datetime_geq: "yesterday"}',
    '{datetime_geq: "2026-09-16T00:00:00Z", datetime_lt: "2026-09-15T00:00:00Z"}',
    '{OR: [{date: "2026-09-15"}, {cacheStatus: "hit"}]}',
  ])('%s is no time filter', (filter) => {
    expect(withFilter(filter)).toMatchObject({ class: 'forbidden', malformed: true });
  });

  test.each([
    ['{date_geq: "2026-09-14", date_leq: "2026-09-15"}', [span('2026-09-14', '2026-09-16')]],
    ['{date: "2026-09-14", cpuTime_gt: 1000}', [span('2026-09-14', '2026-09-15')]],
    ['{AND: [{date_gt: "2026-09-14"}, {date_lt: "2026-09-17"}]}', [span('2026-09-15', '2026-09-17')]],
    [
      '{datetimeHour_geq: "2026-09-15T10:30:00+09:00", datetimeHour_leq: "2026-09-15T05:00:00Z"}',
      [span('2026-09-15T02:00Z', '2026-09-15T06:00Z')],
    ],
    [
      '{OR: [{date: "2026-09-01"}, {date: "2026-09-08"}]}',
      [span('2026-09-01', '2026-09-02'), span('2026-09-08', '2026-09-09')],
    ],
  ])('%s covers whole buckets', (filter, spans) => {
    expect(withFilter(filter)).toMatchObject({ read: { datasets: [{ spans }] } });
  });

  test('variables, defaults, aliases and fragments are followed', () => {
    const classified = graphql(
      `
        query ($tags: [string!], $filter: F, $limit: Int = 5) {
          viewer {
            z: zones(filter: { zoneTag_in: $tags }) {
              ...Top
            }
          }
        }
        fragment Top on zone {
          top: firewallEventsAdaptive(filter: $filter, limit: $limit, orderBy: [datetime_DESC]) {
            action
          }
        }
      `,
      { tags: ['a1', 'b2'], filter: { date: '2026-09-15' } },
    );
    expect(classified).toMatchObject({
      summary: 'POST /graphql firewallEventsAdaptive (2 zones)',
      read: { zoneIds: ['a1', 'b2'], datasets: [{ path: ['viewer', 'z', 'top'], limit: 5, orderBy: 'datetime_DESC' }] },
    });
  });
});
