import { expect, test } from 'vitest';
import { sayFinding } from './wording.ts';

const figure = { en: '5xx rate', ko: '5xx 에러율' };
const points = ['2027-01-02T12:58:00Z', '2027-01-02T12:59:00Z'].map((at) => ({ at }));
const finding = { onset: '2027-01-02T09:00:00Z', end: null, figure: 9, usual: 1, unit: 'percent', points };
const say = (asOf) => sayFinding(finding, figure, 'example.com', { asOf, timezone: 'UTC', language: 'en' });

test('a finding with no end is going on if it was read up to now', () => {
  expect(say('2027-01-02T13:01:00Z').en).toMatch(/has been 9.* since 09:00/);
});

test('of a past window, it is not known to be going on', () => {
  const { en, ko } = say('2027-01-04T08:00:00Z');
  expect(en).toMatch(/was 9.*had not ended by 2027-01-02 12:59/);
  expect(ko).not.toContain('아직 계속');
});
