import { expect, test } from 'vitest';
import { success } from '#demo';
import { NOW, useDemoAccounts } from '#test/cloudflare/recipes';
import { is } from '../../datasets/declaration.ts';

const startAccount = useDemoAccounts();

/** Starts an account with no deployments, which timeline.test.ts covers. */
async function start(options?) {
  const started = await startAccount(options);
  Object.assign(started.demo.account, { workers: [], projects: [] });
  return started;
}
const [of, scope, window] = ['changes', ['example.com'], 'last 24 hours'];

test("a zone's entries say who changed what, and from what to what, in four calls", async () => {
  const { read, demo } = await start();
  await read({ of, scope, window });
  const before = demo.requests.length;
  const { data, answer } = await read({ of, scope, window }, { language: 'ko' });
  const own = demo.account.auditLog.filter(({ zone, time }) => zone.name === scope[0] && time >= NOW - 86_400_000);
  expect(data.items.map(({ actor }) => actor)).toEqual(own.map(({ actor }) => actor.email));
  expect(answer.tables[0].rows[0].slice(2, 5)).toEqual([
    'DNS 레코드 수정',
    'CNAME www.example.com',
    'proxied: false → true',
  ]);
  expect(demo.requests.length - before).toBe(4);
});

test("one person's entries are found behind a thousand of another's, and a cut log is marked", async () => {
  const { read, demo } = await start();
  const { auditLog } = demo.account;
  const [own, other] = ['ops', 'deploy'].map((name) => auditLog.find(({ actor }) => actor.email.startsWith(name)));
  const noise = Array.from({ length: 1001 }, (_, index) => ({
    ...other,
    id: `n${index}`,
    action: 'create',
    time: NOW - 1000,
  }));
  auditLog.splice(0, Infinity, ...noise, own);
  expect(await read({ of, where: [is('actor', 'OPS@example.com')] })).toMatchObject({
    complete: true,
    data: { total: 1 },
  });
  expect(await read({ of, count: true })).toMatchObject({ complete: false, data: { has_more: true } });
});

test('a host keeps the entries of its own records, and those of the whole zone', async () => {
  const { read } = await start();
  const { data } = await read({ of, scope: ['www.example.com'], window: 'last 7 days' });
  const targets = new Set(data.items.map(({ target }) => target));
  expect(targets).toEqual(new Set(['CNAME www.example.com', 'brotli', 'example.com']));
});

test('zones without a change are found, and entries of no zone are kept', async () => {
  const { read, demo } = await start();
  const [newest] = demo.account.auditLog;
  demo.account.auditLog.splice(1, Infinity, { ...newest, id: 'bucket', resourceType: 'bucket', zone: undefined });
  const quiet = await read({ of, by: ['zone'], having: [is('count', 0)] });
  expect(quiet.data.total).toBe(demo.account.zones.length - 1);
  expect((await read({ of })).data.items.map(({ zone }) => zone)).toEqual([newest.zone.name, null]);
});

test('a new rule is said as a sentence, and found by its family', async () => {
  const { read, demo } = await start({ now: () => NOW - 1000 });
  const zone = demo.account.zone('example.com');
  const { id } = zone.rulesets.find(({ phase }) => phase === 'http_request_firewall_custom');
  await fetch(`${demo.url}/zones/${zone.id}/rulesets/${id}/rules`, {
    method: 'POST',
    headers: { authorization: `Bearer ${demo.writeToken}`, 'content-type': 'application/json' },
    body: JSON.stringify({ description: 'scanner', expression: 'ip.src eq 192.0.2.1', action: 'block' }),
  });
  const { data } = await read({ of, scope, where: [is('family', 'custom')] });
  expect(data.items).toMatchObject([{ target: 'scanner', difference: 'IP 192.0.2.1 → block' }]);
  expect((await read({ of, scope, where: [is('family', 'cache')] })).data).toMatchObject({ total: 0, unknown: 0 });
});

test('an entry is found by its product, by what it switched, and by the name of its list', async () => {
  const { read, demo } = await start();
  const entry = (id, uri, request) => ({
    id,
    action: { time: new Date(NOW - 60_000).toISOString(), type: 'update', result: 'success' },
    actor: { email: `${id}@example.com` },
    resource: { id, request },
    raw: { uri },
  });
  const entries = [
    entry('pool', '/accounts/a/load_balancers/pools/p', { name: 'seoul', enabled: false }),
    entry('attack', '/zones/z/settings/security_level', { value: 'under_attack' }),
    entry('calm', '/zones/z/settings/security_level', { value: 'medium' }),
    entry('list', '/accounts/a/rules/lists/b10c/items', {}),
  ];
  const list = { id: 'b10c', name: 'blocked_ips', kind: 'ip', num_items: 1, num_referencing_filters: 0 };
  const replies = { audit: success(entries), lists: success([list]) };
  demo.intercept(({ path }) => replies[path.split('/').at(-1)]);
  const who = async (...where) => (await read({ of, where })).data.items.map(({ actor }) => actor.split('@')[0]);
  expect(await who(is('kind', 'pool'), is('switched', 'off'))).toEqual(['pool']);
  expect(await who(is('target', 'security_level'), is('switched', 'on'))).toEqual(['attack']);
  expect(await who(is('target', 'blocked_ips'))).toEqual(['list']);
  expect(await read({ of, where: [is('switched', 'off')] })).toMatchObject({ data: { total: 2, unknown: 1 } });
});

test('logins on a zone get a question back, and no empty list', async () => {
  const { read } = await start();
  const logins = { of: 'changes', scope: ['example.com'], where: [is('action', 'login')] };
  await expect(read(logins)).rejects.toThrow('belong to no zone');
});
