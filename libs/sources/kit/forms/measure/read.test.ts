import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Form } from '#libs/messages';
import { fuzz } from '#test/fuzz';
import { testRun } from '#test/gate';
import { measureData, planMeasure, presentMeasure, readMeasure } from './index.ts';
import { boundariesOf } from './intervals.ts';

const words = (en) => ({ en, ko: en });
const jobs = {
  ...words('jobs'),
  kind: 'dataset',
  name: 'jobs',
  scope: 'cluster',
  fields: { cluster: words('cluster'), queue: words('queue') },
  measures: {
    runs: { ...words('runs'), unit: 'count', adds: true, of: { quantity: 'runs' } },
    p95: { ...words('p95 wait'), unit: 'ms', of: { quantity: 'p95', kind: 'whole' } },
  },
};

/** Reads from clusters that each have some runs in each queue, and that send at most `limit` rows. */
async function read(given, clusters, limit = Infinity) {
  const pageOf = ({ by, where, quantities, top }, counts, member) => {
    const all = counts
      .map((runs, index) => ({ cluster: member, queue: `q${index}`, runs }))
      .filter((row) => row.runs > 0 && where.every(({ field, values }) => values.includes(row[field])));
    const rows = [...Map.groupBy(all, (row) => by.map((name) => row[name]).join()).values()]
      .map((own) => ({ keys: by.map((name) => own[0][name]), runs: own.reduce((sum, { runs }) => sum + runs, 0) }))
      .sort((a, b) => b.runs - a.runs)
      .map(({ keys, runs }) => ({ keys, amounts: quantities.map(() => runs) }));
    const most = Math.min(limit, top ?? Infinity);
    return { member, rows: rows.slice(0, most), cut: by.length > 0 && rows.length >= most ? 'tail' : undefined };
  };
  const members = clusters.map((_, index) => `c${index}`);
  const store = {
    members: () => members,
    read: async (queries) =>
      queries.map((query) => clusters.map((counts, index) => pageOf(query, counts, members[index]))),
  };
  const { run, evidence } = testRun({});
  const measured = await readMeasure(run, planMeasure(jobs, Form.parse({ of: 'jobs', ...given }), run), store);
  return { data: measureData(measured), answer: presentMeasure(measured, undefined, run), ...evidence() };
}

describe('cut lists', () => {
  test('a result that is called complete has the true leaders, with their true figures', async () => {
    const clusters = fc.array(fc.array(fc.nat(50), { minLength: 7, maxLength: 7 }), { minLength: 1, maxLength: 3 });
    const choice = fc.oneof(
      fc.record({ top: fc.integer({ min: 1, max: 3 }) }),
      fc.nat(90).map((least) => ({ having: [{ field: 'runs', op: 'atLeast', values: [least] }] })),
      fc.constant({ count: true }),
    );
    const verdicts = new Set();
    await fuzz(fc.tuple(clusters, choice, fc.integer({ min: 4, max: 6 })), 150, async ([all, chosen, limit]) => {
      const [cut, truth] = await Promise.all(
        [limit, Infinity].map((rows) => read({ by: ['queue'], ...chosen }, all, rows)),
      );
      verdicts.add(cut.complete);
      expect(cut.data.total).toEqual(truth.data.total);
      if (!cut.complete) return;
      expect(cut.data.groups.map(({ runs }) => runs)).toEqual(truth.data.groups.map(({ runs }) => runs));
      expect([null, truth.data.count]).toContain(cut.data.count);
    });
    expect(verdicts).toEqual(new Set([true, false]));
  });

  test("a leader that one cluster's list has cut off is read again", async () => {
    const { data, complete } = await read(
      { by: ['queue'], top: 1 },
      [
        [90, 3, 2, 1],
        [1, 4, 3, 2],
      ],
      3,
    );
    expect([data.groups, complete]).toEqual([[{ queue: 'q0', runs: 91 }], true]);
  });

  test('a count is only a floor, and the least is refused', async () => {
    const counts = [[9, 8, 7, 6]];
    const { data, answer, complete } = await read({ by: ['queue'], count: true }, counts, 3);
    expect([data.count, answer.headline, complete]).toEqual([null, 'At least 3 queues.', false]);
    for (const low of [{ order: { direction: 'asc' } }, { having: [{ field: 'runs', op: 'under', values: [7] }] }]) {
      await expect(read({ by: ['queue'], ...low }, counts, 3)).rejects.toThrow('cannot tell which have the least');
    }
  });
});

describe('groups with no events', () => {
  const none = { having: [{ field: 'runs', values: [0] }] };

  test('are known among the members of the scope, and are not counted as having any', async () => {
    expect((await read({ by: ['cluster'], ...none }, [[5], [0]])).data.groups).toEqual([{ cluster: 'c1', runs: 0 }]);
    expect((await read({ by: ['cluster'], count: true }, [[5], [0]])).data.count).toBe(1);
  });

  test('cannot be listed for any other field', async () => {
    await expect(read({ by: ['queue'], ...none }, [[5, 0]])).rejects.toThrow('cannot list those that had none');
  });
});

describe('percentiles', () => {
  const clusters = [
    [5, 6],
    [0, 7],
  ];

  test('are never merged', async () => {
    await expect(read({ show: ['p95'] }, clusters)).rejects.toThrow('cannot be merged');
    const { data, complete } = await read({ show: ['p95'], by: ['cluster'] }, clusters);
    expect([data.total.p95, data.groups.map(({ p95 }) => p95), complete]).toEqual([null, [11, 7], true]);
  });

  test('leave a threshold in doubt where a group came in parts', async () => {
    const { data, complete } = await read(
      { by: ['queue'], having: [{ field: 'p95', op: 'over', values: [1] }] },
      clusters,
    );
    expect([data.groups.map(({ queue }) => queue), complete]).toEqual([['q0'], false]);
  });
});

test.each([
  ['1d', 'America/New_York', ['10-31T04:00', '11-01T04:00', '11-02T05:00']],
  ['1w', 'Asia/Seoul', ['10-25T15:00', '11-01T15:00']],
  ['1mo', 'UTC', ['10-01T00:00', '11-01T00:00', '12-01T00:00']],
  ['12h', 'Asia/Kolkata', ['10-31T06:30', '10-31T18:30', '11-01T06:30', '11-01T18:30']],
])('intervals of %s follow the calendar of %s', (grain, timezone, expected) => {
  const boundaries = boundariesOf({ from: '2026-10-31T10:00:00Z', to: '2026-11-01T10:00:00Z' }, grain, timezone);
  expect(boundaries.map((time) => new Date(time).toISOString().slice(5, 16))).toEqual(expected);
});
