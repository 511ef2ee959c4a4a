import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { answerLoki } from './api/answer.ts';
import { createMemoryStore } from './memory-store.ts';

const SECOND = 1_000_000_000n;
const line = (seconds, text, labels = {}, metadata = {}) => ({
  time: BigInt(seconds) * SECOND,
  labels: { app: 'a', ...labels },
  line: text,
  metadata,
});
const store = createMemoryStore([
  line(10, '{"n":1,"user":{"name":"김"},"took":"1.5s","id":12345678901234567891}', { zone: 'x' }, { who: 'ann' }),
  line(20, '{"n":4,"steps":[{"action":"add"}],"took":"20ms","who":"eve"}', { zone: 'x' }, { who: 'bob' }),
  line(30, '{"n":10,"id":12345678901234567892}', { zone: 'y' }, { who: 'bob' }),
  line(40, 'level=warn msg="disk \\"a\\" full" n=many', { zone: 'y' }),
]);

async function call(endpoint, parameters, from = store) {
  const { status, body } = await answerLoki(from, { endpoint, parameters, categorized: false });
  return status === 200 ? JSON.parse(body).data.result : body;
}
const range = (query, more = {}) => call('query_range', { query, start: '1', end: '60', ...more });
const seconds = async (query, more?) =>
  (await range(query, more)).flatMap(({ values }) => values.map(([time]) => time / 1e9)).sort((a, b) => a - b);
const instant = async (query) =>
  (await call('query', { query, time: '60' })).map(({ metric, value }) =>
    [...Object.values(metric), value[1]].join(' '),
  );

test.each([
  ['{app="a", zone!="x"}', [30, 40]],
  ['{zone=~"x|z", absent="", valueOf=""}', [10, 20]],
  ['{app=~"a", zone!~"x"} |= ""', [30, 40]],
  ['{app="a"} |= "steps" or "disk"', [20, 40]],
  ['{app="a"} != "steps" or "disk"', [10, 30]],
  ['{app="a"} |~ `(?i)"N":\\d{2}` # two digits', [30]],
  ['{app="a"} !~ "^\\\\{"', [40]],
  ['{app="a"} |= "\\uae40" |= "\\xea\\xb9\\x80" |= "김"', [10]],
  ['{app="a"} | who=~"b"', []],
  ['{app="a"} | json | user_name="김"', [10]],
  ['{app="a"} | json | id="12345678901234567892"', [30]],
  ['{app="a"} | json | who="eve"', []],
  ['{app="a"} | json | who_extracted="eve"', [20]],
  ['{app="a"} | json first="steps[0].action", n | first="add", n=4', [20]],
  ['{app="a"} | json | n > 1 and n <= 10', [20, 30]],
  ['{app="a"} | json | (n == 1 or n == 4) and who="bob"', [20]],
  ['{app="a"} | json | took >= 1s', [10]],
  ['{app="a"} | json | __error__!=""', [40]],
  ['{app="a"} | logfmt | msg=`disk "a" full`', [40]],
  ['{app="a"} | logfmt | n > 5 | __error__="LabelFilterErr"', [40]],
  ['{app="a"} | drop who="bob" | who=""', [20, 30, 40]],
  ['{app="a"} | keep who | zone="x"', []],
])('%s', async (query, expected) => {
  expect(await seconds(query)).toEqual(expected);
});

const N = '{app="a"} | json | __error__="" | unwrap n [1m]';

test.each([
  ['sum by (zone) (count_over_time({app="a"}[1m]))', ['x 2', 'y 2']],
  ['sum by (who) (count_over_time({app="a"}[50s]))', ['bob 2', '1']],
  ['sum without (who, zone, app, service_name) (rate({app="a"}[40s]))', ['unknown 0.05']],
  ['sum(bytes_over_time({zone="y"} |= "disk" [1m]))', ['39']],
  [`sum(sum_over_time(${N}))`, ['15']],
  [`sum(rate(${N}))`, ['0.25']],
  [`avg_over_time(${N}) by ()`, ['5']],
  [`min_over_time(${N}) by (zone)`, ['x 1', 'y 10']],
  [`max(max_over_time(${N}) by (zone))`, ['10']],
  [`quantile_over_time(0.75, ${N}) by ()`, ['7']],
  ['sum(sum_over_time({zone="x"} | json | unwrap duration(took) [1m]))', ['1.52']],
  ['sum(sum_over_time({app="a"} | logfmt | unwrap n | __error__="" [1m])) or vector(0)', ['0']],
  [`topk(2, sum by (who) (sum_over_time(${N})))`, ['bob 14', 'ann 1']],
  [`bottomk(1, sum by (who) (sum_over_time(${N})))`, ['ann 1']],
  [`sort_desc(sum by (zone) (sum_over_time(${N})))`, ['y 10', 'x 5']],
  [`count(sum by (zone) (sum_over_time(${N})))`, ['2']],
  [`100 * sum by (zone) (sum_over_time(${N})) / sum by (zone) (count_over_time({zone="x"}[1m]))`, ['x 250']],
  ['vector(10) - vector(4) - 3', ['3']],
  ['(vector(1) + vector(2)) * 3', ['9']],
  ['vector(2) * 2 ^ 3 ^ 2 + 1', ['1025']],
  ['vector(1) / 0', ['NaN']],
])('%s', async (query, expected) => {
  expect(await instant(query)).toEqual(expected);
});

describe('what is outside the subset is refused by name', () => {
  test.each([
    ['{app="a"} | line_format "x"', 'line_format'],
    ['{app="a"} | label_format a=b', 'label_format'],
    ['{app="a"} | regexp "x"', 'regexp'],
    ['{app="a"} | pattern "<x>"', 'pattern'],
    ['{app="a"} | unpack', 'unpack'],
    ['{app="a"} | decolorize', 'decolorize'],
    ['{app="a"} | logfmt --strict', '--strict'],
    ['{app="a"} |> "<_>"', '|>'],
    ['{app="a"} |= ip("10.0.0.1")', 'ip()'],
    ['{app="a"} | addr = ip("10.0.0.1")', 'ip('],
    ['{app="a"} | size > 1KB', '1KB'],
    ['rate({app="a"}[1m] offset 1h)', 'offset'],
    ['absent_over_time({app="a"}[1m])', 'absent_over_time'],
    ['sum_over_time({app="a"} | unwrap bytes(n) [1m])', 'bytes'],
    ['stddev(rate({app="a"}[1m]))', 'stddev'],
    ['label_replace(rate({app="a"}[1m]), "a", "b", "c", "d")', 'label_replace'],
    ['vector(1) > 0', '>'],
    ['vector(1) unless vector(1)', 'unless'],
    ['vector(1) / on (a) vector(1)', 'on (a)'],
  ])('%s', async (query, name) => {
    expect(await range(query)).toEqual(expect.stringContaining(name));
    expect(await range(query)).toMatch(/is outside the LogQL/);
  });
});

test.each([
  ['', {}, /ends too soon/],
  ['{app="a"} junk', {}, /col 1\d: unexpected junk/],
  ['{app="a"} |~ "\\d"', {}, /use backticks/],
  ['{app="a"} |~ "(a)\\\\1"', {}, /parse error/],
  ['{app="a"} |~ "(abcdefgh){999}"', {}, /repeats too much/],
  [`{app="a"} |~ "((${'a'.repeat(3_000)}){30}){30}"`, {}, /repeats too much/],
  ['sum_over_time({app="a"}[1m])', {}, /needs unwrap/],
  ['rate({app="a"}[0s])', {}, /longer than zero/],
  ['topk(rate({app="a"}[1m]))', {}, /takes a number/],
  ['sum(sum_over_time({app="a"} | logfmt | unwrap n [1m]))', {}, /SampleExtractionErr/],
  [`{app="${'a'.repeat(5_000)}"}`, {}, /up to 5000 characters/],
  [`${'('.repeat(2_400)}1${')'.repeat(2_400)}`, {}, /nested too deeply/],
  ['{app="a"}', { start: 'yesterday' }, /^start: use seconds/],
  ['{app="a"}', { start: '61' }, /before start/],
  ['{app="a"}', { step: '0' }, /^step:/],
  ['{app="a"}', { interval: '5s' }, /^interval:/],
])('a mistake is explained: %#', async (query, parameters, message) => {
  expect(await range(query, parameters)).toMatch(message);
});

test('the limit counts across streams, from the end that the direction names', async () => {
  expect(await seconds('{app="a"}', { limit: '3' })).toEqual([20, 30, 40]);
  expect(await seconds('{app="a"}', { limit: '3', direction: 'FORWARD' })).toEqual([10, 20, 30]);
});

test('every spelling of a time means the same', async () => {
  for (const start of ['20', '20.0', '20000000000', '1970-01-01T09:00:20+09:00', '1970-01-01T00:00:10.000000001Z']) {
    expect(await seconds('{app="a"}', { start })).toEqual([20, 30, 40]);
  }
});

test('a pattern that backtracking could never finish is answered', async () => {
  const long = createMemoryStore([line(1, `${'a'.repeat(50_000)}!`)]);
  expect(await call('query_range', { query: '{app="a"} |~ "^(a+)+$"', start: '0', end: '9' }, long)).toEqual([]);
});

test.each([
  ['nested 20,000 deep', `{"n":1,"a":${'{"a":'.repeat(20_000)}1${'}'.repeat(20_001)}`, 'json'],
  [
    'with a huge key above many',
    JSON.stringify({ n: 1, ['k'.repeat(20_000)]: Object.fromEntries(Array(2_000).fill(1).entries()) }),
    'json',
  ],
  ['with a quoted value of 10 MB', `n=1 a="${'x'.repeat(10_000_000)}`, 'logfmt | drop a'],
])('a line %s gives its other labels', async (_, text, parser) => {
  const query = `count_over_time({app="a"} | ${parser} [1m])`;
  const [{ metric }] = await call('query', { query, time: '9' }, createMemoryStore([line(1, text)]));
  expect(metric).toEqual({ app: 'a', service_name: 'a', detected_level: 'unknown', n: '1' });
});

test('windows that overlap, touch or leave gaps hold exactly the entries in (t - range, t]', async () => {
  const small = fc.integer({ min: 1, max: 30 });
  const times = fc.array(fc.integer({ min: 60, max: 220 }), { minLength: 1, maxLength: 40 });
  const property = fc.asyncProperty(times, small, small, async (at, width, step) => {
    const query = `sum(count_over_time({app="a"}[${width}s]))`;
    const parameters = { query, start: String(step * 3), end: String(step * 240), step: String(step) };
    const [series] = await call('query_range', parameters, createMemoryStore(at.map((time) => line(time, ''))));
    const expected = Array.from({ length: 238 }, (_, index) => (index + 3) * step)
      .map((point) => [point, String(at.filter((time) => time > point - width && time <= point).length)])
      .filter(([, count]) => count !== '0');
    expect(series?.values ?? []).toEqual(expected);
  });
  await fc.assert(property, { seed: 6, numRuns: 60 });
});

test('the labels of the selected streams are counted, and a query to be formatted is checked', async () => {
  const ask = (endpoint, query) =>
    answerLoki(store, { endpoint, parameters: { query, start: '1', end: '60' }, categorized: false });
  const counts = async (query) => JSON.parse((await ask('detected_labels', query)).body).detectedLabels;
  expect(await counts('')).toEqual([
    { label: 'app', cardinality: 1 },
    { label: 'service_name', cardinality: 1 },
    { label: 'zone', cardinality: 2 },
  ]);
  expect(await counts('{zone="x"}')).toContainEqual({ label: 'zone', cardinality: 1 });
  expect(JSON.parse((await ask('format_query', ' {app="a"} ')).body)).toEqual({ status: 'success', data: '{app="a"}' });
  expect(await ask('format_query', '{app=')).toMatchObject({ status: 400 });
});
