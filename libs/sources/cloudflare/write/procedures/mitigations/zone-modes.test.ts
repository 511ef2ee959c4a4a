import { expect, test } from 'vitest';
import { useMitigations } from '#test/cloudflare/mitigations';

const start = useMitigations();

test('Under Attack mode goes back to the level before it, or says that it does not know that level', async () => {
  const { plan, step, apply, inspect, meddle, demo } = await start();
  const level = () => demo.account.zone('example.com').settings.security_level.value;
  const set = (value) => ['PATCH', 'Z/settings/security_level', { value }];
  const [[on], [off]] = [await plan('zone.underAttack', { on: true }), await plan('zone.underAttack', { on: false })];
  expect([on.forMs, off.forMs]).toEqual([3_600_000, undefined]);
  await meddle(...set('high'));
  expect((await inspect(on)).preview.warnings[1].en).toContain('"strict-admin" sets a security level of its own');
  await apply(...(await apply(on)).undo);
  expect(level()).toBe('high');
  expect(await inspect(off)).toHaveProperty('inPlace');
  await expect(inspect(await step(...set('off')))).rejects.toThrow('not in Under Attack mode');

  await meddle(...set('under_attack'));
  expect((await inspect(on)).holds).not.toBe((await inspect(off)).holds);
  expect(JSON.stringify((await apply(off)).previews)).toContain('does not know which security level');
  await expect(plan('zone.underAttack', { on: true, scope: ['api.example.com'] })).rejects.toThrow('whole zone');
});

test("development mode lasts at most Cloudflare's 3 hours, and is lifted already if Cloudflare ended it", async () => {
  const { plan, apply, inspect, meddle } = await start();
  const [on] = await plan('zone.developmentMode', { on: true });
  expect(on.forMs).toBe(3 * 3_600_000);
  for (const minutes of [181, 'none'])
    await expect(plan('zone.developmentMode', { on: true, minutes })).rejects.toThrow('after 3 hours');
  const { undo } = await apply(on);
  expect((await inspect(on)).preview.warnings[0].en).toContain('3 hours after it was turned on');
  await meddle('PATCH', 'Z/settings/development_mode', { value: 'off' });
  expect(await inspect(undo[0])).toHaveProperty('inPlace');
});
