import { afterEach, expect, test, vi } from 'vitest';
import { failure } from '#demo';
import { useMitigations } from '#test/cloudflare/mitigations';
import { trafficRows } from '../../../../demo/cloudflare/analytics/traffic.ts';

const start = useMitigations();
const [MINUTE, HOUR] = [60_000, 3_600_000];
const NOW = Date.parse('2026-11-03T09:00:00Z');
afterEach(() => vi.useRealTimers());

async function startAtNow() {
  vi.useFakeTimers({ toFake: ['Date'], now: NOW });
  const started = await start({ now: () => Date.now(), rateLimits: false });
  const zone = started.demo.account.zone('example.com');
  started.demo.account.unsettledMs = 0;
  /** Adds up the simulated visitors' requests directly, with no query. */
  const sum = (since, until, isMeant) =>
    trafficRows(zone, { since, until })
      .filter((row) => row.requestSource === 'eyeball' && isMeant(row))
      .reduce((total, { count }) => total + count, 0)
      .toLocaleString('en');
  async function impact(steps) {
    const { text, wide } = await started.operation(steps.at(-1)).impact(steps.slice(0, -1));
    return { text: text.en, wide: wide.map(({ en }) => en).join('\n') };
  }
  /** Applies a step, and gives the function that reads its effect some minutes after that. */
  async function mitigate([step]) {
    const [{ args }] = (await started.apply(step)).undo;
    return async (minutes) => {
      vi.setSystemTime(NOW + minutes * MINUTE);
      return (await started.operation(step).effect(args, NOW)).en;
    };
  }
  return { ...started, sum, impact, mitigate };
}

test('the impact is what the step would have met in both hours, from one query', async () => {
  const { block, impact, sum, demo } = await startAtNow();
  const isMet = (row) => row.clientIP.startsWith('198.51.100.') && row.clientRequestPath.startsWith('/api/');
  const { text, wide } = await impact(await block('198.51.100.0/24', { path: '/api/' }));
  for (const end of [NOW, NOW - 24 * HOUR])
    expect(text).toContain(`${sum(end - HOUR, end, isMet)} of ${sum(end - HOUR, end, () => true)} requests`);
  expect(wide).toMatch(/over 1%[^]*verified bots/);
  expect(demo.requests.filter(({ path }) => path.endsWith('/graphql'))).toHaveLength(1);
});

test('a country, many narrow steps and what cannot be read are wide, and Under Attack mode is not', async () => {
  const { block, plan, impact, zoneOn, demo } = await startAtNow();
  expect(await impact(await block('192.0.2.1'))).toEqual({ text: expect.stringContaining('none of'), wide: '' });
  expect((await impact(await block('AQ', { by: 'country' }))).wide).toContain('whole country');
  expect((await impact(await block(['198.51.100.0/24', '192.0.2.1']))).wide).toContain('With the earlier steps');
  expect(await impact(await block('64511', { by: 'asn', scope: [zoneOn('free')] }))).toEqual({
    text: expect.stringContaining("zone's plan leaves"),
    wide: 'Its impact is not known.',
  });
  expect((await impact(await plan('zone.developmentMode', { on: true }))).wide).toContain('whole zone');

  demo.intercept(({ path }) => (path.endsWith('/graphql') ? failure(403, 10_000, 'Authentication error') : undefined));
  expect((await impact(await block('192.0.2.1'))).wide).toBe('Its impact is not known.');
  expect((await impact(await plan('zone.underAttack', { on: true }))).wide).toBe('');
  expect((await impact(await plan('zone.underAttack', { on: false, minutes: 5 }))).wide).toContain('protection');
});

test('a block stops its traffic from its send to its own end, and its effect says how much', async () => {
  const { block, mitigate, sum } = await startAtNow();
  const effect = await mitigate(await block('KR', { by: 'country', minutes: 30 }));
  expect(await effect(0)).toContain('no telling yet');

  const isStopped = ({ stoppedBy }) => stoppedBy !== undefined;
  const said = await effect(30);
  expect(said).toContain(`about ${sum(NOW, NOW + 30 * MINUTE, isStopped)} requests`);
  expect(said).toMatch(/none got through.* went [\d.]+% → [\d.]+%/);
  expect([sum(NOW - HOUR, NOW, isStopped), sum(NOW + 30 * MINUTE, NOW + 2 * HOUR, isStopped)]).toEqual(['0', '0']);
});

test('an effect does not claim what it has not seen', async () => {
  const { block, plan, mitigate, demo } = await startAtNow();
  const idle = await mitigate(await block('192.0.2.1'));
  const attack = await mitigate(await plan('zone.underAttack', { on: true }));
  expect(await idle(30)).toContain('stopped nothing so far');
  expect(await attack(30)).toMatch(/about [\d,]+ requests so far.* [\d,]+ got through/);
  demo.intercept(({ path }) => (path.endsWith('/graphql') ? failure(403, 10_000, 'Authentication error') : undefined));
  expect(await attack(30)).toContain('could not be read');
});
