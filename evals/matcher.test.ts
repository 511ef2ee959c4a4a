import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createMatcher } from '#libs/understanding';
import { committedSets, meetsTarget, readMessages, score } from './matcher-score.ts';

const matcher = createMatcher(catalogs);
// Several tests score the same 3,000 messages, so each is classified only once.
const classified = new Map();
const match = (text) => classified.get(text) ?? classified.set(text, matcher(text)).get(text);
const missed = (scores) => scores.filter((result) => !meetsTarget(result));

test.each(committedSets().map((file) => [basename(file), file]))(
  '%s has no classification that does harm',
  (_, file) => {
    expect(missed(score(match, readMessages(file))).filter(({ target }) => target === 1)).toEqual([]);
  },
);

// How much is answered without a model depends on the style of a set, and some are written to be far from the everyday.
test.each([
  ['base.jsonl', committedSets().filter((file) => basename(file) === 'base.jsonl')],
  ['everyday.jsonl', committedSets().filter((file) => basename(file) === 'everyday.jsonl')],
  ['all sets together', committedSets()],
])('%s meets every target', (_, files) => {
  expect(files).not.toEqual([]);
  expect(missed(score(match, files.flatMap(readMessages)))).toEqual([]);
});

// The targets leave much room. These counts are close to the present ones, so a change that loses more must edit them.
test.each([
  ['common: right recipe and parameters', 1_225],
  ['reads: ruled a read', 2_365],
])('all sets together keep what they have reached: %s', (measure, least) => {
  const { total, misses } = score(match, committedSets().flatMap(readMessages)).find(({ name }) => name === measure);
  expect(total - misses.length).toBeGreaterThanOrEqual(least);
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
