import { expect, test } from 'vitest';
import { failure, gatewayRows, success } from '#demo';
import { catalogs } from '#libs/sources';
import { createMatcher } from '#libs/understanding';
import { lastHours, ranked, useDemoAccounts } from '#test/cloudflare/recipes';

const start = useDemoAccounts();
const NAME = 'gateway.shadow_mcp';
const MCP_ADDRESSES = /portal\.|mcp\.tracker|notes\.test\/v1\/mcp|crm\.test\/agent|-mcp\./;

test('it counts MCP requests by host and user, and no ordinary ones, over more days than one query may span', async () => {
  const { ask, demo } = await start();
  const { data, answer, notices, complete } = await ask(NAME, { hours: 240 });

  const rows = gatewayRows(demo.account, lastHours(240)).filter(({ url }) => MCP_ADDRESSES.test(url));
  const found = (amount) =>
    Object.fromEntries(
      data.connections.filter((row) => row[amount]).map((row) => [`${row.host} ${row.user ?? ''}`, row[amount]]),
    );
  const expected = (some) => Object.fromEntries(ranked(some, ({ httpHost, email }) => `${httpHost} ${email}`));
  expect(found('requests')).toEqual(expected(rows));
  expect(found('blocked')).toEqual(expected(rows.filter(({ action }) => action === 'block')));

  const [direct, approved] = answer.tables.map(
    (table) => new Set(table.rows.map((row) => `${row[0]} ${row[4] ?? ''}`)),
  );
  expect(approved).toEqual(new Set(['portal.example.com ']));
  expect(direct).toEqual(
    new Set(['mcp.tracker.test yes', 'api.crm.test yes', 'api.notes.test no', 'files-mcp.hobby.test no']),
  );
  expect(notices.join()).toMatch(/cannot see local \(stdio\) servers/);
  expect(complete).toBe(true);
});

test('with the portals unreadable it gives no answer, and with none every connection is direct', async () => {
  const { ask, demo } = await start();
  const restore = demo.intercept(({ path }) =>
    path.endsWith('/portals') ? failure(403, 10_000, 'Authentication error') : undefined,
  );
  await expect(ask(NAME)).rejects.toThrow('MCP Portals Read');
  restore();
  demo.intercept(({ path }) => (path.endsWith('/portals') ? success([]) : undefined));
  expect((await ask(NAME)).answer.tables.map(({ title }) => title)).toEqual(['Direct connections']);
});

const matcher = createMatcher(catalogs);

test.each([
  ['any shadow MCP?', {}],
  ['show MCP traffic for the last 6 hours', { hours: 6 }],
  ['who is using unapproved MCP servers?', {}],
  ['최근 7일 섀도우 MCP 보여줘', { hours: 168 }],
  ['미승인 MCP 서버 사용 현황', {}],
  ['MCP 트래픽 확인해줘', {}],
])('"%s" needs no model', (text, params) => {
  expect(matcher(text).recipe).toEqual({ name: NAME, params });
});

test.each([
  'what is shadow MCP?',
  'block shadow MCP',
  'MCP traffic on example.com',
  'MCP traffic except portals',
  '섀도 MCP 차단해줘',
])('"%s" is not this recipe', (text) => {
  expect(matcher(text).recipe).toBeUndefined();
});
