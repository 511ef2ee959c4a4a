import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { catalogs } from '#libs/connectors';
import { createMatcher } from '#libs/matcher';
import { committedSets, meetsTarget, readMessages, score } from './matcher-score.ts';

const match = createMatcher(catalogs);
const missed = (scores) => scores.filter((result) => !meetsTarget(result));

test.each(committedSets().map((file) => [basename(file), file]))('%s meets every target', (_, file) => {
  expect(missed(score(match, readMessages(file)))).toEqual([]);
});

test('a matcher that lists zones whatever it is asked misses the targets on recipes and changes', () => {
  const listsZones = () => ({ intent: 'read', recipe: { name: 'zones.list', params: {} }, topics: [], nearest: [] });
  const names = missed(score(listsZones, committedSets().flatMap(readMessages))).map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining([
      'common: right recipe and parameters',
      'others: no false recipe',
      'changes: not ruled a read',
    ]),
  );
});
