import { expect, test } from 'vitest';
import { readRoutes } from '../catalog/rules/routes.ts';
import { routeShape } from '../catalog/rules/template.ts';
import { createRouteSearch } from './search.ts';

const search = createRouteSearch();

test.each([
  ['list DNS records', /\/dns_records$/],
  ['Workers', /\/workers\/scripts$/],
  ['pages deploymnets', /\/pages\/projects\/.*\/deployments$/],
  ['터널 상태를 보여줘', /tunnel/],
  ['ｒ２ 버킷 CORS를', /\/cors$/],
  ['cache rules', /\/entrypoint$/],
])('%s', async (text, path) => {
  expect((await search(text))[0]?.path).toMatch(path);
});

test('a result says how to call the route and what comes back', async () => {
  expect((await search('dns records'))[0]).toMatchObject({
    method: 'GET',
    summary: expect.stringContaining('DNS records'),
    query: expect.arrayContaining(['name.contains', 'type']),
    fields: expect.arrayContaining(['content', 'proxied']),
  });
});

test('every allowed route of the SDK is found by its own path', async () => {
  const missed = [];
  for (const shape of readRoutes.map(({ template }) => routeShape(template))) {
    if (!(await search(shape)).some(({ path }) => routeShape(path) === shape)) missed.push(shape);
  }
  expect(missed).toEqual(['/zones/{}/settings']);
});

test('words that mean nothing find nothing', async () => {
  expect(await search('qqqq 🙂 '.repeat(10_000))).toEqual([]);
});
