import { expect, test } from 'vitest';
import { drillDowns } from './drill-downs.ts';

const words = (en) => ({ en, ko: en });
const fields = { zone: words('zone'), path: words('path'), status: words('status'), country: words('country') };
const parts = { topics: [], examples: [], fields, scope: 'zone', drillDowns: ['zone', 'path', 'status', 'country'] };
const traffic = {
  ...parts,
  ...words('traffic'),
  name: 'traffic',
  kind: 'dataset',
  measures: { requests: { ...words('requests'), unit: 'count' } },
};
const records = { ...parts, ...words('records'), name: 'records', kind: 'resource' };
const ASKER = { asOf: '2026-09-15T03:00:00Z', timezone: 'UTC', language: 'en' };
const ERRORS = {
  of: 'traffic',
  scope: ['example.com'],
  where: [{ field: 'status', op: 'is', values: ['5xx'] }],
  window: 'last 3 hours',
};

const offered = (form, subject = traffic) =>
  Object.fromEntries(drillDowns(form, subject, ASKER).map((choice) => [choice.label, choice.form]));

test('each drill-down changes one thing, and keeps the scope, the filter and the window', () => {
  expect(offered(ERRORS)).toStrictEqual({
    'By path': { ...ERRORS, by: ['path'] },
    'By status': { ...ERRORS, by: ['status'] },
    'By country': { ...ERRORS, by: ['country'] },
    'Over time': { ...ERRORS, grain: 'auto' },
    'Compare with the period before': { ...ERRORS, compare: 'the period before' },
    'Widen to last 24 hours': { ...ERRORS, window: 'last 24 hours' },
  });
});

test('a new grouping replaces the old one, with its order and its limit', () => {
  const choices = offered({ ...ERRORS, by: ['path'], order: { direction: 'asc' }, top: 3 });
  expect(choices['By country']).toStrictEqual({ ...ERRORS, by: ['country'] });
  expect(choices).not.toHaveProperty('By path');
});

test('a field that has one value is not offered', () => {
  const labels = Object.keys(offered({ ...ERRORS, where: [{ field: 'status', op: 'is', values: ['404'] }] }));
  expect(labels.filter((label) => label.startsWith('By'))).toEqual(['By path', 'By country']);
});

test('a threshold is never dropped', () => {
  const having = [{ field: 'requests', op: 'over', values: [1_000] }];
  const choices = Object.values(offered({ ...ERRORS, by: ['path'], having }));
  expect(choices).toMatchObject([{ having }, { having }]);
});

test.each([
  ['last 24 hours', ['last 7 days']],
  ['last 168 hours', ['last 30 days']],
  ['last 720 hours', []],
])('%s widens to %j', (window, wider) => {
  const windows = Object.values(offered({ ...ERRORS, window })).map((form) => form.window);
  expect(windows.filter((each) => each !== window)).toEqual(wider);
});

test('a list is offered only what a list can do', () => {
  expect(Object.keys(offered({ of: 'records', scope: 'all' }, records))).toEqual(['By zone', 'By path', 'By status']);
});

test('one thing is not offered to be counted by groups', () => {
  const zones = { ...records, name: 'zones', scope: 'self' };
  expect(offered({ of: 'zones', scope: ['example.com'] }, zones)).toEqual({});
  expect(offered({ of: 'zones', scope: 'all' }, zones)).toHaveProperty('By status');
});

test('a rate is not divided by the field that it compares', () => {
  const rated = { ...traffic, measures: { errorRate: { ...words('error rate'), unit: 'percent', splits: 'status' } } };
  const labels = Object.keys(offered({ of: 'traffic', scope: ['example.com'], show: ['errorRate'] }, rated));
  expect(labels.filter((label) => label.startsWith('By'))).toEqual(['By path', 'By country']);
});
