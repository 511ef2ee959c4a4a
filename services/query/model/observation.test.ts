import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { emptyEvidence } from '#libs/messages';
import { createTokenizer } from '#libs/privacy';
import { describeObservation } from './observation.ts';

const observe = (value, notices = []) =>
  describeObservation(value, { ...emptyEvidence(''), notices }, createTokenizer(randomBytes(32), 'c'));

test('a small value arrives whole, with what the host noticed', () => {
  expect(observe({ total: 3 }, ['A zone failed.'])).toBe('Observed: {"total":3}\nNotice: A zone failed.');
});

test('a large value stays valid JSON, keeps its shape and both ends, and says how much is missing', () => {
  const [json, warning] = observe({ rows: Array.from({ length: 5_000 }, (_, n) => ({ n })), total: 5_000 }).split('\n');
  const { rows, total } = JSON.parse(json.slice('Observed: '.length));
  expect([total, rows[0], rows.at(-1)]).toEqual([5_000, { n: 0 }, { n: 4_999 }]);
  expect(rows).toContain(`… ${5_000 - (rows.length - 1)} more`);
  expect(warning).toContain('cut');
});

test('an address at the place of a cut is tokenized first', () => {
  const lines = Array.from({ length: 40 }, (_, n) => `${'x'.repeat(1_980 + n)} someone@example.org`);
  expect(observe([lines[5], lines[10], lines[15]].concat('y'.repeat(100)))).not.toContain('some');
});
