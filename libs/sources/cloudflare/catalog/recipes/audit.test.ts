import { expect, test } from 'vitest';
import { failure } from '#demo';
import { HOUR, NOW, useDemoAccounts } from '#test/cloudflare/recipes';

const start = useDemoAccounts();
const zone = 'example.com';

/** An account whose log holds only what `send` then changes. */
async function afresh() {
  const { ask, demo } = await start({ now: () => NOW - HOUR });
  demo.account.auditLog.length = 0;
  const headers = { authorization: `Bearer ${demo.writeToken}`, 'content-type': 'application/json' };
  const own = demo.account.zone(zone);
  async function send(method, path, body = {}) {
    const reply = await fetch(`${demo.url}/zones/${own.id}/${path}`, { method, headers, body: JSON.stringify(body) });
    expect(reply.status).toBe(200);
  }
  const alter = (route, change) =>
    demo.intercept(async ({ path }, proceed) => {
      if (path.endsWith(route)) (await proceed()).body.result.forEach(change);
    });
  const rows = async (language = 'en') =>
    (await ask('audit.recent', { zone }, { language })).answer.tables[0].rows.map((row) => row.slice(2, 5)).reverse();
  return {
    ask,
    demo,
    own,
    send,
    alter,
    rows,
    record: own.records.find(({ type, proxied }) => type === 'A' && proxied),
  };
}

test('an entry says what was changed, and from what to what', async () => {
  const { own, send, rows, record } = await afresh();
  const { id, name, content } = record;
  const ruleset = own.rulesets.find(({ phase }) => phase === 'http_request_firewall_custom');
  const [{ id: ruleId, description, expression, action }] = ruleset.rules;
  const version = String(own.settings.min_tls_version.value);
  await send('PATCH', `dns_records/${id}`, { content: '203.0.113.99' });
  await send('PATCH', 'settings/min_tls_version', { value: '1.3' });
  await send('PATCH', `rulesets/${ruleset.id}/rules/${ruleId}`, { description, expression, action, enabled: false });
  await send('DELETE', `dns_records/${id}`);
  expect(await rows('ko')).toEqual([
    ['DNS 레코드 수정', `A ${name}`, `content: ${content} → 203.0.113.99`],
    ['존 설정 수정', 'min_tls_version', `value: ${version} → 1.3`],
    ['규칙 수정', description, 'enabled: true → false'],
    ['DNS 레코드 삭제', `A ${name}`, expect.stringContaining('content: 203.0.113.99')],
  ]);
});

test("a new rule is named by its own description, and not by its ruleset's", async () => {
  const { ask, own, send, alter } = await afresh();
  const { id } = own.rulesets.find(({ phase }) => phase === 'http_request_firewall_custom');
  const rule = { description: 'block-scanner', expression: 'ip.src eq 192.0.2.1', action: 'block' };
  await send('POST', `rulesets/${id}/rules`, rule);
  alter('logs/audit', ({ action, resource }) => {
    action.type = 'create';
    Object.assign(resource, { request: rule, response: { ...resource.response, description: 'Custom rules' } });
  });
  expect((await ask('audit.recent')).data.entries).toMatchObject([{ target: 'block-scanner', after: rule }]);
});

test('a change by a token is put down to the token, and a kind has one name however the log spells it', async () => {
  const { ask, send, alter, record } = await afresh();
  await send('PATCH', `dns_records/${record.id}`, { content: '203.0.113.99' });
  alter('logs/audit', ({ resource }) => Object.assign(resource, { type: undefined, product: 'dns_records' }));
  expect((await ask('audit.recent')).data.entries).toMatchObject([
    { actor: 'write', actor_email: 'automation@example.com', resource: 'dns_record' },
  ]);
});

test('an earlier value is never guessed, and one that cannot be read is said to be missing', async () => {
  const { ask, demo, send, alter, record } = await afresh();
  await send('PATCH', `dns_records/${record.id}`, { content: '203.0.113.98' });
  await send('PATCH', `dns_records/${record.id}`, { content: '203.0.113.99' });
  alter('audit_logs', (entry) => (entry.id = `other-${entry.id}`));
  expect((await ask('audit.recent')).data.entries).toMatchObject([{ before: null }, { before: null }]);

  demo.intercept(({ path }) =>
    path.endsWith('audit_logs') ? failure(403, 10_000, 'Authentication error') : undefined,
  );
  const { data, complete } = await ask('audit.recent');
  expect([complete, data.entries[0].after.content]).toEqual([false, '203.0.113.99']);
});

test.each([
  ['a failed call', (entry) => (entry.action.result = 'failure')],
  [
    'a stored secret',
    (entry) =>
      Object.assign(entry, {
        raw: {},
        resource: { type: 'secret', request: { name: 'min_tls_version', value: 'hunter2' } },
      }),
  ],
])('%s is named, with no values', async (_, change) => {
  const { ask, send, alter } = await afresh();
  await send('PATCH', 'settings/min_tls_version', { value: '1.3' });
  alter('logs/audit', change);
  expect((await ask('audit.recent')).data.entries).toMatchObject([
    { target: 'min_tls_version', before: null, after: null },
  ]);
});

test("a zone's change is found behind thousands of another's", async () => {
  const { ask, demo } = await start();
  const { auditLog } = demo.account;
  const [own, other] = [zone, 'example.org'].map((name) => auditLog.find((entry) => entry.zone.name === name));
  const noise = Array.from({ length: 6000 }, (_, index) => ({ ...other, id: `noise-${index}`, time: NOW - 1000 }));
  auditLog.splice(0, Infinity, ...noise, own);
  expect(await ask('audit.recent', { zone })).toMatchObject({ complete: true, data: { entries: [{ zone }] } });
});

test('a period from before the second version of the log is read from the first', async () => {
  const { ask, demo } = await start();
  demo.account.auditLog.at(-1).time = Date.parse('2025-12-24T10:00:00Z');
  demo.intercept(async ({ path }, proceed) => {
    if (!path.endsWith('audit_logs')) return;
    const oldValueJson = { type: 'MX', name: zone, content: 'mx.example.com' };
    const spelling = { action: { type: 'rec_del' }, resource: { type: 'DNS_record' }, oldValueJson };
    Object.assign((await proceed()).body.result[0], spelling);
  });
  expect((await ask('audit.recent', { from: '2025-12-01', to: '2026-01-01' })).data.entries).toMatchObject([
    { action: 'delete', resource: 'dns_record', target: `MX ${zone}`, before: { content: 'mx.example.com' } },
  ]);
});
