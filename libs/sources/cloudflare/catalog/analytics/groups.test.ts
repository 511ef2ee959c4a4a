import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isExactTop, merge } from './groups.ts';

const pageOf = (counts, limit = Infinity) => {
  const rows = counts.map((count, key) => ({ key: String(key), count, bytes: 0 })).filter(({ count }) => count > 0);
  return {
    zone: 'a',
    rows: rows.sort((a, b) => b.count - a.count).slice(0, limit),
    full: rows.length >= limit,
    total: 0,
  };
};

test('a top that is called exact has the true counts of the true leaders', async () => {
  const slices = fc.array(fc.array(fc.nat(50), { minLength: 6, maxLength: 6 }), { minLength: 1, maxLength: 3 });
  const verdicts = new Set();
  const property = fc.property(
    slices,
    fc.integer({ min: 1, max: 3 }),
    fc.integer({ min: 3, max: 5 }),
    (all, top, limit) => {
      const cut = all.map((counts) => pageOf(counts, limit));
      verdicts.add(isExactTop(cut, top));
      fc.pre(isExactTop(cut, top));
      const truth = merge(all.map((counts) => pageOf(counts)));
      const leaders = merge(cut).slice(0, top);
      expect(leaders.map(({ count }) => count)).toEqual(truth.slice(0, top).map(({ count }) => count));
      expect(truth).toEqual(expect.arrayContaining(leaders));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
  expect(verdicts).toEqual(new Set([true, false]));
});

test('one page cut at the top is exact', () => {
  expect(isExactTop([pageOf([9, 8, 7, 6], 2)], 2)).toBe(true);
});
