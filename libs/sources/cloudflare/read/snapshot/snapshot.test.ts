import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { createSealer } from '#libs/base';
import { useCloudflareWriter } from '../../../../../test/support/cloudflare/writer.ts';
import { createStore } from './store.ts';

const start = useCloudflareWriter();
const MINUTE = 60_000;
const ZONES = 8;
const DENIED = { status: 403, body: { success: false, errors: [{ code: 10_000, message: 'Authentication error' }] } };
const zonesWith = (...show) => ({ of: 'zones', scope: 'all', show });
const recordsWhere = (...where) => ({ of: 'records', scope: 'all', where });
const SSL = zonesWith('sslMode');

async function setUp(options = {}) {
  let skipped = 0;
  const fixture = await start({ zones: ZONES, now: () => Date.now() + skipped, ...options });
  const { demo, open } = fixture;
  const zone = demo.account.zone('example.com');

  /** Reads a form, and gives the paths of the zones' own routes that it called. */
  async function ask(form, overrides = {}, reader?) {
    const { session, evidence } = open({ snapshot: 'reuse', ...overrides }, reader);
    const from = demo.requests.length;
    const { data } = await session.readForm(form);
    const reads = demo.requests.slice(from).flatMap(({ path }) => (path.startsWith('/zones/') ? path : []));
    const own = data.items?.find((item) => item.zone === 'example.com');
    return { data, reads, own, ...evidence() };
  }

  /** Replaces what the audit log says, until the returned function is called. */
  const logSays = (reply) => demo.intercept(({ path }) => (path.endsWith('/logs/audit') ? reply : undefined));
  const logHolds = (result) => logSays({ status: 200, body: { success: true, errors: [], result } });
  const wait = (minutes) => (skipped += minutes * MINUTE);
  return { ...fixture, zone, ask, logSays, logHolds, wait };
}

test('one read of the settings or the records serves other questions, on any replica, with the live answers', async () => {
  const { ask, replica } = await setUp();
  expect((await ask(SSL)).reads).toHaveLength(ZONES);
  expect((await ask(recordsWhere({ field: 'type', values: ['MX'] }))).reads).toHaveLength(ZONES);
  for (const form of [
    zonesWith('minTls'),
    zonesWith('sslMode', 'spf', 'dmarc', 'dkim'),
    recordsWhere({ field: 'type', values: ['CNAME'] }, { field: 'proxied', values: ['off'] }),
    recordsWhere({ field: 'name', op: 'contains', values: ['WWW'] }),
  ]) {
    const kept = await ask(form, {}, replica());
    expect(kept.reads).toEqual([]);
    expect(kept.data).toEqual((await ask(form, { snapshot: undefined })).data);
  }
});

test("someone else's change shows once the log has it, and is read again only once", async () => {
  const { ask, meddle, logHolds, wait, zone } = await setUp();
  const { sslMode } = (await ask(SSL)).own;
  await meddle('PATCH', 'Z/settings/ssl', { value: 'off' });
  const catchUp = logHolds([]);
  wait(14);
  expect((await ask(SSL)).own.sslMode).toBe(sslMode);
  catchUp();
  expect(await ask(SSL)).toMatchObject({ own: { sslMode: 'off' }, reads: [`/zones/${zone.id}/settings`] });
  expect((await ask(SSL)).reads).toEqual([]);
});

test('a reply that was overtaken by a change while in flight is not trusted', async () => {
  const { ask, demo, meddle, wait, zone } = await setUp();
  const stop = demo.intercept(async ({ path }, proceed) => {
    if (path !== `/zones/${zone.id}/settings`) return;
    stop();
    await proceed();
    await meddle('PATCH', 'Z/settings/ssl', { value: 'off' });
    wait(14);
    // Another question accounts for the change before the old reply is stored.
    await ask(zonesWith('dnssec'));
  });
  expect((await ask(SSL)).own.sslMode).not.toBe('off');
  expect((await ask(SSL)).own.sslMode).toBe('off');
});

test("opsgate's own write and its undo count at once, and a write in doubt keeps its zone live", async () => {
  const { ask, apply, step, inspect, operation, logHolds, demo, zone } = await setUp();
  logHolds([]);
  const { sslMode } = (await ask(SSL)).own;
  const change = await step('PATCH', 'Z/settings/ssl', { value: 'off' });
  const { undo } = await apply(change);
  expect(await ask(SSL)).toMatchObject({ own: { sslMode: 'off' }, reads: [`/zones/${zone.id}/settings`] });
  await apply(...undo);
  expect((await ask(SSL)).own.sslMode).toBe(sslMode);
  expect((await ask(SSL)).reads).toEqual([]);

  const late = [];
  demo.intercept(({ method }, proceed) => (method === 'PATCH' ? late.push(proceed) && 'drop' : undefined));
  expect((await operation(change).send(await inspect(change))).kind).toBe('unclear');
  expect((await ask(SSL)).own.sslMode).toBe(sslMode);
  await late[0]();
  expect((await ask(SSL)).own.sslMode).toBe('off');
});

test('a log that is unreadable or cut, or has an entry that cannot be placed, means a live read', async () => {
  const { ask, logSays, logHolds } = await setUp();
  await ask(SSL);
  const logins = Array.from({ length: 3_000 }, (_, id) => ({ id: `${id}`, action: { type: 'login' } }));
  for (const [spoil, reads] of [
    [() => logHolds(logins.slice(0, 5)), 0],
    [() => logSays(DENIED), ZONES],
    [() => logHolds(logins), ZONES],
    [() => logHolds([{ id: 'unplaced' }]), ZONES],
    [() => logHolds([{ id: 'unplaced' }]), 0],
  ]) {
    const mend = spoil();
    const answer = await ask(SSL);
    expect([answer.reads.length, answer.complete]).toEqual([reads, true]);
    mend();
  }
});

test('what changes with no audit entry is kept for an hour at most, and the rest for a day', async () => {
  const { ask, demo, wait, zone } = await setUp();
  const other = demo.account.zones.find((one) => one !== zone);
  demo.intercept(async ({ path }, proceed) => {
    const { body } = await proceed();
    if (path.endsWith('/dnssec')) body.result.status = path.includes(zone.id) ? 'pending' : 'active';
    if (path === '/zones') for (const row of body.result) row.type = row.id === other.id ? 'secondary' : 'full';
    const mode = path.endsWith('/settings') && body.result.find(({ id }) => id === 'development_mode');
    if (mode) Object.assign(mode, { value: path.includes(zone.id) ? 'on' : 'off', time_remaining: 600 });
  });
  const forms = [SSL, zonesWith('dnssec'), zonesWith('spf'), { of: 'certificates', scope: 'all' }];
  const counts = async () => {
    const lengths = [];
    for (const form of forms) lengths.push((await ask(form)).reads.length);
    return lengths;
  };
  const cold = await counts();
  wait(11);
  expect(await counts()).toEqual([1, 0, 0, 0]);
  wait(50);
  expect(await counts()).toEqual([1, 1, 1, cold[3]]);
  wait(23 * 60);
  expect(await counts()).toEqual(cold);
});

test('one zone, a search by content, a program, a renewal and another token all read live', async () => {
  const { ask, demo, replica } = await setUp();
  await ask(zonesWith('sslMode', 'spf'));
  const other = replica([
    { name: 'default', variables: { CLOUDFLARE_READ_TOKEN: demo.writeToken, CLOUDFLARE_BASE_URL: demo.url } },
  ]);
  for (const [reads, ...question] of [
    [1, { ...SSL, scope: ['example.com'] }],
    [ZONES, recordsWhere({ field: 'content', op: 'endsWith', values: ['.net'] })],
    [ZONES, recordsWhere({ field: 'text', op: 'contains', values: ['mail'] })],
    [ZONES, { of: 'zones', where: [{ field: 'spf', op: 'contains', values: ['include'] }] }],
    [ZONES, SSL, { snapshot: undefined }],
    [ZONES, SSL, { snapshot: 'renew' }],
    [ZONES, SSL, {}, other],
  ]) {
    const answer = await ask(...question);
    expect(answer.reads, JSON.stringify(question)).toHaveLength(reads);
    expect(answer.notices.join()).not.toContain('snapshot');
  }
  await expect(ask(SSL, { sources: [] })).rejects.toMatchObject({ code: 'not_granted' });
});

test('a failure is not kept, so the next question reads only what is missing', async () => {
  const { ask, demo, zone } = await setUp();
  const mend = demo.intercept(({ path }) => (path.includes(zone.id) ? DENIED : undefined));
  expect((await ask(SSL)).complete).toBe(false);
  mend();
  expect(await ask(SSL)).toMatchObject({ complete: true, reads: [`/zones/${zone.id}/settings`] });
});

test('settings are kept one by one once the list of all settings is gone', async () => {
  const { ask, demo } = await setUp();
  const gone = { status: 410, body: { success: false, errors: [{ code: 1, message: 'Gone' }] } };
  demo.intercept(({ path }) => (path.endsWith('/settings') ? gone : undefined));
  const { data } = await ask(SSL);
  expect(await ask(SSL)).toMatchObject({ data, complete: true, reads: [] });
});

test('a zone with too many records to keep is asked for just the ones that are wanted', async () => {
  const { ask, zone, demo } = await setUp();
  const mail = recordsWhere({ field: 'type', values: ['MX'] });
  const filler = {
    status: 200,
    body: { success: true, errors: [], result: Array.from({ length: 5_000 }, () => ({})) },
  };
  demo.intercept(({ path, query }) => (path === `/zones/${zone.id}/dns_records` && !query.type ? filler : undefined));
  const { data } = await ask(mail, { snapshot: undefined });
  expect(await ask(mail)).toMatchObject({ data, complete: true });
  expect(await ask(mail)).toMatchObject({ data, complete: true, reads: [`/zones/${zone.id}/dns_records`] });
});

test('the answer says up to when it is good, and its evidence what was reused', async () => {
  let now = Date.parse('2027-01-04T01:00:00Z');
  const { ask } = await setUp({ now: () => now });
  const certificates = { of: 'certificates', scope: 'all' };
  await Promise.all([ask(zonesWith('universalSsl')), ask(certificates)]);
  now += 40 * MINUTE;
  const { notices, calls } = await ask(zonesWith('universalSsl'), { timezone: 'Asia/Seoul', language: 'ko' });
  expect(notices).toEqual([expect.stringContaining('2027-01-04 10:25 (Asia/Seoul)까지')]);
  expect(calls.filter(({ outcome }) => outcome === 'reused').map(({ summary }) => summary)).toEqual([
    'GET /zones/{zone}/ssl/universal/settings (8 zones, from the snapshot)',
  ]);
  expect((await ask(certificates)).notices.join()).toContain('good up to 2027-01-04 01:00 (UTC)');
});

test('the store keeps within its limits, and every key expires', async () => {
  const { redis } = (await setUp()).options;
  const store = createStore(redis, createSealer(randomBytes(32)), { name: 'default', variables: {} }, 600_000);
  const noise = (bytes) => randomBytes(bytes).toString('base64');
  const [first, second] = [noise(250_000), noise(250_000)];
  await store.keep('huge', noise(400_000), MINUTE);
  await store.keep('a', first, MINUTE);
  await store.keep('a', second, MINUTE);
  await store.keep('b', first, MINUTE);
  const kept = await Promise.all(['huge', 'a', 'b'].map((name) => store.get(name)));
  expect(kept.map((value) => value && value === second)).toEqual([undefined, true, undefined]);
  expect(await redis.info('keyspace')).toContain('keys=2,expires=2');
});
