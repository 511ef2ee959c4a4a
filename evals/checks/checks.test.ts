import { expect, test } from 'vitest';
import { answers, covers, lists, pairs, ranks, readAnswer, states } from './index.ts';

const read = (text, windows = []) =>
  readAnswer('404s on a.test?', { text: `${text}\n\nrecipe x · 77 API calls`, evidence: { windows } });

const ZONES = ['a.test', 'b.test', 'c.test', ['xn--bj0bj06e.test', '한글.test']];
const DUMP = Array.from({ length: 20 }, (_, index) => `row  ${1230 + index}`).join('\n');
const TWO = [
  ['a.test', 10],
  ['b.test', 20],
];

const checks = {
  count: {
    check: answers(1234),
    right: [
      '1,234 requests',
      '404 응답은 1234건입니다.',
      '404s in the last 6 hours\n\nrequests  1,234',
      '1,234.',
      '1,234: +5%',
    ],
    wrong: ['1,235', '11,234', '1,234 MB', '1,234%', 'host-1234', `Result\n\n${DUMP}`, '99 of them\n\nother  1,234'],
  },
  'count that the footer holds': { check: states(77), right: ['77 zones'], wrong: ['No zones'] },
  'count that a date holds': { check: states(12), right: ['12개'], wrong: ['2026-12-12 12:12', '12시간', '12 hours'] },
  bytes: {
    check: answers(1_234_567_890, 'bytes'),
    right: ['1.23 GB', '1.2GB를 전송', '1.15 GiB', '1,234,567,890 bytes'],
    wrong: ['1.24 GB', '1.23 MB', '1 GB', '1.23'],
  },
  percent: {
    check: answers(12.345, 'percent'),
    right: ['12.35%', '12.3 %', '12%'],
    wrong: ['0.12%', '12.5%', '87.66% in all\n\nrest  12.35%'],
  },
  measure: { check: answers(181.26, 'measure'), right: ['181ms', '181.3 ms', '$181.26'], wrong: ['182 ms'] },
  list: {
    check: lists(['b.test', ZONES[3]], ZONES),
    right: [
      'B.test, 한글.test입니다',
      'Beside a.test\n\nb.test\nxn--bj0bj06e.test',
      'b.test and 한글.test.\n\nc.test  ok',
    ],
    wrong: ['b.test', 'www.b.test, 한글.test', '2 zones\n\nb.test\nc.test\n한글.test'],
  },
  ranking: {
    check: ranks(['b.test', 'c.test'], ZONES),
    right: ['b.test leads\n\nb.test\nc.test\na.test'],
    wrong: ['c.test, b.test', 'b.test', 'a.test, b.test, c.test'],
  },
  pairs: {
    check: pairs(TWO),
    right: ['b.test  20\na.test  10', '10 on a.test and 20 on b.test', 'a.test had 10 (5%), b.test 20'],
    wrong: ['a.test  20\nb.test  10', 'a.test had 20, b.test 10', 'a.test  10'],
  },
};

test.each(Object.entries(checks))(
  'a %s passes in any fair shape, and only when right',
  (_, { check, right, wrong }) => {
    expect([...right, ...wrong].filter((text) => check(read(text)) === undefined)).toEqual(right);
  },
);

test("a form's reading is no part of its answer", () => {
  const text = 'Zones · not b.test\nc.test is paused.\n\nform · 1 API call';
  const reading = readAnswer('', { text, form: { of: 'zones' }, evidence: { windows: [] } });
  expect(reading.sections).toEqual(['c.test is paused.']);
});

test('a window may be split, but not moved, widened or left with a gap', () => {
  const at = (hour) => Date.UTC(2026, 8, 15, hour);
  const windowOf = ([from, to]) => ({ from: new Date(at(from)).toISOString(), to: new Date(at(to)).toISOString() });
  const passes = (...spans) => covers({ since: at(0), until: at(24) })(read('', spans.map(windowOf))) === undefined;
  expect([passes([0, 24]), passes([12, 24], [0, 12], [0, 24])]).toEqual([true, true]);
  expect([passes(), passes([9, 33]), passes([-24, 24]), passes([0, 11], [12, 24])]).not.toContain(true);
});
