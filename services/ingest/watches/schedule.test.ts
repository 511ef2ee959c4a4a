import { expect, test } from 'vitest';
import { gapsOf, latestRun, nextRun, runsFrom } from './schedule.ts';

const short = (ms) => new Date(ms).toISOString().slice(0, 16);
const after = (schedule, time, count) =>
  runsFrom(schedule, nextRun(schedule, Date.parse(`${time}Z`)), count).map(short);
const inNewYork = (cron) => ({ cron, timezone: 'America/New_York' });

test.for([
  ['nine o’clock stays nine', '0 9 * * *', '2027-03-13T00:00', ['2027-03-13T14:00', '2027-03-14T13:00']],
  [
    'a skipped time runs once',
    '30 2 * * *',
    '2027-03-14T00:00',
    [expect.stringContaining('2027-03-14T07:'), '2027-03-15T06:30'],
  ],
  ['a repeated time runs once', '30 1 * * *', '2027-11-07T00:00', ['2027-11-07T05:30', '2027-11-08T06:30']],
  ['and not again from the repeated hour', '30 1 * * *', '2027-11-07T06:10', ['2027-11-08T06:30']],
  ['the 31st skips short months', '0 9 31 * *', '2027-01-31T15:00', ['2027-03-31T13:00', '2027-05-31T13:00']],
  ['the last day does not', '0 9 L * *', '2028-01-31T15:00', ['2028-02-29T14:00', '2028-03-31T13:00']],
])('%s', ([, cron, from, runs]) => {
  expect(after(inNewYork(cron), from, runs.length)).toEqual(runs);
});

test.for([
  inNewYork('0 9 30 2 *'),
  inNewYork('* * * * * *'),
  inNewYork('61 9 * * *'),
  { everyMs: 60_000, until: '2026-01-01T00:00:00Z' },
])('%j is refused', (schedule) => {
  expect(() => gapsOf(schedule, Date.parse('2027-01-01'))).toThrow(/schedule/);
});

test.for([
  [{ everyMs: 300_000 }, '2027-11-07T15:00'],
  [inNewYork('0 9 * * *'), '2027-11-07T14:00'],
  [inNewYork('0 9 * * 6'), '2027-11-06T13:00'],
  [{ everyMs: 300_000, until: '2027-11-07T01:02:00Z' }, '2027-11-07T01:00'],
])('after a day’s outage, %j runs once, for %s', ([schedule, planned]) => {
  expect(short(latestRun(schedule, Date.parse('2027-11-06T13:00Z'), Date.parse('2027-11-07T15:03Z')))).toBe(planned);
});
