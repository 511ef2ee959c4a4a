import { describe, expect, test } from 'vitest';
import { useDemoAccounts } from '#test/cloudflare/recipes';
import { recipes } from './index.ts';

const start = useDemoAccounts();
const REQUIRED = { 'dns.lookup': { name: 'www' }, 'dns.pointing_at': { content: '203.0.113.7' } };

const keysOf = (value) =>
  typeof value !== 'object' || value === null
    ? []
    : Object.entries(value).flatMap(([key, inner]) => {
        if (Array.isArray(value)) return keysOf(inner);
        return ['scope', 'window'].includes(key)
          ? []
          : [key, ...(['parameters', 'value'].includes(key) ? [] : keysOf(inner))];
      });

describe.each(recipes.map((recipe) => [recipe.name, recipe] as const))('%s', (name, recipe) => {
  const scopes =
    'zone' in recipe.params.shape ? [{ zone: 'example.com' }, { zone: 'no-traffic.example' }, { zones: 'all' }] : [{}];

  test('answers in both languages for a busy zone, an idle one and all, with the fields that it declares', async () => {
    const { ask } = await start();
    for (const scope of scopes) {
      for (const language of ['en', 'ko'] as const) {
        const { answer, complete } = await ask(name, { ...REQUIRED[name], ...scope }, { language });
        expect(JSON.stringify(answer)).not.toMatch(/undefined|NaN|\[object|bandwidth|대역폭/);
        expect(complete).toBe(true);
        const words = answer.headline.replaceAll('한글', '');
        expect(language === 'ko' || !/\p{Script=Hangul}/u.test(words)).toBe(true);
      }
    }

    const { data } = await ask(name, { ...REQUIRED[name], ...scopes[0] });
    const referred = recipes.filter((other) => recipe.returns.includes(`as ${other.name}`));
    const told = [recipe, ...referred].flatMap(({ returns }) => returns.split(/\W+/));
    expect(told).toEqual(expect.arrayContaining([...new Set(keysOf(data))]));
  });

  test('refuses a parameter that it would ignore', () => {
    expect(recipe.params.safeParse({ ...REQUIRED[name], proxied: false }).success).toBe(false);
  });
});
