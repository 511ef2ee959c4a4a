import { expect, test } from 'vitest';
import { useDemoAccounts } from '#test/cloudflare/recipes';
import { catalog } from '../index.ts';

const start = useDemoAccounts();
const zone = 'example.com';
const at = ({ at, time }) => at ?? time;

test.each([
  ['rules.list', { zone, type: 'transform' }, 'rules', ({ description }) => description],
  ['rules.list', { zone, type: 'page' }, 'rules', ({ position }) => position],
  ['cache.rules', { zones: 'all' }, 'rules', ({ zone, description }) => `${zone} ${description}`],
  ['waf.events', { zone, type: 'block', hours: 48, top: 3 }, 'events', at],
  ['r2.buckets', {}, 'buckets', ({ name }) => name],
  ['r2.domains', {}, 'domains', ({ bucket, name }) => bucket ?? name],
])('the form of %s with %j finds the same things', async (name, params, list, keyOf) => {
  const { ask, read } = await start();
  const clock = { timezone: 'Asia/Seoul' };
  const expected = (await ask(name, params, clock)).data[list].map(keyOf).sort();
  expect(expected.length).toBeGreaterThan(0);
  expect((await read(catalog.presets[name](params), clock)).data.items.map(keyOf).sort()).toEqual(expected);
});

test.each([
  ['waf.events', { zone, filter: { clientCountryName: 'KR' } }],
  ['audit.recent', { hours: 2, to: '2026-11-01' }],
])('%s with %j has no form, rather than one that asks less', (name, params) => {
  expect(catalog.presets[name](params)).toBeUndefined();
});

test.each([{}, { zone, from: '2026-10-30', to: '2026-11-01' }])(
  'the form of audit.recent with %j finds its entries, and beside them only deployments',
  async (params) => {
    const { ask, read } = await start();
    const clock = { timezone: 'Asia/Seoul' };
    const expected = (await ask('audit.recent', params, clock)).data.entries.map(at);
    const where = [{ field: 'kind', op: 'is', values: ['deployment'], not: true }];
    expect(expected.length).toBeGreaterThan(0);
    expect((await read({ ...catalog.presets['audit.recent'](params), where }, clock)).data.items.map(at)).toEqual(
      expected,
    );
  },
);
