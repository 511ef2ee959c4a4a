import { expect, test } from 'vitest';
import { rankRunbooks, withoutKoreanSpaces } from './runbooks.ts';

test.each([
  ['as written', undefined],
  ['with no spaces in the Korean', withoutKoreanSpaces],
])('the right page is in the top 3 for nine queries in ten, %s', async (_, spell) => {
  const ranks = await rankRunbooks(spell);
  expect(ranks).toHaveLength(30);
  expect(ranks.filter(({ rank }) => rank > 0).length).toBeGreaterThanOrEqual(27);
});
