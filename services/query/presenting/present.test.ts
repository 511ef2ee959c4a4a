import { expect, test } from 'vitest';
import { formatPercent } from '#libs/messages';
import { toCsv } from '#libs/replies';
import { present, prose } from './present.ts';

const EN = { language: 'en', timezone: 'Asia/Seoul' };
const KO = { ...EN, language: 'ko' };

const factsOf = (value, locale = EN) =>
  Object.fromEntries(present({ headline: 'x', ...value }, locale).facts.map(({ label, value }) => [label, value]));

test.each([
  [
    { transfer_bytes: 1_500_000, error_percent: 3.14159 },
    { transfer: '1.50 MB', error: '3.14%' },
  ],
  [
    { edgeResponseBytes: 1_500_000, zoneId: 123456 },
    { edgeResponseBytes: '1.50 MB', zoneId: '123456' },
  ],
  [{ 전송량_bytes: { 어제: 1e9, 그제: 2e9 } }, { '전송량 › 어제': '1.00 GB', '전송량 › 그제': '2.00 GB' }],
  [
    { sizes_bytes: [1e3, 2e6], ports: [] },
    { sizes: '1.00 kB, 2.00 MB', ports: 'none' },
  ],
  [
    { requests: 12345, port: 8443, note: null },
    { requests: '12,345', port: '8443', note: '–' },
  ],
  [
    { at: ['2026-09-15T01:00:00Z'], on: '2026-09-15' },
    { at: '2026-09-15 10:00', on: '2026-09-15' },
  ],
  [
    { '_dmarc.example.com': 1, GetObject: 2 },
    { '_dmarc.example.com': '1', GetObject: '2' },
  ],
])('keys give figures their units: %j', (value, facts) => {
  expect(factsOf(value)).toEqual(facts);
});

test("true and false are words of the asker's language", () => {
  expect(factsOf({ proxied: true }, KO)).toEqual({ proxied: '예' });
  expect(present([{ proxied: false }], EN).tables[0].rows).toEqual([['no']]);
});

test('rows keep their exact values, under every column that any row has', () => {
  const rows = [{ zone: 'a.test', sum: { edgeResponseBytes: 1234 } }, { status: 404 }];
  expect(present(rows, EN)).toEqual({
    headline: '2 rows',
    tables: [
      {
        columns: [
          { label: 'zone', kind: 'text' },
          { label: 'sum › edgeResponseBytes', kind: 'bytes' },
          { label: 'status', kind: 'text' },
        ],
        rows: [
          ['a.test', 1234, null],
          [null, null, 404],
        ],
      },
    ],
  });
});

test('a table has a title only where that tells it from another', () => {
  const titles = (value) => present({ headline: 'x', ...value }, EN).tables.map(({ title }) => title);
  const [rows, names] = [[{ name: 'a' }], Array.from({ length: 13 }, String)];
  expect(titles({ rows })).toEqual([undefined]);
  expect(titles({ before: rows, after: rows, names })).toEqual(['before', 'after', undefined]);
});

test('many keys are rows, in the unit of their parent', () => {
  const byZone = Object.fromEntries(Array.from({ length: 13 }, (_, index) => [`${index}.test`, index]));
  const [{ columns, rows }] = present({ transfer_bytes: byZone }, EN).tables;
  expect(columns.map(({ kind }) => kind)).toEqual(['text', 'bytes']);
  expect(rows).toHaveLength(13);
});

test.each([
  [{ error_percent: 6.421 }, 'error: 6.42%'],
  [{ a: 1, b: 2 }, 'Result'],
  [1234, '1,234'],
  [[], 'Nothing was found.'],
  [null, 'The program returned nothing.'],
])('with no headline, %j leads with "%s"', (value, headline) => {
  expect(present(value, EN).headline).toBe(headline);
});

test('prose leads with its first line, or the first sentence of a long one', () => {
  expect(prose('One.\nTwo.\n\nThree.')).toEqual({ headline: 'One.', paragraphs: ['Two.', 'Three.'] });
  expect(prose(`One. ${'x'.repeat(400)}`)).toEqual({ headline: 'One.', paragraphs: ['x'.repeat(400)] });
});

test('up to 500,000 values are laid out, and a long key counts for every value below it', () => {
  const names = Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [`name${n}`, n]));
  expect(present(Array(1_000).fill(Array(498).fill(1)), EN).headline).toBe('1,000 rows');
  for (const value of [Array(2_000_000).fill(1), [{ ['k'.repeat(1_000_000)]: names }]]) {
    expect(present(value, EN)).toEqual({ headline: expect.stringContaining('more than 500,000 values') });
  }
});

test('a text too long to lead is shown whole below a headline', () => {
  expect(present('x'.repeat(5_000), EN)).toEqual({ headline: 'Result', paragraphs: ['x'.repeat(5_000)] });
});

test.each([
  [{ error_percent: '12.5' }, { error: '12.50%' }],
  [{ size_bytes: '1500000' }, { size: '1.50 MB' }],
  [{ error_percent: 'NaN' }, { 'error percent': 'NaN' }],
  [{ error_percent: [12.5, 'NaN'] }, { error: '12.50%, NaN' }],
  [
    { revenue: '1234567.50', refund: '-0.125' },
    { revenue: '1,234,567.50', refund: '-0.125' },
  ],
  [{ total: '12345678901234567890.12' }, { total: '12,345,678,901,234,567,890.12' }],
  [
    { version: '1024.10', sku: '0012.5', big: '12345678901234567890' },
    { version: '1024.10', sku: '0012.5', big: '12345678901234567890' },
  ],
])('a figure that comes as text keeps its unit and its digits: %j', (value, facts) => {
  expect(factsOf(value)).toEqual(facts);
});

test.each([
  'pid',
  'blocking_pids',
  'blocked_by',
  'order_no',
  'orderNumber',
  'userID',
  'order',
  'txid',
  'yyyymmdd',
  '주문번호',
  '프로세스 ID',
])('a number under %s can be pasted', (key) =>
  expect(Object.values(factsOf({ [key]: 20270102001 }))).toEqual(['20270102001']),
);

test.each(['orders', 'paid', 'valid', 'per_customer', 'distinct_ids', 'number_of_rows', '주문수'])(
  'a number under %s is an amount',
  (key) => expect(Object.values(factsOf({ [key]: 19187 }))).toEqual(['19,187']),
);

test('money is a column of numbers, in a spreadsheet too', () => {
  const { tables } = present([{ net: '-1200.50' }, { net: '30' }], EN);
  expect(tables[0].columns).toEqual([{ label: 'net', kind: 'count' }]);
  expect(toCsv(tables).split('\r\n').slice(1, 3)).toEqual(['-1200.50', '30']);
});

test('a share never rounds to none or to all', () => {
  const shares = [99.996, 99.99996, 100, 100 - 1e-13, 0.001, -0.001, 0];
  expect(shares.map(formatPercent)).toEqual([
    '99.996%',
    '99.99996%',
    '100.00%',
    '100.00%',
    '<0.01%',
    '-0.001%',
    '0.00%',
  ]);
});
