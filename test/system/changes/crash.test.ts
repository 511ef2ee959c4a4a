import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { openClicks } from '#libs/changes';
import { connectRedis } from '#libs/runtime';
import { startChanging, statesOf } from '#test/changes';
import { launch } from '#test/launcher';
import { silentLog } from '#test/servers';

let ops, redis, replica;
beforeAll(async () => {
  ops = await startChanging({}, {}, { separate: ['approval', 'query'] });
  redis = connectRedis(ops.redis.url, silentLog);
});
afterEach(() => ops.reset());
afterAll(() => {
  redis.disconnect();
  return ops.stop();
});

const startReplica = async () => (replica = await launch(['serve', 'approval'], { cwd: ops.cwd, env: ops.env }));
const isSecondWrite = ({ token, body }) => token === 'write' && body.name.includes('-b.');
const cname = (label) =>
  `await cloudflare.request({ method: 'POST', path: '/zones/' + (await idOf('example.com')) + '/dns_records', body: { type: 'CNAME', name: '${label}.example.com', content: 'example.net' } })`;

/** Each gives up on the one request at which both replicas are killed, and lets every other through. */
const POINTS = {
  'before the intent is stored': {
    at: ({ token }) => token === 'read' && ops.writes().length === 1,
    crash: (kill) => kill(),
    states: 'applied applied applied',
  },
  'after the intent, with the write lost on its way': {
    at: isSecondWrite,
    crash: (kill) => kill(),
    states: 'applied failed not_sent',
  },
  'after the write took effect, before its answer': {
    at: isSecondWrite,
    crash: (kill, proceed) => proceed().then(kill),
    states: 'applied applied applied',
  },
  'after the answer, before the outcome is stored': {
    at: isSecondWrite,
    crash: async (kill, proceed) => {
      await redis.client('PAUSE', 4_000, 'WRITE');
      void sleep(300)
        .then(kill)
        .then(() => redis.client('UNPAUSE'));
      return proceed();
    },
    states: 'applied applied applied',
  },
};

describe('with two replicas', () => {
  // Each test replaces the replica that it kills, which leaves one running for the next.
  beforeAll(startReplica);
  afterAll(() => replica.stop());

  test.each(Object.entries(POINTS).map(([point, how], n) => [point, { ...how, n }]))(
    'SIGKILL %s sends each step at most once, and the outcome told is the true one',
    async (_, { at, crash, states, n }) => {
      const labels = ['a', 'b', 'c'].map((letter) => `crash${n}-${letter}`);
      const planned = await ops.plan(`for (const label of ${JSON.stringify(labels)}) await add(label)`);

      const crashed = Promise.withResolvers();
      async function kill() {
        process.kill(ops.pidOf('approval'), 'SIGKILL');
        await replica.stop('SIGKILL');
        crashed.resolve();
        return 'drop';
      }
      let armed = true;
      ops.intercept((request, proceed) => {
        if (!armed || !at(request)) return undefined;
        armed = false;
        return crash(kill, proceed);
      });

      const clicks = Promise.all(Array.from({ length: 20 }, () => ops.approve(planned)));
      await crashed.promise;
      await startReplica();
      await clicks;
      await expect.poll(async () => (await ops.current(planned)).status, { timeout: 60_000 }).toMatch(/applied/);

      const result = await ops.current(planned);
      expect(statesOf(result)).toBe(states);
      expect(labels.map((label) => ops.named(label).length)).toEqual(
        states.split(' ').map((state) => Number(state === 'applied')),
      );
      const names = ops.writes().map(({ body }) => body.name);
      expect(names).toEqual([...new Set(names)]);
    },
    150_000,
  );
});

test('a write whose replica died keeps another plan from its zone until it has been read back', async () => {
  const [first, second] = [await ops.plan(`await add('in-flight')`), await ops.plan(cname('in-flight'))];
  const [died, lands] = [Promise.withResolvers(), Promise.withResolvers()];
  ops.intercept(async ({ token }, proceed) => {
    if (token !== 'write' || ops.writes().length > 1) return undefined;
    process.kill(ops.pidOf('approval'), 'SIGKILL');
    died.resolve();
    await lands.promise;
    return proceed();
  });
  const approvingFirst = ops.approve(first);
  await died.promise;
  const approvingSecond = ops.approve(second);
  // Someone is reading the first write back, so the dead replica's lease has run out.
  const readsAtDeath = ops.cloudflare.requests.length;
  await expect.poll(() => ops.cloudflare.requests.length, { timeout: 30_000 }).toBeGreaterThan(readsAtDeath + 1);
  lands.resolve();
  expect([(await approvingFirst).status, (await approvingSecond).status]).toEqual(['applied', 'failed']);
  expect(ops.writes()).toHaveLength(1);
}, 120_000);

test('a plan survives a crash of NATS and Redis and a restart of every service', async () => {
  const planned = await ops.plan(`const seen = (await records('www')).length; await add('survivor'); return seen;`);
  await ops.restart(async () => {
    await Promise.all([ops.nats.kill(), ops.redis.kill()]);
    await Promise.all([ops.nats.revive(), ops.redis.revive()]);
  });
  expect(await ops.approve(planned)).toMatchObject({ status: 'applied', data: ops.named('www').length });
  expect(ops.writes()).toHaveLength(1);
}, 120_000);

test('a replica that stalls after storing its intent does not send late', async () => {
  const [rehearsal, planned] = [await ops.plan(`await add('prompt')`), await ops.plan(`await add('stalled')`)];
  ops.reset();
  await ops.approve(rehearsal);
  const readsBeforeSend = ops.cloudflare.requests.findIndex(({ token }) => token === 'write');
  ops.reset();
  ops.intercept(async () => {
    if (ops.cloudflare.requests.length === readsBeforeSend) await redis.client('PAUSE', 3_800, 'WRITE');
  });
  const result = await ops.approve(planned);
  expect([statesOf(result), ops.writes()]).toEqual(['failed', []]);
  expect(result.text).toContain('stalled');
});

test.each([
  ['approve', 'reject', 'applied'],
  ['reject', 'approve', 'rejected'],
])('with the approval service paused, %s and then %s ends as %s', async (first, second, status) => {
  const planned = await ops.plan(`await add('first-${first}')`);
  const approval = ops.pidOf('approval');
  process.kill(approval, 'SIGSTOP');
  const deciding = [ops.decide(planned, first)];
  try {
    await expect.poll(() => openClicks(redis).isAnyOnItsWay(planned.approval.id)).toBe(true);
    deciding.push(ops.decide(planned, second));
    await expect
      .poll(() => ops.events(planned.id).find(({ kind }) => kind === 'decision')?.detail)
      .toMatchObject({ verdict: second, counted: false, reason: expect.stringContaining('first decision stands') });
  } finally {
    process.kill(approval, 'SIGCONT');
  }
  await Promise.all(deciding);
  await expect.poll(async () => (await ops.current(planned)).status).toBe(status);
});

test('with query down, the outcome is still told', async () => {
  const planned = await ops.plan(`await add('no-query')`);
  const query = ops.pidOf('query');
  process.kill(query, 'SIGSTOP');
  const approving = ops.approve(planned);
  await expect.poll(async () => (await ops.current(planned)).text).toContain('Applied 1 change');
  process.kill(query, 'SIGCONT');
  expect((await approving).status).toBe('applied');
});
