import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { failure, startCloudflare, success, type TokenScope } from '#demo';
import { shipped } from '#libs/base';
import { Policy } from '#libs/config';
import { testRun } from '#test/gate';
import { silentLog } from '#test/servers';
import { changes } from '../catalog/index.ts';
import { permissionFor, READ_PERMISSIONS, dashboardRow, WRITE_PERMISSIONS } from '../catalog/permissions.ts';
import { check } from './check.ts';

let cloudflare;
beforeAll(async () => void (cloudflare = await startCloudflare({ zones: 12, rateLimits: false })));
afterAll(() => cloudflare.close());

function tokenWith(value: string, scopes: TokenScope[]) {
  cloudflare.account.tokens.push({ name: value, value, scopes });
  return value;
}
const allBut = (area: string) => cloudflare.account.tokens[0].scopes.filter((scope) => !scope.startsWith(area));

async function findingsOf(
  read: string,
  write?: string,
  { actions = ['dns:createRecord'], ...policy }: Record<string, string[]> = {},
) {
  const variables = { CLOUDFLARE_BASE_URL: cloudflare.url, CLOUDFLARE_READ_TOKEN: read, CLOUDFLARE_WRITE_TOKEN: write };
  const options = {
    instance: { name: 'default', variables },
    config: { ...Policy.parse({}), ...policy },
    actions,
    log: silentLog,
  };
  const findings = await Array.fromAsync(check({ ...options, run: testRun().run }));
  const writes = cloudflare.requests.filter(({ method, path }) => method !== 'GET' && path !== '/graphql');
  expect(writes.filter(({ token }) => !token.endsWith('(dry run)'))).toEqual([]);
  return findings;
}

/** The faults and warnings. */
async function problems(...args: Parameters<typeof findingsOf>) {
  return (await findingsOf(...args)).flatMap(({ status, text, fix }) => (fix ? `${status}: ${text} ${fix}` : []));
}

test.each([
  ['dns', ['DNS Read']],
  ['settings', ['Zone Settings Read']],
  ['ssl', ['SSL and Certificates Read']],
  ['analytics', ['Analytics Read', 'Account Analytics Read']],
  ['account', ['Account Settings Read', 'Registrar Domains Read']],
  ['r2', ['Workers R2 Storage Read']],
  ['zero-trust', ['Cloudflare Tunnel Read', 'Access: Apps and Policies Read', 'MCP Portals Read', 'Zero Trust Read']],
  ['workers', ['Workers Routes Read', 'Workers Scripts Read', 'Pages Read']],
  ['load-balancers', ['Load Balancing: Monitors and Pools Read', 'Load Balancers Read']],
  [
    'rules',
    [
      'Page Rules',
      'Cache Settings',
      'Dynamic URL Redirects',
      'Zone Transform Rules',
      'Origin',
      'Config Settings',
      'Zone WAF',
      'Firewall Services',
      'Email Routing Rules',
      'Account Filter Lists',
      'Bot Management',
    ].map((name) => `${name} Read`),
  ],
])('a read token without %s is told which rows to add', async (area, names) => {
  const status = (name) => (READ_PERMISSIONS.find((each) => each.name === name).optional ? 'warning' : 'fault');
  expect(await problems(tokenWith(`no-${area}`, allBut(area)))).toEqual(
    names.map((name) =>
      expect.stringMatching(`^${status(name)}: CLOUDFLARE_READ_TOKEN lacks ${name},.* Add (Zone|Account) > .+ > Read`),
    ),
  );
});

test('an empty list of zones is a missing permission, and an unknown token is not', async () => {
  expect(await problems(tokenWith('no-zone', allBut('zone')))).toEqual([expect.stringContaining('lacks Zone Read')]);
  expect(await problems('unknown')).toEqual([expect.stringContaining('refuses CLOUDFLARE_READ_TOKEN')]);
  expect(await problems(cloudflare.readToken, 'unknown')).toEqual([
    expect.stringContaining('refuses CLOUDFLARE_WRITE_TOKEN'),
  ]);
});

test("a write token, an account's too, needs only what the allowed actions need", async () => {
  const token = tokenWith('cfat_dns', ['dns:write']);
  expect(await problems(cloudflare.readToken, token)).toEqual([]);
  expect(await problems(cloudflare.readToken, token, { actions: ['dns:createRecord', 'r2:createBucket'] })).toEqual([
    expect.stringMatching(
      /lacks Workers R2 Storage Write, so r2:createBucket would.*Account > Workers R2 Storage > Edit/,
    ),
  ]);
});

describe('a dry run', () => {
  const actions = ['cache:updateRules', 'rules:updateRedirects', 'waf:updateRules'];

  test.each(['with', 'without'])(
    'proves the right to edit rules on a zone %s any, and stores nothing',
    async (kind) => {
      const [zone] = cloudflare.account.zones;
      const { rulesets } = zone;
      onTestFinished(() => void (zone.rulesets = rulesets));
      if (kind === 'without') zone.rulesets = [];
      const before = structuredClone(zone.rulesets);
      expect(await findingsOf(cloudflare.readToken, cloudflare.writeToken, { actions })).toContainEqual({
        status: 'ok',
        text: expect.stringContaining('Cache Settings Write, Dynamic URL Redirects Write, Zone WAF Write'),
      });
      expect(zone.rulesets).toEqual(before);
    },
  );

  test('finds a write token that can only read rules', async () => {
    expect(await problems(cloudflare.readToken, tokenWith('reads-rules', ['rules:read']), { actions })).toEqual(
      actions.map((action) => expect.stringMatching(`^fault: .* Write, so ${action} would fail`)),
    );
  });

  test('that is answered like a write is reported', async () => {
    onTestFinished(cloudflare.intercept(({ query }) => (query.dry_run ? success({ id: 'stored' }) : undefined)));
    await expect(findingsOf(cloudflare.readToken, cloudflare.writeToken, { actions })).rejects.toThrow('real write');
  });
});

test("an account's read token is told that Page Rules are closed to it", async () => {
  expect(await problems(tokenWith('cfat_reader', cloudflare.account.tokens[0].scopes))).toEqual([
    expect.stringMatching(/^warning: .*belongs to an account.*no Page Rules/),
  ]);
});

test.each(['read', 'write'])('an IP filter on the %s token is named, with the address', async (name) => {
  const refusal = failure(403, 9109, 'Cannot use the access token from location: 203.0.113.9');
  onTestFinished(cloudflare.intercept(({ token }) => (token === name ? refusal : undefined)));
  expect(await problems(cloudflare.readToken, cloudflare.writeToken)).toEqual([
    expect.stringMatching(`^fault: .*${name.toUpperCase()}_TOKEN from this address.*IP filter.*203.0.113.9`),
  ]);
});

test('swapped tokens are a fault, and a read token that may edit is a warning', async () => {
  expect(await problems(cloudflare.writeToken, cloudflare.readToken)).toEqual([
    expect.stringMatching(/^fault: .*swapped/),
  ]);
  expect(await problems(cloudflare.writeToken)).toEqual([expect.stringMatching(/^warning: .*rights to edit/)]);
});

test('a product that is not enabled is no fault, and a near expiry and a misspelt zone are warnings', async () => {
  onTestFinished(
    cloudflare.intercept(({ path }) => {
      if (path.endsWith('/verify'))
        return success({ status: 'active', expires_on: new Date(Date.now() + 3_600_000).toISOString() });
      return path.endsWith('/r2/buckets')
        ? failure(403, 10_042, 'Please enable R2 through the Cloudflare Dashboard.')
        : undefined;
    }),
  );
  expect(await problems(cloudflare.readToken, undefined, { protectedZones: ['example.com', 'exmaple.com'] })).toEqual([
    expect.stringMatching(/^warning: .* expires at/),
    expect.stringMatching(/^warning: protectedZones names exmaple.com/),
  ]);
});

test('the manual lists exactly the permissions that are defined, and every action has one', () => {
  const page = (name: string) => readFileSync(shipped(`docs/${name}.md`), 'utf8');
  expect(page('guides/cloudflare').match(/^\| (Zone|Account) > .*/gm)).toEqual([
    ...READ_PERMISSIONS.map(
      (each) => `| ${dashboardRow(each)} | ${each.name} | ${each.subject}${each.optional ? ' (optional)' : ''} |`,
    ),
    ...WRITE_PERMISSIONS.map(
      (each) => `| ${dashboardRow(each)} | ${each.name} | ${each.actions.map((name) => `\`${name}\``).join(', ')} |`,
    ),
  ]);
  for (const { name } of changes.actions)
    expect(page('reference/cloudflare-actions')).toMatch(
      new RegExp(`^\\| \`${name}\`.*\\| ${permissionFor(name)} \\|`, 'm'),
    );
});
