import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fit } from './fit.ts';

test('any value fits its room, and changes only with a note of what was cut', async () => {
  const json = fc.jsonValue({ depthSize: 'medium', stringUnit: 'binary' });
  const values = fc.dictionary(
    fc.string(),
    fc.oneof(json, fc.array(json, { size: 'medium' }), fc.string({ size: 'large' })),
  );
  await fc.assert(
    fc.property(values, fc.integer({ min: 300, max: 3_000 }), (whole, room) => {
      const { value, cuts } = fit(whole, room);
      expect(JSON.stringify(value).length).toBeLessThanOrEqual(room);
      expect(cuts.length === 0).toBe(JSON.stringify(value) === JSON.stringify(whole));
    }),
    { seed: 7, numRuns: 100 },
  );
});

test('a large field leaves the small ones whole, wherever they stand', () => {
  const { value, cuts } = fit({ log: '가'.repeat(9_000), rows: Array(900).fill('row'), total: 900 }, 1_000);
  expect(value).toMatchObject({ log: expect.stringMatching(/^가{400,}…$/), total: 900 });
  expect(cuts).toEqual([
    expect.stringMatching(/^rows: \d+ of 900 items$/),
    expect.stringMatching(/^log: \d+ of 9000 char/),
  ]);
});

test('one item that is too large is shown in part', () => {
  expect(fit({ rows: [{ id: 1, body: 'x'.repeat(5_000) }, {}] }, 1_000).value).toMatchObject({ rows: [{ id: 1 }] });
});
