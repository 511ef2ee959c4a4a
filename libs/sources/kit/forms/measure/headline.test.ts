import { expect, test } from 'vitest';
import { Form } from '#libs/messages';
import { planMeasure, presentMeasure } from './index.ts';

const CLOCK = { asOf: '2026-11-03T06:00:00Z', timezone: 'UTC' };
const jobs = {
  en: 'jobs',
  ko: '작업',
  kind: 'dataset',
  name: 'jobs',
  scope: 'cluster',
  fields: { cluster: { en: 'cluster', ko: '클러스터' }, queue: { en: 'queue', ko: '큐' } },
  measures: { runs: { en: 'runs', ko: '실행 수', unit: 'count', adds: true, of: { quantity: 'runs' } } },
};
const entry = (runs, ...keys) => ({ keys, figures: { runs } });

/** The answers in English and in Korean. */
function present(form, measured) {
  const plan = planMeasure(jobs, Form.parse({ of: 'jobs', ...form }), CLOCK);
  const all = { plan, total: entry(100), count: measured.groups?.length, isCountExact: true, ...measured };
  const scope = { en: '5 clusters', ko: '클러스터 5개' };
  return ['en', 'ko'].map((language) => presentMeasure(all, scope, { ...CLOCK, language }));
}
const headlines = (form, measured) => present(form, measured).map(({ headline }) => headline);

test('a leader is named with its kind, its total is said once, and the events with no value do not lead', () => {
  const [en, ko] = present({ by: ['queue'] }, { groups: [entry(60, ''), entry(30, 'mail'), entry(10, 'sms')] });
  expect(en.headline).toBe('The queue with the most runs across 5 clusters is mail: 30 of 100 (30.00%).');
  expect(ko.headline).toBe('클러스터 5개: 실행 수가 가장 많은 큐는 mail이며, 전체 100 중 30 (30.00%)입니다.');
  expect(en.facts).toEqual([]);
});

test('a tie is not called a lead', () => {
  const [en] = headlines({ by: ['queue'] }, { groups: [entry(50, 'mail'), entry(50, 'sms')] });
  expect(en).toMatch(/It is tied with another\.$/);
});

test('a threshold is said as what the groups have', () => {
  const form = (op, bound) => ({ by: ['cluster'], having: [{ field: 'runs', op, values: [bound] }] });
  expect(headlines(form('is', 0), { groups: [entry(0, 'a'), entry(0, 'b')], members: 5 })).toEqual([
    '2 of 5 clusters have no runs.',
    '클러스터 5개: 실행 수가 0인 클러스터는 2개입니다.',
  ]);
  expect(headlines(form('over', 50), { groups: [entry(60, 'a')], members: 5 })[0]).toBe(
    '1 of 5 clusters has over 50 runs.',
  );
});

test('periods of different lengths are compared by the hour too', () => {
  const total = { ...entry(60), before: { runs: 3_360 } };
  const [{ paragraphs }] = present({ window: 'today', compare: 'last 7 days' }, { total });
  expect(paragraphs).toEqual([expect.stringContaining('The average per hour is 10, against 20.')]);
});

test('a ranking with a threshold is answered by its leader', () => {
  const form = { by: ['queue'], having: [{ field: 'runs', op: 'over', values: [20] }], order: { direction: 'asc' } };
  expect(headlines(form, { groups: [entry(30, 'mail'), entry(60, 'sms')] })).toEqual([
    'The queue with the fewest runs across 5 clusters, among those with over 20 runs, is mail: 30 of 100 (30.00%).',
    '클러스터 5개: 실행 수가 20 초과인 큐 중 실행 수가 가장 적은 큐는 mail이며, 전체 100 중 30 (30.00%)입니다.',
  ]);
});
