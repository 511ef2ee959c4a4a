import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { open } from '#test/cloudflare/demo-client';
import { routes } from './routes.ts';

const referenceData = process.env.OPSGATE_REFERENCE_DATA;

test('every GET without an id of its own answers', async () => {
  const { get, zonePath, accountPath } = await open();
  const paths = routes
    .filter(({ method }) => method === 'GET')
    .map(({ path }) => path.replace('/zones/:owner', zonePath('example.com')).replace('/accounts/:owner', accountPath))
    .filter((path) => !path.includes(':') && path !== '/certificates' && path !== `${accountPath}/tokens/verify`);
  expect(paths.length).toBeGreaterThan(25);
  for (const path of paths) expect((await get(`${path}?since=2026-01-01&before=2027-01-01`)).status, path).toBe(200);
});

describe.skipIf(!referenceData)('against the official client', () => {
  test('no route is invented', () => {
    const real = readFileSync(`${referenceData}/cloudflare/sdk-7.3.0-routes.tsv`, 'utf8')
      .split('\n')
      .map((line) => line.split('\t').slice(0, 2).join(' '))
      .flatMap((route) => ['accounts', 'zones'].map((owner) => route.replace('{accounts_or_zones}', owner)))
      .map((route) => route.replaceAll(/\{\w+\}/g, '*'));
    const ours = routes.map(({ method, path }) => `${method} ${path.replaceAll(/:\w+/g, '*')}`);
    // These three are real, though the client has no method for them.
    expect(ours.filter((route) => !real.includes(route))).toEqual([
      'GET /zones/*/settings',
      'PATCH /zones/*/settings',
      'POST /graphql',
    ]);
  });
});
