import { expect, test } from 'vitest';
import { useMitigations } from '#test/cloudflare/mitigations';

const start = useMitigations();
const LOGIN = { path: '/login', requests: 20, perSeconds: 10 };

test.each(['free', 'pro', 'business', 'enterprise'])(
  'a %s zone takes a rate limit, once, and its undo',
  async (tier) => {
    const { plan, apply, inspect, ruleset, zoneOn } = await start();
    const zone = zoneOn(tier);
    const limits = () =>
      ruleset('http_ratelimit', zone)?.rules.filter(({ expression }) => expression.includes('/login'));
    for (const mode of ['block', 'challenge']) {
      const [step] = await plan('waf.rateLimit', { ...LOGIN, mode, scope: [zone] });
      expect(step.forMs).toBe(3_600_000);
      const { undo } = await apply(step);
      expect(limits()).toMatchObject([{ ratelimit: { period: 10, requests_per_period: 20 } }]);
      expect(await inspect(step)).toHaveProperty('inPlace');
      await apply(...undo);
      expect(limits()).toEqual([]);
    }
  },
);

test('what a plan cannot do is refused with what it can, and a missing rate is asked for', async () => {
  const { plan, inspect, zoneOn } = await start();
  const free = zoneOn('free');
  const limit = async (params) => (await plan('waf.rateLimit', { ...LOGIN, scope: [free], ...params }))[0];
  await expect(inspect(await limit({ requests: 120, perSeconds: 60 }))).rejects.toThrow('20 requests per 10 seconds');
  await expect(inspect(await limit({ scope: [`www.${free}`] }))).rejects.toThrow('cannot tell hosts apart');
  await expect(inspect(await limit({ path: '/api/' }), [await limit()])).rejects.toThrow('holds 1 rate limiting rule');
  await expect(limit({ requests: undefined })).rejects.toMatchObject({ failure: 'clarify' });
});

test('a program blocks and limits through typed functions, and never with an expression', async () => {
  const { program, block, plan } = await start();
  const { call, request } = program();
  const address = { by: 'ip', value: '203.0.113.45' };
  expect([(await call('block', { on: 'www.example.com', ...address, minutes: 5 })).step]).toEqual(
    await block(address.value, { scope: ['www.example.com'], minutes: 5 }),
  );
  expect([(await call('rateLimit', { on: 'example.com', ...LOGIN })).step]).toEqual(await plan('waf.rateLimit', LOGIN));
  for (const wrong of [{ expression: 'true' }, { value: '1.2.3.4 or true' }, { on: 'example.com/admin' }])
    await expect(call('block', { on: 'example.org', ...address, ...wrong })).rejects.toThrow(/expression|Expected/);
  await expect(request('POST', 'Z/rulesets/phases/http_ratelimit/entrypoint/rules', {})).rejects.toThrow(
    'cloudflare.rateLimit',
  );
});
