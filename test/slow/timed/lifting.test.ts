// A timed change is lifted exactly once, or people are told that it was not, whatever has happened since its approval.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { failure } from '#demo';
import { openWriteHistory } from '#libs/changes';
import { statesOf } from '#test/changes';
import { DAY, MINUTE, MITIGATING, startTimed } from '#test/timed';

let ops;
beforeAll(async () => void (ops = await startTimed()));
beforeEach(() => void ops.setLevel('low'));
afterEach(() => ops.endAll());
afterAll(() => ops.stop());

const OUTAGE = failure(503, 1000, 'Service unavailable');
const underAttack = (minutes, on?) => ops.applied(ops.underAttack(minutes, ops.ann, on));
const levelsWritten = () => ops.writes().map(({ body }) => body.value);
const kindsTold = async (result) => (await ops.notices(result)).map(({ kind }) => kind);

/** Lets time pass, a minute at a time, until a notice comes. */
async function passUntil(result, kind) {
  await expect.poll(() => (ops.pass(MINUTE), kindsTold(result)), { interval: 250 }).toContain(kind);
  return ops.told(result, kind);
}

test('a stop that outlasts it, a freeze, a revoked approver and a new policy do not keep it from lifting', async () => {
  const leaver = await ops.createKey('leaver', { roles: ['approve'], owner: 'leaver' });
  const card = await ops.underAttack(10);
  await ops.approve(card, leaver);
  await Promise.all([ops.http('DELETE', '/v1/keys/leaver'), ops.http('POST', '/v1/freeze')]);
  await ops.restart(async () => {
    await ops.writePolicy({ protectedZones: ['example.com'] });
    ops.pass(3 * DAY);
  });
  expect(await ops.told(card, 'lifted')).toContain('That is late');
  expect([levelsWritten(), await kindsTold(card)]).toEqual([['under_attack', 'low'], ['lifted']]);

  const history = openWriteHistory(ops.db, ops.sealer('writes'));
  const window = { from: new Date(ops.now() - MINUTE).toISOString(), to: new Date(ops.now()).toISOString() };
  expect((await history.read(window)).writes).toMatchObject([
    { title: { en: 'Lift: Turn on Under Attack mode on example.com' }, request: { approver: 'key:leaver' } },
  ]);
  await ops.http('DELETE', '/v1/freeze');
  await ops.setPolicy(MITIGATING);
});

test('during an API outage people are told once, it stays listed, and it is lifted afterwards', async () => {
  const card = await underAttack(1);
  ops.intercept(() => OUTAGE);
  expect(await passUntil(card, 'not_lifted')).toMatch(/^NOT lifted at .* keeps trying/);
  expect(await ops.active()).toMatchObject([{ trouble: { en: expect.any(String) } }]);
  ops.reset();
  await passUntil(card, 'lifted');
  expect([levelsWritten(), (await kindsTold(card)).filter((kind) => kind === 'not_lifted').length]).toEqual([
    ['low'],
    1,
  ]);
});

test.each([
  ['took effect, is not sent again', (proceed) => proceed().then(() => OUTAGE), ['low']],
  ['had no effect, is sent again after reading back', () => OUTAGE, ['low', 'low']],
  ['met the rate limit, is sent again', () => failure(429, 971, 'Please wait'), ['low', 'low']],
])('a lifting with an unclear answer that %s', async (_, answer, written) => {
  const card = await underAttack(1);
  ops.intercept(({ token }, proceed) => (token === 'write' && ops.writes().length === 2 ? answer(proceed) : undefined));
  ops.pass(MINUTE);
  await expect.poll(() => ops.writes().length).toBeGreaterThan(1);
  await passUntil(card, 'lifted');
  expect([ops.level(), levelsWritten().slice(1)]).toEqual(['low', written]);
});

test('a replica that ends between sending a lifting and storing its outcome does not make it go twice', async () => {
  const card = await underAttack(1);
  const sent = Promise.withResolvers();
  ops.intercept(({ token }, proceed) =>
    token === 'write' ? proceed().then(() => (sent.resolve(), 'hang')) : undefined,
  );
  ops.pass(MINUTE);
  await sent.promise;
  await ops.restart();
  expect(await ops.told(card, 'lifted')).toMatch(/^Lifted/);
  expect(levelsWritten()).toEqual(['under_attack', 'low']);
});

test('a lifting that hangs holds up no other', async () => {
  const [slow, other] = [await underAttack(1), await underAttack(2, 'example.org')];
  const [reached, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const { id } = ops.cloudflare.account.zone('example.com');
  ops.intercept(({ path }) => (path.includes(id) ? (reached.resolve(), released.promise) : undefined));
  ops.pass(MINUTE);
  await reached.promise;
  ops.pass(MINUTE);
  await ops.told(other, 'lifted');
  expect(ops.level()).toBe('under_attack');
  released.resolve();
  await ops.told(slow, 'lifted');
});

test('a step whose outcome is unknown is listed, and lifted if it is there', async () => {
  const card = await ops.underAttack(10);
  ops.intercept(async ({ token }, proceed) => {
    if (token === 'write') await proceed();
    else if (ops.writes().length > 0) ops.pass(5_000);
    return ops.writes().length > 0 ? OUTAGE : undefined;
  });
  expect(statesOf(await ops.approve(card, ops.bob))).toBe('unknown');
  ops.reset();
  expect(await ops.active()).toHaveLength(1);
  expect((await ops.undo(card, ops.ann)).approval.steps).toMatchObject([{ state: 'waiting' }]);
  ops.pass(10 * MINUTE);
  await ops.told(card, 'lifted');
  expect(levelsWritten()).toEqual(['low']);
});

test('a step that Cloudflare refused leaves nothing to list or to lift', async () => {
  const card = await ops.underAttack(1);
  ops.intercept(({ token }) => (token === 'write' ? failure(403, 10000, 'Authentication error') : undefined));
  expect(statesOf(await ops.approve(card, ops.bob))).toBe('failed');
  await expect.poll(() => ops.active()).toEqual([]);
  expect(await ops.db.exists('timed:timers', 'timed:names')).toBe(0);
});

test("someone else's edit is left alone, and stays listed until it is put right", async () => {
  const card = await underAttack(10);
  ops.setLevel('high');
  ops.pass(10 * MINUTE);
  expect(await ops.told(card, 'not_lifted')).toMatch(/Someone has changed it since.* Check it/);
  expect([ops.level(), await ops.active()]).toMatchObject(['high', [{ request: { id: card.id } }]]);
  ops.setLevel('low');
  ops.pass(5 * MINUTE);
  expect(await ops.told(card, 'lifted')).toMatch(/^Already lifted/);
  expect(levelsWritten()).toEqual(['under_attack']);
});

test('what could not be lifted for a week leaves the list', async () => {
  const card = await underAttack(1);
  ops.setLevel('high');
  await passUntil(card, 'not_lifted');
  ops.pass(8 * DAY);
  await expect.poll(() => ops.active()).toEqual([]);
});

test('the changes of one plan are told of together', async () => {
  const card = await ops.applied(ops.block('203.0.113.1 and 203.0.113.2', 10, ops.ann, 'example.com and example.org'));
  ops.pass(10 * MINUTE);
  expect((await ops.told(card, 'lifted')).match(/^Lifted: /gm)).toHaveLength(4);
  expect(ops.isBlocked('203.0.113.1') || ops.isBlocked('203.0.113.2', 'example.org')).toBe(false);
  expect(statesOf(await ops.current(card, ops.ann))).toBe('undone undone undone undone');
});

test('a restore lifts what is overdue, and not what was lifted after the backup', async () => {
  const [early, overdue] = [await underAttack(1), await ops.applied(ops.block('203.0.113.9', 30))];
  expect((await ops.cli(['backup', 'timed.backup'])).code).toBe(0);
  await passUntil(early, 'lifted');

  await ops.restart(async () => {
    await ops.db.flushall();
    await rm(join(ops.cwd, '.opsgate'), { recursive: true });
    const { stdout, stderr } = await ops.cli(['restore', 'timed.backup', '--keys', 'all']);
    expect(stdout + stderr).toContain('Changes with a time limit: 2.');
    ops.pass(30 * MINUTE);
  });
  expect(await ops.told(early, 'lifted')).toMatch(/^Already lifted/);
  expect(await ops.told(overdue, 'lifted')).toMatch(/^Lifted/);
  expect([ops.level(), ops.isBlocked('203.0.113.9'), ops.writes().length]).toEqual(['low', false, 4]);
});
