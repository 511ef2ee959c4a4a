import { expect, test } from 'vitest';
import { nearestFirst, sayChange, timelineTable } from './onset.ts';

const ONSET = '2026-11-03T02:10:00Z';
const entry = (at: string) => ({
  at: `2026-11-${at}Z`,
  source: 'cloudflare',
  kind: null,
  actor: 'ops@example.com',
  summary: { en: 'deploy', ko: '배포' },
  target: null,
  difference: null,
  zone: 'example.com',
  hosts: [],
});

test('changes before an onset come ahead of nearer ones after it, and each says how far it was', () => {
  const times = ['03T02:30:00', '03T02:11:00', '01T01:00:00', '03T02:07:10', '02T21:00:00', '03T02:10:40'];
  const entries = nearestFirst(times.map(entry), ONSET);
  const said = (language) => timelineTable(entries, language, ONSET).rows.map(([, distance]) => distance);
  expect(said('en')).toEqual([
    'in the same minute',
    '3 minutes before',
    '5 hours before',
    '2 days before',
    '1 minute after',
    '20 minutes after',
  ]);
  expect(said('ko').slice(1, 5)).toEqual(['3분 전', '5시간 전', '2일 전', '1분 후']);
  expect(timelineTable(entries, 'en').columns.map(({ label }) => label)).toEqual(['Time', 'Who', 'What was done']);
});

test('a change names its target once', () => {
  const change = { ...entry('03T02:00:00'), target: 'example.com' };
  const summary = { en: 'Block AS64500 on example.com', ko: 'example.com에서 AS64500 차단' };
  expect(sayChange(change, 'en')).toBe('deploy example.com');
  expect([sayChange({ ...change, summary }, 'en'), sayChange({ ...change, summary }, 'ko')]).toEqual([
    summary.en,
    summary.ko,
  ]);
});
