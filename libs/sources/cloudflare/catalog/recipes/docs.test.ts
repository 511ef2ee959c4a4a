import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { recipes } from './index.ts';

const GROUPS = { zones: ['zone', 'zones'], window: ['hours', 'from', 'to'] };
const byName = (a, b) => a.localeCompare(b);

test('the manual lists every recipe with its parameters and example', () => {
  const page = readFileSync(new URL('../../../../../docs/cloudflare.md', import.meta.url), 'utf8');
  const listed = [...page.matchAll(/^\| `(\w+\.\w+)` \|(.*?)\|.*\| (.*?) \|$/gm)].map(([, name, params, example]) => [
    name,
    (params.match(/`?\w+/g) ?? []).flatMap((word) => GROUPS[word] ?? word.slice(1)).sort(byName),
    example,
  ]);
  expect(listed).toEqual(
    recipes.map(({ name, params, example }) => [name, Object.keys(params.shape).sort(byName), example.en]),
  );
});
