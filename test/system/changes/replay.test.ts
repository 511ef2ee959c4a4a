import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { failure } from '#demo';
import { startChanging, statesOf } from '#test/changes';

let ops;
beforeAll(async () => {
  ops = await startChanging({ approval: { secondPerson: 'never' } });
});
beforeEach(() => ops.reset());
afterAll(() => ops.stop());

const sent = () => ops.writes().map(({ body }) => `${body.name} ${body.content}`);
const shown = ({ approval }) => approval.steps.map(({ after }) => `${after.name} ${after.content}`);
const isSettings = ({ path }) => path.includes('/settings/');
const setting = (name) =>
  `cloudflare.request({ method: 'GET', path: '/zones/' + (await idOf('example.com')) + '/settings/${name}' })`;

test('a read runs once, the write waits for approval, and the program gets the real result', async () => {
  const planned = await ops.plan(`const ssl = await ${setting('ssl')}; return [ssl.result.value, await add('r1')];`);
  expect(planned).toMatchObject({
    status: 'awaiting_approval',
    approval: { steps: [{ action: 'dns:createRecord', before: null, undoable: true }] },
  });
  expect(planned.data).toBeUndefined();
  expect(ops.writes()).toEqual([]);

  const applied = await ops.approve(planned);
  expect(applied).toMatchObject({ status: 'applied', route: 'code', evidence: { complete: true } });
  expect(applied.data[1].result.id).toBe(ops.named('r1')[0].id);
  expect(ops.cloudflare.requests.filter(isSettings)).toHaveLength(1);

  expect((await ops.approve(await ops.undo(applied))).status).toBe('applied');
  expect(ops.named('r1')).toEqual([]);
});

test('chains of unequal latency replay in the order that they first finished', async () => {
  const delays = { ssl: 120, min_tls_version: 0, always_use_https: 60 };
  ops.intercept(({ path }) => sleep(delays[path.split('/').at(-1)] ?? 0));
  const planned = await ops.plan(`
    const order = [];
    const chain = async (name, read) => { await read(); order.push(name); await records('none-' + name); };
    await idOf('example.com');
    await Promise.all([${Object.keys(delays)
      .map((name, n) => `chain('${n}', async () => ${setting(name)})`)
      .join(', ')}]);
    await add('r5-' + order.join(''));
    return order.join('');`);
  const applied = await ops.approve(planned);
  expect(applied.status).toBe('applied');
  expect(sent()).toEqual([`r5-${applied.data}.example.com 192.0.2.1`]);
  expect(sent()).toEqual(shown(planned));
});

test('the clock, randomness and timers need no wrapping', async () => {
  const planned = await ops.plan(`
    await new Promise((resolve) => setTimeout(resolve, 60000));
    const label = 'r6-' + Date.now() + '-' + Math.random().toString(36).slice(2);
    await records(label);
    await add(label);
    return label;`);
  await sleep(20);
  const { status, data } = await ops.approve(planned);
  expect([status, ops.named(data).length]).toEqual(['applied', 1]);
});

test('needing an id gives a second card, which a late click on the first does not approve', async () => {
  const first = await ops.plan(`const { result } = await add('r8'); await add('r8-' + result.id); return result.id;`);
  expect(first.approval.steps).toHaveLength(1);
  expect(first.text).toContain('another card may follow');

  const second = await ops.approve(first);
  expect(second.status).toBe('awaiting_approval');
  expect(second.approval.id).not.toBe(first.approval.id);
  expect((await ops.approve(first)).approval.id).toBe(second.approval.id);
  expect(ops.writes()).toHaveLength(1);

  const { status, data } = await ops.approve(second);
  expect(status).toBe('applied');
  expect(sent()).toEqual(['r8.example.com 192.0.2.1', `r8-${data}.example.com 192.0.2.1`]);
});

test('reading what a planned write changes waits for it', async () => {
  const planned = await ops.plan(
    `await add('seen'); return (await recipes.dns.lookup({ name: 'seen.example.com' })).records.length;`,
  );
  expect(await ops.approve(planned)).toMatchObject({ status: 'applied', data: 1, evidence: { complete: true } });
});

test('a read that failed fails on replay too, so the approved write is the one that counts', async () => {
  let failing = true;
  ops.intercept((request) =>
    failing && isSettings(request) ? failure(403, 10000, 'Authentication error') : undefined,
  );
  const planned = await ops.plan(`
    try { await ${setting('ssl')}; return 'early'; } catch (error) { await add('r12'); return error.code; }`);
  expect(planned.evidence.complete).toBe(false);
  failing = false;
  expect(await ops.approve(planned)).toMatchObject({ status: 'applied', data: 'cloudflare_denied' });
  expect(ops.writes()).toHaveLength(1);
});

test('a replay that takes another course sends nothing, and the applied steps are still reported', async () => {
  ops.intercept(async ({ method }, proceed) => {
    if (method !== 'POST') return undefined;
    const reply = await proceed();
    reply.body.result.content = '192.0.2.99';
    return reply;
  });
  const planned = await ops.plan(
    `const { result } = await add('r13-a'); if (result.content === '192.0.2.1') await add('r13-b'); else await add('r13-c');`,
  );
  const result = await ops.approve(planned);
  expect([result.status, statesOf(result)]).toEqual(['partly_applied', 'applied applied']);
  expect(result.text).toContain('another course');
  expect(sent()).toEqual(shown(planned));
});

test('a read of over a megabyte is kept for the replay', async () => {
  ops.intercept(async (request, proceed) => {
    if (!isSettings(request)) return undefined;
    const reply = await proceed();
    reply.body.result.value = 'x'.repeat(1_100_000);
    return reply;
  });
  const planned = await ops.plan(
    `const { result } = await ${setting('ssl')}; await add('r20'); return result.value.length;`,
  );
  expect(await ops.approve(planned)).toMatchObject({ status: 'applied', data: 1_100_000 });
});

test.each([
  ['arguments that do not fit', `await add('r22', 'not an address')`, 'failed'],
  ['a program that fails after asking', `await add('r23'); throw new Error('no')`, 'failed'],
  ['a write that was not awaited', `await idOf('example.com'); add('forgotten'); return 1`, 'failed'],
  ['more than 100 steps', `for (let n = 0; n < 101; n++) await add('many-' + n)`, 'refused'],
])('%s raises no card', async (_, code, status) => {
  const result = await ops.plan(code);
  expect([result.status, result.approval, ops.writes()]).toEqual([status, undefined, []]);
});

test('a request gets ten cards, and is then stopped with all ten on record', async () => {
  let result = await ops.plan(`for (let n = 0, name = 'chain'; n < 11; n++) name = (await add(name)).result.id`);
  while (result.approval) result = await ops.approve(result);
  expect([result.status, result.plans.length, ops.writes().length]).toEqual(['partly_applied', 10, 10]);
  expect(result.text).toContain('approval 10 times');
});

test('25 zones, each looked up and given a record, take one card', async () => {
  const zones = ops.cloudflare.account.zones
    .filter(({ status }) => status === 'active')
    .slice(10, 35)
    .map(({ name }) => name);
  const planned = await ops.plan(
    `for (const zone of ${JSON.stringify(zones)}) if ((await records('r25', zone)).length === 0) await add('r25', '192.0.2.1', zone);`,
  );
  expect(planned.approval).toMatchObject({ highRisk: true, steps: { length: 25 } });
  expect((await ops.approve(planned)).status).toBe('applied');
  expect(sent()).toEqual(zones.map((zone) => `r25.${zone} 192.0.2.1`));
});

test('rejecting a later card says what stays, and offers to undo it', async () => {
  const second = await ops.approve(
    await ops.plan(`const { result } = await add('r24'); await add('r24-' + result.id);`),
  );
  const { body } = await ops.decide(second, 'reject');
  expect([body.status, statesOf(body)]).toEqual(['partly_applied', 'applied not_sent']);
  expect(body.text).toContain('approvals undo');
  await ops.approve(await ops.undo(body));
  expect(ops.named('r24')).toEqual([]);
});

test('search finds a recipe by its Korean description', async () => {
  const { data } = await ops.run(`return search('캐시로 절감한 전송량 비율')`);
  expect(JSON.stringify(data[0])).toContain('cache.savings');
});

test('for any program, the writes sent are exactly the writes approved', async () => {
  const statement = fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(
        `await add(label())`,
        `await add(label() + '-' + Date.now(), '192.0.2.' + (1 + Math.floor(Math.random() * 200)))`,
        `log.push((await add(label())).result.name.length)`,
        `log.push((await add(label())).result.id.slice(0, 4))`,
        `log.push((await ${setting('ssl')}).result.value.length)`,
        `log.push((await records('www')).length)`,
        `try { await ${setting('no_such_setting')} } catch (error) { log.push(error.message.length) }`,
        `await new Promise((resolve) => setTimeout(resolve, Math.random() * 1000))`,
        `if (Math.random() < 0.5) await add(label())`,
      ),
      fc
        .array(fc.array(tie('any'), { minLength: 1, maxLength: 2 }), { minLength: 2, maxLength: 3 })
        .map(
          (chains) =>
            `await Promise.all([${chains.map((chain) => `(async () => { ${chain.join('; ')} })()`).join(', ')}])`,
        ),
    ),
  })).any;
  let requests = 0;
  ops.intercept(() => sleep((requests++ * 7) % 11));
  let [runs, writes] = [0, 0];

  await fc.assert(
    fc.asyncProperty(fc.array(statement, { minLength: 1, maxLength: 4 }), fc.nat(4), async (statements, approvals) => {
      ops.cloudflare.requests.length = 0;
      // A name depends on all that the program has seen, in the order that it saw it.
      let result = await ops.plan(`
        const log = []; let count = 0;
        const label = () => 'p${++runs}-' + count++ + '-' + log.join('').slice(-20) + 'x';
        ${statements.join(';\n')};
        return log;`);
      const approved = [];
      for (let round = 0; result.status === 'awaiting_approval'; round++) {
        if (round <= approvals) approved.push(...shown(result));
        result = (await ops.decide(result, round <= approvals ? 'approve' : 'reject')).body;
        expect(result.text).not.toContain('stopped here');
      }
      expect(result.status).not.toBe('failed');
      expect(sent()).toEqual(approved);
      writes += approved.length;
    }),
    { seed: 4, numRuns: 30 },
  );
  expect(writes).toBeGreaterThan(30);
}, 180_000);
