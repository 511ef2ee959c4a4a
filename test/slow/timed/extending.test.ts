// A second change of the same thing extends the first, and one person may approve only so much of it.
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { statesOf } from '#test/changes';
import { DAY, MINUTE, MITIGATING, startTimed } from '#test/timed';

let ops;
beforeAll(async () => void (ops = await startTimed()));
beforeEach(() => void ops.setLevel('low'));
afterEach(() => ops.endAll());
afterAll(() => ops.stop());

const underAttack = (minutes, key?, on?) => ops.underAttack(minutes, key, on);
const RATE_LIMIT = 'rate limit /timed on example.com to 20 requests per 10 seconds';
const minutesLeft = async () =>
  (await ops.active()).map(({ endsAt }) => Math.round((Date.parse(endsAt) - ops.now()) / MINUTE));
const needsSecond = async (asking) => (await asking).approval.needsSecondPerson;

describe('overlap', () => {
  test.each([
    ['longer', 10, 40],
    ['shorter', 40, 10],
  ])('of two open cards for one address, the %s one is approved last, and it lifts once', async (_, first, last) => {
    const cards = [await ops.block('203.0.113.7', first), await ops.block('203.0.113.7', last, ops.bob)];
    for (const card of cards) await ops.applied(card);
    expect(await minutesLeft()).toEqual([40]);
    const written = ops.writes().length;
    ops.pass(35 * MINUTE);
    for (const card of cards) await ops.told(card, 'ending');
    expect(ops.isBlocked('203.0.113.7')).toBe(true);
    ops.pass(5 * MINUTE);
    for (const card of cards) await ops.told(card, 'lifted');
    expect([ops.isBlocked('203.0.113.7'), ops.writes().length]).toEqual([false, written + 1]);
  });

  test('two cards for Under Attack mode that are approved at once restore the original level', async () => {
    const cards = [await underAttack(10), await underAttack(20, ops.bob)];
    await Promise.all(cards.map((card) => ops.applied(card)));
    expect(await minutesLeft()).toEqual([20]);
    ops.pass(20 * MINUTE);
    for (const card of cards) await ops.told(card, 'lifted');
    expect(ops.writes().map(({ body }) => body.value)).toEqual(['under_attack', 'low']);
  });

  test('a rate limit that is asked for again and extended is removed whole', async () => {
    const before = structuredClone(ops.rules('http_ratelimit'));
    const first = await ops.applied(ops.order(RATE_LIMIT, 30));
    await ops.applied(ops.order(RATE_LIMIT, 10));
    await ops.applied(ops.extend(first, 10));
    expect([ops.rules('http_ratelimit').at(-1).ratelimit.requests_per_period, await minutesLeft()]).toEqual([20, [40]]);
    ops.pass(40 * MINUTE);
    expect(await ops.told(first, 'lifted')).toMatch(/^Lifted/);
    expect(ops.rules('http_ratelimit')).toEqual(before);
  });

  test('a step with no time limit makes it permanent, and can still be undone', async () => {
    const first = await ops.applied(ops.block('203.0.113.8', 10));
    const permanent = await ops.block('203.0.113.8', 'none', ops.bob);
    expect(permanent.text).toContain('Approving makes it permanent');
    await ops.applied(permanent);
    expect(await ops.told(first, 'not_lifted')).toContain('made it permanent');
    expect([await ops.active(), (await ops.extend(first)).text]).toEqual([[], expect.stringContaining('permanent')]);
    expect((await ops.block('203.0.113.8', 10)).text).toContain('will not be lifted');
    await ops.applied({ ...(await ops.undo(permanent, ops.bob)), key: ops.bob });
    expect(ops.isBlocked('203.0.113.8')).toBe(false);
  });

  test("after someone else's edit, a new change starts afresh from their value", async () => {
    const first = await ops.applied(underAttack(30));
    ops.setLevel('high');
    const second = await ops.applied(underAttack(10));
    expect(await ops.told(first, 'lifted')).toMatch(/^Replaced/);
    ops.pass(10 * MINUTE);
    await ops.told(second, 'lifted');
    expect(ops.level()).toBe('high');
  });
});

describe('an extension', () => {
  test('that is approved after the lifting sends nothing, and says why', async () => {
    const first = await ops.applied(underAttack(2));
    const cards = [await ops.extend(first), await underAttack(30)];
    ops.pass(2 * MINUTE);
    await ops.told(first, 'lifted');
    for (const card of cards) expect((await ops.approve(card, ops.bob)).text).toContain('has already ended');
    expect([ops.level(), (await ops.extend(first)).status]).toEqual(['low', 'refused']);
  });

  test('has bounds', async () => {
    const [long, development] = [
      await ops.applied(underAttack(6 * 24 * 60)),
      await ops.applied(ops.order('turn on development mode on example.com', 120)),
    ];
    expect((await ops.extend(long, 2 * 24 * 60)).text).toContain('within 7 days');
    expect((await ops.extend(long)).approval.steps[0].forMs).toBeLessThan(DAY + MINUTE);
    expect((await ops.extend(development, 61)).text).toContain('ends by itself 3 hours after');
  });

  test('keeps the plan and the result for as long as they can be undone', async () => {
    const first = await ops.applied(underAttack(7 * 24 * 60));
    ops.pass(6 * DAY);
    await ops.applied(ops.extend(first, 5 * 24 * 60));
    const [{ endsAt }] = await ops.active();
    expect(await ops.db.pexpiretime(`plan:${first.approval.id}`)).toBeGreaterThan(Date.parse(endsAt) + 7 * DAY);
    expect(await ops.db.pttl(`result:${first.id}`)).toBeGreaterThan(13 * DAY);
  });
});

describe('an undo', () => {
  test('of a block that was lifted leaves a later block of the address alone', async () => {
    const first = await ops.applied(ops.block('203.0.113.10', 1));
    const stale = await ops.undo(first, ops.ann);
    ops.pass(MINUTE);
    await ops.told(first, 'lifted');
    await ops.applied(ops.block('203.0.113.10', 30));
    expect(statesOf(await ops.approve(stale, ops.bob))).toBe('in_place');
    expect((await ops.undo(first, ops.ann)).approval).toBeUndefined();
    expect([ops.isBlocked('203.0.113.10'), await minutesLeft()]).toEqual([true, [30]]);
  });

  test("does not take back someone's extension that its card did not show", async () => {
    const first = await ops.applied(underAttack(10));
    const undo = await ops.undo(first, ops.ann);
    const extension = await ops.applied(underAttack(120, ops.bob));
    expect(statesOf(await ops.approve(undo, ops.ann))).toBe('failed');
    const again = await ops.undo(first, ops.ann);
    expect([again.approval.needsSecondPerson, again.text]).toEqual([true, expect.stringContaining('approved 2 times')]);
    await ops.approve(again, ops.bob);
    expect(await ops.told(extension, 'lifted')).toMatch(/^Undone/);
  });

  test('of what was removed by hand takes it off the list', async () => {
    const first = await ops.applied(underAttack(10));
    ops.setLevel('low');
    expect([(await ops.undo(first, ops.ann)).status, await ops.active()]).toEqual(['answered', []]);
  });
});

describe('approving alone', () => {
  test('is only for a short, narrow and timed mitigation of one zone', async () => {
    const cards = {
      'an hour': underAttack(60),
      longer: underAttack(61),
      permanent: ops.block('203.0.113.20', 'none'),
      wide: ops.block('KP', 10),
      'two zones': ops.block('203.0.113.20', 10, ops.ann, 'example.com and example.org'),
      'development mode': ops.order('turn on development mode on example.com', 10),
    };
    for (const [name, card] of Object.entries(cards)) {
      const isRefused = (await ops.decide(await card, 'approve', ops.ann)).status === 403;
      expect([name, await needsSecond(card), isRefused]).toEqual([name, name !== 'an hour', name !== 'an hour']);
    }
  });

  test('counts from the first start, whoever asks and however', async () => {
    const first = await ops.applied(underAttack(30));
    ops.pass(20 * MINUTE);
    const asks = [ops.extend(first, 30), ops.extend(first, 31), underAttack(39), underAttack(41, ops.bob)];
    expect(await Promise.all(asks.map(needsSecond))).toEqual([false, true, false, true]);
  });

  test('is checked again at the decision, and the card stays open for a second person', async () => {
    const [first, rival] = [await underAttack(30), await underAttack(60)];
    await ops.approve(first, ops.ann);
    ops.pass(MINUTE);
    expect((await ops.approve(rival, ops.ann)).text).toContain('Counted from its first start');
    const later = await underAttack(57);
    ops.pass(3 * MINUTE);
    expect(JSON.stringify((await ops.decide(later, 'approve', ops.ann)).body)).toContain('from its first start');
    expect((await ops.approve(rival, ops.bob)).status).toBe('applied');
  });

  test('is checked again at the send', async () => {
    await ops.applied(underAttack(30));
    const card = await underAttack(58);
    let isLate = false;
    ops.intercept(() => void (isLate ||= (ops.pass(3 * MINUTE), true)));
    expect((await ops.approve(card, ops.ann)).text).toContain('Counted from its first start');
    expect(await minutesLeft()).toEqual([27]);
  });

  test('follows the policy, also for a card that is already open', async () => {
    const card = await underAttack(30);
    for (const approval of [{ aloneUpTo: '10m' }, { secondPerson: 'always' }]) {
      await ops.setPolicy({ ...MITIGATING, approval });
      expect([(await ops.decide(card, 'approve', ops.ann)).status, await needsSecond(underAttack(30))]).toEqual([
        403,
        true,
      ]);
    }
  });
});
