import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { failure } from '#demo';
import { KEY_PREFIX } from '#libs/messages';
import { connectRedis } from '#libs/runtime';
import { startChanging, statesOf } from '#test/changes';
import { silentLog } from '#test/servers';

const POLICY = { approval: { secondPerson: 'never' }, actions: { 'dns:updateRecord': 'approval' } };

let ops, redis;
beforeAll(async () => {
  ops = await startChanging(POLICY);
  redis = connectRedis(ops.redis.url, silentLog);
});
beforeEach(() => ops.reset());
afterAll(() => {
  redis.disconnect();
  return ops.stop();
});

const applied = async (code, key?) => ops.approve(await ops.plan(code, key));
const request = (method, path, body) =>
  `await cloudflare.request({ method: '${method}', path: '/zones/' + (await idOf('example.com')) + '${path}', body: ${JSON.stringify(body)} });`;
const edit = (label, changes) => request('PATCH', `/dns_records/${ops.named(label)[0].id}`, changes);
const throttled = (seconds) => ({ ...failure(429, 971, 'Please wait'), headers: { 'retry-after': String(seconds) } });
const sortedStates = (results) => results.map(statesOf).sort((a, b) => a.localeCompare(b));
const textOf = async (result) => (await ops.current(result)).text;

/** What the passing of five minutes does to the quota. Bookings stay. */
async function endWindow() {
  const keys = (await redis.keys(`${KEY_PREFIX}limiter:*`)).filter((key) => !key.endsWith(':booked'));
  if (keys.length > 0) await redis.del(keys.map((key) => key.slice(KEY_PREFIX.length)));
}

/** Approves them together, against an API that is slow enough for their checks to overlap. */
async function race(...programs) {
  const plans = await Promise.all(programs.map((program) => ops.plan(program)));
  ops.reset();
  ops.intercept(() => sleep(100));
  return Promise.all(plans.map((plan) => ops.approve(plan)));
}

describe('two plans on one target', () => {
  test('that edit different fields of a rule: one applies, and the other does not put its field back', async () => {
    const rules = '/rulesets/phases/http_request_cache_settings/entrypoint/rules';
    const rule = { expression: 'http.host eq "race.example.com"', action: 'set_cache_settings' };
    await applied(request('POST', rules, { ...rule, action_parameters: { cache: false }, description: 'old' }));
    const stored = () =>
      ops.cloudflare.account
        .zone('example.com')
        .rulesets.flatMap((ruleset) => ruleset.rules)
        .find(({ expression }) => expression === rule.expression);
    const path = `${rules}/${stored().id}`;
    const [off] = await race(
      request('PATCH', path, { enabled: false }),
      request('PATCH', path, { description: 'new' }),
    );
    expect(ops.writes()).toHaveLength(1);
    expect(stored()).toMatchObject(
      off.status === 'applied' ? { enabled: false, description: 'old' } : { enabled: true, description: 'new' },
    );
  });

  test('that take two records in opposite orders: one is applied whole, and the other not at all', async () => {
    await applied(`await add('left'); await add('right')`);
    const results = await race(
      edit('left', { content: '192.0.2.101' }) + edit('right', { content: '192.0.2.101' }),
      edit('right', { content: '192.0.2.102' }) + edit('left', { content: '192.0.2.102' }),
    );
    expect(sortedStates(results)).toEqual(['applied applied', 'failed not_sent']);
  });

  test('that make the same thing: it is made once, and the other finds it in place', async () => {
    const results = await race(`await add('same')`, `await add('same')`, `await add('same')`);
    expect([sortedStates(results), ops.writes().length]).toEqual([['applied', 'in_place', 'in_place'], 1]);
    expect(results.filter(({ text }) => text.includes('so nothing was sent'))).toHaveLength(2);
  });

  test('a plan that must wait says so, while a purge and another zone go ahead', async () => {
    const release = Promise.withResolvers();
    ops.intercept(({ body }) => (body?.name === 'held.example.com' ? release.promise : undefined));
    const [held, behind] = [await ops.plan(`await add('held')`), await ops.plan(`await add('behind')`)];
    const approving = [ops.approve(held)];
    await expect.poll(() => ops.writes()).toHaveLength(1);
    approving.push(ops.approve(behind));
    expect((await applied(`await purge('https://example.com/urgent.js')`)).status).toBe('applied');
    expect((await applied(`await add('elsewhere', '192.0.2.1', 'example.net')`)).status).toBe('applied');
    await expect.poll(() => textOf(behind)).toContain('Waiting for another plan');
    release.resolve();
    expect((await Promise.all(approving)).map(statesOf)).toEqual(['applied', 'applied']);
  });
});

describe('a 429', () => {
  test.each(['write', 'read'])('on a %s is waited out, and the plan is finished', async (kind) => {
    const planned = await ops.plan(`for (const n of [1, 2, 3]) await add('${kind}-429-' + n)`);
    // A read is tried three times before its failure reaches the plan.
    let refusals = kind === 'read' ? 3 : 1;
    ops.intercept(({ token }) => {
      const isMidway = ops.named(`${kind}-429-1`).length > 0;
      return token === kind && isMidway && refusals-- > 0 ? throttled(0.2) : undefined;
    });
    expect(statesOf(await ops.approve(planned))).toBe('applied applied applied');
    expect(ops.writes().filter(({ status }) => status === 200)).toHaveLength(3);
  });

  test('is followed by a new check, which finds what changed meanwhile', async () => {
    await applied(`await add('moved')`);
    const planned = await ops.plan(edit('moved', { content: '192.0.2.50' }));
    ops.reset();
    ops.intercept(({ token }) => {
      if (token !== 'write') return undefined;
      ops.named('moved')[0].content = '192.0.2.99';
      return throttled(1);
    });
    expect((await ops.approve(planned)).text).toContain('not as the card showed');
    expect(ops.writes()).toHaveLength(1);
  });

  test('on the write token pauses reads too, and a freeze ends the wait', async () => {
    const planned = await ops.plan(`await add('locked-out')`);
    ops.intercept(({ token }) => (token === 'write' ? throttled(300) : undefined));
    const approving = ops.approve(planned);
    await expect.poll(() => textOf(planned)).toContain('Waiting for room');
    expect((await ops.ask('dns records for example.com')).text).toContain('rate limit');
    await ops.http('POST', '/v1/freeze');
    expect(await approving).toMatchObject({ status: 'failed', text: expect.stringContaining('frozen') });
    await Promise.all([ops.http('DELETE', '/v1/freeze'), endWindow()]);
  });
});

test('more waiting plans than the queue has places hold up no other decision', async () => {
  const keys = await Promise.all([1, 2, 3].map((n) => ops.createKey(`crowd-${n}`)));
  const [unwanted, ...crowd] = await Promise.all(
    Array.from({ length: 66 }, (_, n) => ops.ask(`purge https://example.com/${n}.js`, {}, keys[n % 3])),
  );
  ops.intercept(({ token }) => (token === 'write' ? throttled(300) : undefined));
  const approving = crowd.map((plan) => ops.approve(plan));
  try {
    for (const plan of crowd) await expect.poll(() => textOf(plan)).toContain('Waiting for room');
    expect((await ops.decide(unwanted, 'reject')).body.status).toBe('rejected');
  } finally {
    await ops.http('POST', '/v1/freeze');
    await Promise.all(approving);
    for (const plan of crowd) await expect.poll(() => ops.current(plan)).toMatchObject({ status: 'failed' });
    await Promise.all([ops.http('DELETE', '/v1/freeze'), endWindow()]);
  }
});

describe('a revoked key', () => {
  const revoke = (name) => ops.http('DELETE', `/v1/keys/${name}`);

  test.each([
    ['is gone', undefined],
    ['comes back without the role', ['ask']],
    ['is replaced by another of its name', ['approve']],
  ])('stops what it approved midway, when it %s', async (how, roles) => {
    const name = how.replaceAll(' ', '-');
    const key = await ops.createKey(name, { roles: ['approve'] });
    const planned = await ops.plan(`for (const n of [1, 2, 3]) await add('${name}-' + n)`);
    ops.intercept(async ({ token }) => {
      if (token !== 'write') return;
      await revoke(name);
      if (roles) await ops.createKey(name, { roles });
    });
    const result = await ops.approve(planned, key);
    expect([statesOf(result), result.text]).toEqual([
      'applied failed not_sent',
      expect.stringContaining('lost the right'),
    ]);
  });

  test('leaves no plan of its own to approve, and a new key of its name starts clean', async () => {
    const planned = await ops.plan(`await add('orphan')`, await ops.createKey('leaver'));
    await revoke('leaver');
    const successor = await ops.createKey('leaver', { roles: ['ask', 'approve'] });
    expect(await ops.decide(planned)).toEqual({
      status: 409,
      body: { error: expect.stringContaining('lost their access') },
    });
    expect([(await ops.decide(planned, 'reject')).body.status, ops.writes()]).toEqual(['rejected', []]);
    expect((await ops.approve(await ops.plan(`await add('heir')`, successor), successor)).status).toBe('applied');
  });
});

describe('a small quota', () => {
  const adding = (label, count) => `for (let n = 0; n < ${count}; n++) await add('${label}-' + n)`;
  beforeAll(() => ops.setPolicy({ ...POLICY, cloudflare: { requestsPer5Minutes: 100 } }), 120_000);
  beforeEach(endWindow);

  async function spendAll(key) {
    let status;
    do ({ status } = await ops.plan(`for (let n = 0; n < 8; n++) await records('www')`, key));
    while (status === 'answered');
  }

  test('that someone else has spent is waited for, before the first write', async () => {
    const planned = await ops.plan(adding('patient', 12));
    const greedy = await ops.createKey('greedy');
    await spendAll(greedy);
    const approving = ops.approve(planned);
    await expect.poll(() => textOf(planned)).toContain('Waiting for room');
    expect(ops.writes()).toEqual([]);
    await endWindow();
    await spendAll(greedy);
    expect([(await approving).status, ops.writes().length]).toEqual(['applied', 12]);
  });

  test('that cannot hold the plan in time is named before anything is sent', async () => {
    const planned = await ops.plan(adding('hopeless', 25));
    await ops.setPolicy({ ...POLICY, cloudflare: { requestsPer5Minutes: 10 } });
    expect(await ops.approve(planned)).toMatchObject({
      status: 'failed',
      text: expect.stringContaining('no room to finish this plan'),
    });
    expect(ops.writes()).toEqual([]);
  }, 120_000);
});
