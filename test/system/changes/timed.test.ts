// The everyday life of a change with a time limit. What can go wrong with one is in test/slow/timed/.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { statesOf } from '#test/changes';
import { MINUTE, startTimed } from '#test/timed';

let ops;
beforeAll(async () => void (ops = await startTimed()));
afterEach(() => ops.reset());
afterAll(() => ops.stop());

test('an approver blocks an address alone, hears how it fares, and it lifts itself', async () => {
  const card = await ops.block('203.0.113.46', 60);
  expect(card.approval).toMatchObject({ highRisk: true, needsSecondPerson: false, steps: [{ forMs: 60 * MINUTE }] });
  expect(card.text).toContain('Lasts 1 hour from when it is applied, and then lifts itself.');
  expect((await ops.approve(card, ops.ann)).status).toBe('applied');
  expect(await ops.active()).toMatchObject([{ request: { id: card.id }, approver: 'key:ann', zone: 'example.com' }]);
  expect(await ops.told(card, 'approved_alone')).toMatch(/^key:ann approved .* 203\.0\.113\.46 .* For 1 hour/);

  ops.pass(5 * MINUTE);
  expect(await ops.told(card, 'effect')).toContain('203.0.113.46');
  ops.pass(45 * MINUTE);
  await ops.told(card, 'ending');
  expect(ops.isBlocked('203.0.113.46')).toBe(true);
  ops.pass(10 * MINUTE);
  expect(await ops.told(card, 'lifted')).toBe('Lifted: Block 203.0.113.46 on example.com.');

  const lifted = await ops.current(card, ops.ann);
  expect(lifted.notices.map(({ kind }) => kind)).toEqual(['approved_alone', 'effect', 'ending', 'lifted']);
  expect(lifted.text).toContain('That has since been lifted.');
  expect([ops.isBlocked('203.0.113.46'), ops.writes().length, await ops.active()]).toEqual([false, 2, []]);
  const audited = () => ops.events(card.id).filter(({ detail }) => detail.lifting);
  await expect.poll(audited).toMatchObject([{ kind: 'intent' }, { kind: 'write', detail: { state: 'applied' } }]);
  expect(JSON.stringify(ops.events(card.id))).not.toContain('203.0.113.46');
});

test('an extension needs a decision and no write, and an undo then restores the original value', async () => {
  ops.setLevel('low');
  const first = await ops.applied(ops.underAttack(30));
  const extension = await ops.applied(ops.extend(first));
  const [{ startedAt, endsAt, request }] = await ops.active();
  expect([Date.parse(endsAt) - Date.parse(startedAt), request.id]).toEqual([60 * MINUTE, extension.id]);

  ops.pass(45 * MINUTE);
  const undo = await ops.undo(extension, ops.ann);
  expect((await ops.approve(undo, ops.ann)).status).toBe('applied');
  expect([ops.level(), ops.writes().length, await ops.active()]).toEqual(['low', 2, []]);
  for (const each of [first, extension]) expect(statesOf(await ops.current(each, ops.ann))).toBe('undone');
});
