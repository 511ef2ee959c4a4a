import { describe, expect, test } from 'vitest';
import { formatInstant } from '#libs/base';
import { resolveComparison, resolvePeriod, resolveRange, resolveWindows } from './index.ts';

/** Wednesday 2027-01-06, 10:30. */
const SEOUL = { asOf: '2027-01-06T01:30:00Z', timezone: 'Asia/Seoul' };
const inNewYork = (asOf: string) => ({ asOf, timezone: 'America/New_York' });

const shown = ({ from, to }: { from?: string; to?: string }, { timezone } = SEOUL) =>
  [from, to].map((end) => (end ? formatInstant(end, timezone).slice(2).replace(' 00:00', '') : 'open')).join(' > ');
const hoursOf = ({ from, to }) => (Date.parse(to) - Date.parse(from)) / 3_600_000;
const rows = (table: string) =>
  table
    .trim()
    .split('\n')
    .map((row) => row.trim().split(' | '));

test.each(
  rows(`
    today | 27-01-06 > 27-01-06 10:30
    yesterday | 27-01-05 > 27-01-06
    yesterday UTC | 27-01-05 09:00 > 27-01-06 09:00
    today PT | 27-01-05 17:00 > 27-01-06 10:30
    last week | 26-12-28 > 27-01-04
    last month | 26-12-01 > 27-01-01
    past month | 26-12-06 10:30 > 27-01-06 10:30
    last quarter | 26-10-01 > 27-01-01
    Q3 | 26-07-01 > 26-10-01
    January | 27-01-01 > 27-01-06 10:30
    last January | 26-01-01 > 26-02-01
    the weekend | 27-01-02 > 27-01-04
    Wednesday | 27-01-06 > 27-01-06 10:30
    last Wednesday | 26-12-30 > 26-12-31
    지난주 화요일 | 26-12-29 > 26-12-30
    the 31st | 26-12-31 > 27-01-01
    Feb 29 | 24-02-29 > 24-03-01
    last night | 27-01-05 18:00 > 27-01-06 06:00
    새벽 | 27-01-06 > 27-01-06 06:00
    오후 | 27-01-05 12:00 > 27-01-05 18:00
    since 23:00 | 27-01-05 23:00 > 27-01-06 10:30
    11시부터 | 27-01-05 23:00 > 27-01-06 10:30
    오늘 9시부터 | 27-01-06 09:00 > 27-01-06 10:30
    1시~2시10분 | 27-01-06 01:00 > 27-01-06 02:10
    2pm to 5pm | 27-01-05 14:00 > 27-01-05 17:00
    9am to 5pm | 27-01-06 09:00 > 27-01-06 10:30
    yesterday 11pm to 1am | 27-01-05 23:00 > 27-01-06 01:00
    11pm to 1am today | 27-01-05 23:00 > 27-01-06 01:00
    어젯밤 1시~2시 | 27-01-06 01:00 > 27-01-06 02:00
    Friday 14:00-15:30 | 27-01-01 14:00 > 27-01-01 15:30
    Friday to Monday | 27-01-01 > 27-01-05
    Dec 28 to Jan 2 | 26-12-28 > 27-01-03
    Nov to Dec 2025 | 25-11-01 > 26-01-01
    13:05 to 13:40 UTC | 27-01-05 22:05 > 27-01-05 22:40
    after Monday | 27-01-05 > 27-01-06 10:30
    until 9am | 27-01-06 > 27-01-06 09:00
    before 02:10 | 27-01-05 02:10 > 27-01-06 02:10
    02:10 전후 | 27-01-06 01:40 > 27-01-06 02:40
    2 hours ago | 27-01-06 08:00 > 27-01-06 09:00
    now | 27-01-06 10:15 > 27-01-06 10:30
    recently | 27-01-05 10:30 > 27-01-06 10:30`),
)('%s is %s', (words, window) => {
  expect(shown(resolvePeriod(words, SEOUL))).toBe(window);
});

test.each(
  rows(`
    this month | 27-01-01 > 27-02-01
    next 30 days | 27-01-06 10:30 > 27-02-05 10:30
    before coming March | open > 27-03-01
    until coming Friday | open > 27-01-09
    next Wednesday | 27-01-13 > 27-01-14
    after 2027-06-30 | 27-07-01 > open`),
)('the whole of %s is %s', (words, range) => {
  expect(shown(resolveRange(words, SEOUL))).toBe(range);
});

test.each(
  rows(`
    tomorrow | in the future
    this afternoon | in the future
    from today to 3 days ago | empty
    Feb 30 | no such date as February 30
    2026-02-29 | no such date
    어제 3시부터 | 03:00 or 15:00
    2 weeks ago | the day 2026-12-23
    before March | From when
    last 9999999 years | 100 years
    9999999 months ago | 100 years
    9999999 days ago | 100 years
    teatime | not a period`),
)('%s asks back', (words, question) => {
  expect(() => resolvePeriod(words, SEOUL)).toThrow(
    expect.objectContaining({ failure: 'clarify', message: expect.stringContaining(question) }),
  );
});

describe('a comparison', () => {
  test.each(
    rows(`
      today | yesterday | 27-01-05 > 27-01-05 10:30
      today | the period before | 27-01-05 > 27-01-05 10:30
      today | last week | 26-12-30 > 26-12-30 10:30
      this week | last week | 26-12-28 > 26-12-30 10:30
      since Monday | last week | 26-12-28 > 26-12-30 10:30
      this month | November | 26-11-01 > 26-11-06 10:30
      this morning | yesterday morning | 27-01-05 > 27-01-05 10:30
      since 09:00 | since yesterday 09:00 | 27-01-05 09:00 > 27-01-05 10:30
      December | November | 26-11-01 > 26-12-01
      November | October | 26-10-01 > 26-11-01
      November | the period before | 26-10-01 > 26-11-01
      November | 1 month earlier | 26-10-01 > 26-11-01
      Dec 28 to Dec 30 | the period before | 26-12-25 > 26-12-28
      the weekend | the period before | 26-12-26 > 26-12-28
      last 3 hours | the period before | 27-01-06 04:30 > 27-01-06 07:30
      last hour | yesterday | 27-01-05 09:30 > 27-01-05 10:30
      last 7 days | last week | 26-12-23 10:30 > 26-12-30 10:30
      today | last 7 days | 26-12-30 10:30 > 27-01-06 10:30
      today | December | 26-12-01 > 27-01-01
      last 7 days | yesterday | 27-01-05 > 27-01-06
      last 7 days | last 30 days | 26-12-07 10:30 > 27-01-06 10:30
      yesterday 2pm to 5pm | 그저께 | 27-01-04 14:00 > 27-01-04 17:00
      yesterday | a week ago | 26-12-29 > 26-12-30
      yesterday | last month | 26-12-05 > 26-12-06
      last week | 2 weeks ago | 26-12-21 > 26-12-28
      now | an hour ago | 27-01-06 09:15 > 27-01-06 09:30`),
  )('of %s with %s reads %s', (window, compare, compared) => {
    expect(shown(resolveComparison(compare, window, SEOUL))).toBe(compared);
  });

  test('cuts the first period when the second is still running', () => {
    const { window, compared } = resolveWindows('yesterday', 'today', SEOUL);
    expect([shown(window), shown(compared)]).toEqual(['27-01-05 > 27-01-05 10:30', '27-01-06 > 27-01-06 10:30']);
    expect(() => resolveComparison('today', 'yesterday', SEOUL)).toThrow('still running');
  });

  test('does not run past the end of a shorter month', () => {
    const clock = { ...SEOUL, asOf: '2027-03-30T01:30:00Z' };
    for (const compare of ['last month', '1 month earlier', 'the period before']) {
      expect(shown(resolveComparison(compare, 'this month', clock))).toBe('27-02-01 > 27-03-01');
    }
  });

  test.each(['today', 'Wednesday', 'Jan 6'])('of today with %s asks back', (compare) => {
    expect(() => resolveComparison(compare, 'today', SEOUL)).toThrow('the same');
  });
});

describe('when the clocks change', () => {
  test('a day has 23 or 25 hours, and 7 days back are 168', () => {
    expect(hoursOf(resolvePeriod('yesterday', inNewYork('2027-03-15T16:00:00Z')))).toBe(23);
    expect(hoursOf(resolvePeriod('yesterday', inNewYork('2027-11-08T16:00:00Z')))).toBe(25);
    expect(hoursOf(resolvePeriod('last 7 days', inNewYork('2027-11-08T16:00:00Z')))).toBe(168);
  });

  test('a skipped time moves on an hour, and a repeated one is the first', () => {
    expect(resolvePeriod('since 02:30', inNewYork('2027-03-14T16:00:00Z')).from).toBe('2027-03-14T07:30:00Z');
    expect(resolvePeriod('since 01:30', inNewYork('2027-11-07T16:00:00Z')).from).toBe('2027-11-07T05:30:00Z');
  });

  test.each(['yesterday', '1 day earlier'])('today and %s end at the same time on the clock', (compare) => {
    const clock = inNewYork('2027-03-14T16:00:00Z');
    expect(shown(resolveComparison(compare, 'today', clock), clock)).toBe('27-03-13 > 27-03-13 12:00');
  });

  test('a day begins at 01:00 where midnight is skipped', () => {
    const clock = { asOf: '2026-09-07T16:00:00Z', timezone: 'America/Santiago' };
    expect(shown(resolvePeriod('yesterday', clock), clock)).toBe('26-09-06 01:00 > 26-09-07');
  });
});
