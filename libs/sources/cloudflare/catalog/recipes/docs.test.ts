import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { shipped } from '#libs/base';
import { recipes } from './index.ts';

const GROUPS = { zones: ['zone', 'zones'], window: ['hours', 'from', 'to'] };
const byName = (a, b) => a.localeCompare(b);

test('the manual lists every recipe with its parameters and example', () => {
  const page = readFileSync(shipped('docs/reference/cloudflare.md'), 'utf8');
  const listed = [...page.matchAll(/^\| `(\w+\.\w+)` \|(.*?)\|.*\| (.*?) \|$/gm)].map(([, name, params, example]) => [
    name,
    (params.match(/`?\w+/g) ?? []).flatMap((word) => GROUPS[word] ?? word.slice(1)).sort(byName),
    example,
  ]);
  expect(listed).toEqual(
    recipes.map(({ name, params, example }) => [name, Object.keys(params.shape).sort(byName), example.en]),
  );
});
