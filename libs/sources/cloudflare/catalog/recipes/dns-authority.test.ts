import { expect, test } from 'vitest';
import { useDemoAccounts } from '#test/cloudflare/recipes';

const start = useDemoAccounts();

function add(zone, name, type, content) {
  zone.records.push({ ...zone.records[0], id: `${name}-${type}`, name, type, content, proxied: false });
}

test.each([
  [{ name: 'api.lab.example.com' }, ['203.0.113.10']],
  [{ name: 'API.lab', zone: 'example.com', type: 'A' }, ['203.0.113.10']],
  [{ name: 'x.deep.lab.example.com' }, []],
  [{ name: 'deep.lab.example.com', type: 'NS' }, ['ns.deep.test']],
  [{ name: 'lab.example.com', type: 'A' }, []],
])('%j lies at or below a delegation, and has no answer here', async (params, shadowed) => {
  const { ask, demo } = await start();
  add(demo.account.zone('example.com'), 'api.lab.example.com', 'A', '203.0.113.10');
  add(demo.account.zone('example.com'), 'deep.lab.example.com', 'NS', 'ns.deep.test');
  const { data, answer } = await ask('dns.lookup', params);
  expect(data).toMatchObject({ records: [], delegations: [{ name: 'lab.example.com' }] });
  expect(data.shadowed.map(({ content }) => content)).toEqual(shadowed);
  expect(answer.headline).toContain('lab.example.com is delegated to');
});

test("a delegation's own NS records are an answer, and a name that only ends alike is not delegated", async () => {
  const { ask, demo } = await start();
  add(demo.account.zone('example.com'), 'biolab.example.com', 'A', '203.0.113.11');
  expect((await ask('dns.lookup', { name: 'lab.example.com' })).answer.headline).toMatch(/^lab.example.com: NS/);
  expect((await ask('dns.lookup', { name: 'biolab.example.com' })).data).toMatchObject({
    records: [{}],
    delegations: [],
  });
});

test.each([
  ['active', { name: 'www.eu.example.com' }, '203.0.113.2', 'a zone of its own'],
  ['active', { name: 'www.eu', zone: 'example.com' }, '203.0.113.2', 'a zone of its own'],
  ['pending', { name: 'www.eu.example.com' }, '203.0.113.1', 'eu.example.com is pending'],
])('with a child zone that is %s, %j is %s', async (status, params, content, notice) => {
  const { ask, demo } = await start();
  const child = demo.account.zone('no-traffic.example');
  add(demo.account.zone('example.com'), 'www.eu.example.com', 'A', '203.0.113.1');
  add(child, 'www.eu.example.com', 'A', '203.0.113.2');
  Object.assign(child, { name: 'eu.example.com', status });
  const { data, notices } = await ask('dns.lookup', params);
  expect(data.records).toMatchObject([{ content }]);
  expect(notices).toEqual([expect.stringContaining(notice)]);
});

test('the records of a pending zone are said not to be served', async () => {
  const { ask, demo } = await start();
  demo.account.zone('example.net').status = 'pending';
  expect((await ask('dns.lookup', { name: 'vpn.example.net' })).notices.join()).toContain('resolvers do not get');
});
