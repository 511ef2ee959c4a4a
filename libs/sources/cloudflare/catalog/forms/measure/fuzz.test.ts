import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { OpsError } from '#libs/base';
import { findFault } from '#libs/forms';
import { holds, PLAIN } from '#test/cloudflare/plain-sums';
import { schemaFaults } from '#test/cloudflare/real-schema';
import { lastHours, useDemoAccounts } from '#test/cloudflare/recipes';
import { fuzz, FUZZING } from '#test/fuzz';
import { datasets } from '../datasets/index.ts';

const start = useDemoAccounts();
const referenceData = process.env.OPSGATE_REFERENCE_DATA;

/** One zone of each plan: Enterprise, Pro, Free and Business. */
const ZONES = ['example.com', 'example.org', 'example.net', 'many-records.example'];
const SCOPES = [
  ...ZONES.map((zone) => [zone]),
  ['api.example.com'],
  ['www.example.org', 'example.net', 'no-traffic.example'],
];
const RANGES = ['203.0.113.0/24', '198.51.100.32/27', '198.48.0.0/13', '2001:db8:c::/48', '2001:db8::/32'];
const TIMES = [
  { window: 'last 3 hours' },
  { window: 'last 2 hours', grain: '15m', compare: '1 day earlier' },
  { window: 'last 5 hours', grain: '2h' },
  { window: 'last 4 hours', grain: 'auto' },
  { window: 'last 3 hours', compare: 'the period before' },
  { window: 'today' },
  { window: '2026-09-10', grain: '1d' },
];

/** What a plan lacks, what is no longer kept, and what the data cannot tell. */
const REFUSALS = ['cloudflare_plan', 'cloudflare_window', 'form_unanswerable'];

const maybe = (arbitrary) => fc.oneof(fc.constant(undefined), arbitrary);
const rarely = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 4 }, arbitrary);

/** Conditions on values that the demo really has, so that most forms match something. */
function conditions(dataset, rows) {
  const ofField = ([field, { type, values, open, absent }]) => {
    const keys = [...new Set(rows.map(PLAIN[dataset.name].fields[field]))].filter(Boolean);
    const wide = /ip$|resolver/.test(field) ? RANGES : /^(?:originS|s)tatus$/.test(field) ? ['2xx', '5xx'] : [];
    const value = fc.constantFrom(...keys, ...wide).map((key) => (type === 'number' ? Number(key) : key));
    const test = (op, given) => fc.record({ field: fc.constant(field), op, values: given, not: fc.boolean() });
    const isText = !type && absent === undefined && !values && !open;
    const part = fc.constantFrom(...keys).map((key) => [key.slice(0, 5)]);
    return fc.oneof(
      test(fc.constant('is'), fc.uniqueArray(value, { minLength: 1, maxLength: 2 })),
      ...(type ? [test(fc.constantFrom('over', 'atLeast', 'under', 'atMost'), fc.tuple(value))] : []),
      ...(isText ? [test(fc.constantFrom('contains', 'startsWith'), part)] : []),
      ...(isText
        ? [
            test(
              fc.constant('endsWith'),
              fc.constantFrom(...keys).map((key) => [key.slice(-3)]),
            ),
          ]
        : []),
      ...(keys.length < new Set(rows.map(PLAIN[dataset.name].fields[field])).size
        ? [test(fc.constant('set'), fc.constant([]))]
        : []),
    );
  };
  return fc.oneof(...Object.entries(dataset.fields).map(ofField));
}

function forms(dataset, account) {
  const condition = conditions(dataset, PLAIN[dataset.name].rows(account, ZONES, lastHours(6)));
  const measure = fc.constantFrom(...Object.keys(dataset.measures));
  const threshold = fc.record({
    field: measure,
    op: fc.constantFrom('over', 'atLeast', 'under', 'atMost'),
    values: fc.tuple(fc.constantFrom(5, 300, 20_000)),
  });
  return fc
    .record({
      scope: dataset.scope ? fc.constantFrom(...SCOPES) : fc.constant(undefined),
      show: maybe(fc.uniqueArray(measure, { minLength: 1, maxLength: 2 })),
      where: maybe(fc.array(condition, { minLength: 1, maxLength: 2 })),
      share: rarely(fc.tuple(condition)),
      by: maybe(fc.uniqueArray(fc.constantFrom(...Object.keys(dataset.fields)), { minLength: 1, maxLength: 2 })),
      having: rarely(fc.tuple(threshold)),
      order: rarely(
        fc.record(
          { by: fc.oneof(measure, fc.constantFrom('change', 'share')), direction: fc.constantFrom('asc', 'desc') },
          { requiredKeys: ['direction'] },
        ),
      ),
      top: rarely(fc.integer({ min: 1, max: 4 })),
      count: rarely(fc.constant(true)),
      time: fc.constantFrom(...TIMES),
    })
    .map(({ time, ...parts }) => JSON.parse(JSON.stringify({ of: dataset.name, ...parts, ...time })))
    .filter((form) => !findFault(form, dataset));
}

const rounded = (value) => (typeof value === 'number' ? Number(value.toPrecision(9)) + 0 : value);

/** Compares every figure of the data, and the choice of its groups, with plain sums. */
function check(account, { form, data, notices, complete }, dataset) {
  const { fields, measures, rows: rowsOf } = PLAIN[form.of];
  const { where = [], share, by = [], having = [], order } = form;
  const fromTotals = notices.some((text) => /daily totals|일별 집계/.test(text)) || 'visitors' in data.total;
  const meets = (some) => (row) => some.every((each) => holds(fields[each.field](row), each));
  const inScope = (row) =>
    !form.scope ||
    form.scope.some((name) => name === row.zone || name === (row.queryName ?? row.clientRequestHTTPHost));
  const [now, before] = [data.window, data.compared_window].map(
    (window) =>
      window &&
      rowsOf(account, data.coverage?.read, { since: Date.parse(window.from), until: Date.parse(window.to) })
        .filter((row) => form.of !== 'traffic' || fromTotals || row.requestSource === 'eyeball')
        .filter((row) => inScope(row) && meets(where)(row)),
  );

  const names = Object.keys(data.total).filter((name) => name in measures);
  const secondsOf = ({ from, to }) => (Date.parse(to) - Date.parse(from)) / 1000;
  function figures(rows, seconds = secondsOf(data.window)) {
    const all = Object.fromEntries(names.map((name) => [name, measures[name](rows, seconds)]));
    const part = share && measures[names[0]](rows.filter(meets(share)));
    return { ...all, ...(share && { part, share: all[names[0]] ? ((part ?? 0) * 100) / all[names[0]] : null }) };
  }
  function expectFigures(entry, rows, skip = /^$/, seconds?) {
    for (const [name, value] of Object.entries(figures(rows, seconds))) {
      // A percentile or a unique count is rightly unknown where several zones or values would have to be merged.
      const isUnmerged =
        entry[name] === null && /P\d\d|visitors/.test(name) && (!complete || data.coverage?.read.length > 1);
      if (isUnmerged || skip.test(name)) continue;
      expect(rounded(entry[name]), name).toBe(rounded(value));
    }
  }
  function expectPoints(points, rows) {
    for (const [index, point] of (points ?? []).entries()) {
      const [since, until] = [point.at, points[index + 1]?.at ?? data.window.to].map(Date.parse);
      expectFigures(
        point,
        rows.filter(({ time }) => time >= since && time < until),
        /growth/i,
        (until - Math.max(since, Date.parse(data.window.from))) / 1000,
      );
    }
  }
  expectFigures(data.total, now);
  if (before) expectFigures(data.total.before, before);
  expectPoints(data.points, now);
  if (by.length === 0) return;

  const idOf = (read) => JSON.stringify(by.map(read));
  const [groups, earlier] = [now, before ?? []].map((rows) =>
    Map.groupBy(rows, (row) => idOf((name) => fields[name](row))),
  );
  for (const group of data.groups) {
    const id = idOf((name) => group[name]);
    expectFigures(group, groups.get(id) ?? []);
    if (before) expectFigures(group.before, earlier.get(id) ?? []);
    expectPoints(group.points, groups.get(id) ?? []);
  }

  // No group that was left out should have been shown before one that is.
  if (!complete) return;
  const rankedBy = order?.by ?? names[0];
  const rankOf = (id) => {
    const [own, other] = [groups, earlier].map((all) => figures(all.get(id) ?? []));
    const lead = share ? 'share' : names[0];
    const value =
      rankedBy !== 'change'
        ? own[rankedBy]
        : own[lead] === null || other[lead] === null
          ? null
          : own[lead] - other[lead];
    return value === null ? Infinity : rounded(order?.direction === 'asc' ? value : -value);
  };
  const qualifies = (id) => having.every((each) => holds(String(figures(groups.get(id))[each.field] ?? ''), each));
  const amount =
    form.count && having.length === 0 && (share ? 'part' : names.find((name) => dataset.measures[name].adds));
  const hasAny = (id) => !amount || figures(groups.get(id))[amount] > 0;
  const qualifying = [...groups.keys()].filter(
    (id) => qualifies(id) && hasAny(id) && !(form.count && id.includes('""')),
  );
  const shown = data.groups.map((group) => idOf((name) => group[name]));
  expect(shown.map(rankOf)).toEqual(shown.map(rankOf).sort((a, b) => (a === b ? 0 : a - b)));
  const isFull = shown.length >= (form.top ?? (form.grain ? 5 : 20));
  const missed = qualifying.filter(
    (id) => !shown.includes(id) && (isFull ? rankOf(id) < rankOf(shown.at(-1)) : rankOf(id) < 0),
  );
  expect(missed).toEqual([]);
  if (!form.count || (by.join() === dataset.scope && having.length > 0)) return;
  expect(data.count).toBe(qualifying.length);
}

describe('random forms', FUZZING, () => {
  const sent = new Map();

  test('the plain sums know every field and measure', () => {
    for (const { name, fields, measures } of datasets) {
      expect(Object.keys(PLAIN[name].fields).sort()).toEqual(Object.keys(fields).sort());
      expect(Object.keys(PLAIN[name].measures).sort()).toEqual(Object.keys(measures).sort());
    }
  });

  test.each(datasets.map((dataset) => [dataset.name, dataset]))(
    '%s agrees with plain sums, on every plan',
    async (name, dataset) => {
      const { read, demo } = await start();
      await read({ of: 'traffic', scope: SCOPES.flat(), window: 'last 1 hour' });
      await read({ of: 'storage' });
      const outcomes = [];
      await fuzz(
        fc.tuple(forms(dataset, demo.account), fc.constantFrom('en', 'ko')),
        name === 'traffic' ? 40 : 10,
        async ([form, language]) => {
          demo.requests.length = 0;
          const result = await read(form, { timezone: 'Asia/Seoul', language }).catch((error) => error);
          for (const { body } of demo.requests) if (body) sent.set(JSON.stringify(body), body);
          outcomes.push(result instanceof Error);
          if (result instanceof OpsError && REFUSALS.includes(result.code)) return;
          if (result instanceof Error) throw result;
          expect(demo.requests.length, 'calls for each zone').toBeLessThanOrEqual(2 * (form.scope?.length ?? 1));
          check(demo.account, result, dataset);
          expect(JSON.stringify(result.answer)).not.toMatch(/undefined|NaN|Infinity|\[object/);
        },
      );
      expect(outcomes.filter(Boolean).length, 'most forms are answered').toBeLessThan(outcomes.length * 0.4);
    },
  );

  test.skipIf(!referenceData)("every query that they made is valid in Cloudflare's schema", () => {
    expect(sent.size).toBeGreaterThan(80);
    expect(schemaFaults(sent.values())).toEqual([]);
  });
});
