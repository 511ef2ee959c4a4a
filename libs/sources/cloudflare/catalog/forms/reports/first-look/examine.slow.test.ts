import { expect, test } from 'vitest';
import { applyScenario, drawScenario, failure } from '#demo';
import { useCloudflareReader } from '#test/cloudflare/reader';
import { AS_OF, NOW } from '#test/cloudflare/recipes';
import { examine } from './examine.ts';

const ZONE = 'example.com';
const start = useCloudflareReader();
const ago = (minutes) => NOW - minutes * 60_000;
const minutesAgo = (instant) => (NOW - Date.parse(instant)) / 60_000;
const near = (minutes) => expect.toSatisfy((instant) => Math.abs(minutesAgo(instant) - minutes) <= 3);
const episode = (effect, slice, onset, end?) => ({ effect, slice, onset: ago(onset), end: end && ago(end), rampMs: 0 });
const failing = (slice, onset, end?) => episode({ kind: 'fail', share: 0.8, statuses: [522] }, slice, onset, end);

async function account(options = {}) {
  const { demo, open } = await start({ now: () => NOW, rateLimits: false, zones: 6, ...options });
  function plant(episodes, zone = ZONE, life = {}) {
    const quiet = drawScenario(1, NOW, { zone, symptom: 'none' });
    const steady = { requestsPerMinute: 2000, sampleInterval: 100, rhythmDepth: 0.2, errorRate: 0.005, ...life };
    applyScenario(demo.account, { ...quiet, failedAt: undefined, life: { ...quiet.life, ...steady }, episodes });
  }
  async function look(form = {}) {
    demo.requests.length = 0;
    const examination = await examine(open({ asOf: AS_OF }).api, { scope: [ZONE], ...form });
    const states = Object.fromEntries(examination.symptoms.map(({ symptom, state }) => [symptom, state]));
    return { ...examination, states, calls: demo.requests.filter(({ path }) => path.endsWith('/graphql')).length };
  }
  return { demo, plant, look };
}

test('errors are placed in time and in a slice, though yesterday had them too, and only for their own host', async () => {
  const { plant, look } = await account();
  const api = { host: `api.${ZONE}` };
  plant([failing(api, 40), failing(api, 1440 + 60, 1440 - 60)]);
  const { findings, calls } = await look();
  expect(findings).toMatchObject([
    { symptom: 'errors', member: ZONE, onset: near(40), end: null, beganEarlier: false },
  ]);
  expect(findings[0].where).toEqual({ ...api, status: '522' });
  expect(findings[0].split[0].keys).toEqual({ status: '522', originStatus: '' });
  expect(findings[0].share).toBeGreaterThan(90);
  expect(calls).toBeLessThanOrEqual(7);
  expect(await look({ scope: [`www.${ZONE}`] })).toMatchObject({ verdict: 'normal', calls: 1 });
});

test('an incident that began long before the window, or in a past one, gets its onset to the minute', async () => {
  const { plant, look } = await account();
  plant([failing({}, 611), failing({ country: 'KR' }, 3007, 2951)]);
  expect((await look()).findings).toMatchObject([{ onset: near(611), beganEarlier: false }]);
  const [past, ...others] = (await look({ window: '2026-11-01' })).findings;
  expect([past.where, others]).toEqual([{ country: 'KR', status: '522' }, []]);
  expect(past).toMatchObject({ onset: near(3007), end: near(2951) });
});

test('a surge that dilutes the cache ratio is one finding, and one that breaks the origin is two', async () => {
  const { plant, look } = await account();
  const surge = episode({ kind: 'add', times: 4 }, { path: '/api/cart' }, 30);
  plant([surge]);
  const { findings, symptoms } = await look();
  expect(findings).toMatchObject([{ symptom: 'surge', where: surge.slice }]);
  expect(symptoms).toContainEqual(expect.objectContaining({ symptom: 'cache', state: 'abnormal', follows: 'surge' }));
  plant([surge, failing({}, 25)]);
  const both = await look();
  expect(both.findings.map(({ symptom }) => symptom)).toEqual(['errors', 'surge']);
  expect(both.calls).toBeLessThanOrEqual(7);
});

test('what is late, thin, unread or gone is neither a finding nor, unless merely late, normal', async () => {
  const { demo, plant, look } = await account();
  plant([], ZONE, { arrivalMs: 300_000 });
  expect((await look()).verdict).toBe('normal');
  expect(await look({ window: '2026-09-01' })).toMatchObject({ verdict: 'unknown', states: { errors: 'unread' } });
  expect((await look({ window: '2026-10-04' })).verdict).toBe('normal');

  const refuse = (message) =>
    demo.intercept(({ body }) =>
      JSON.stringify(body ?? '').includes('originResponseDurationMs')
        ? { status: 200, body: { data: null, errors: [{ message, extensions: { code: 'authz' } }] } }
        : undefined,
    );
  const allow = refuse("zone 'z' does not have access to the field 'originresponsedurationms'");
  expect(await look()).toMatchObject({ verdict: 'unknown', states: { latency: 'unread', errors: 'normal' } });
  allow();
  const recover = demo.intercept(() => failure(403, 10_000, 'Authentication error'));
  expect(await look()).toMatchObject({ verdict: 'unknown', coverage: { read: [], failed: [ZONE] } });
  recover();

  plant([failing({}, 100)], ZONE, { requestsPerMinute: 0.05, sampleInterval: 1 });
  expect(await look()).toMatchObject({ verdict: 'unknown', findings: [], states: { errors: 'thin' } });
});

test('a field that the plan withholds is named, and the rest are searched', async () => {
  const { demo, plant, look } = await account();
  demo.account.zone(ZONE).plan = 'free';
  plant([failing({ country: 'KR' }, 40)]);
  const { findings, unsearched } = await look();
  expect(findings[0].where).toEqual({ country: 'KR', status: '522' });
  expect(unsearched).toMatchObject([{ field: 'asn', reason: { en: expect.stringContaining('Free plan') } }]);
});

test('a fleet is screened in few calls, the worst three are examined, and the other suspects are named', async () => {
  const { demo, plant, look } = await account({ zones: 300 });
  const names = demo.account.zones
    .filter(({ requestsPerHour }) => requestsPerHour > 0)
    .map(({ name }) => name)
    .slice(-4);
  for (const [index, name] of names.entries())
    plant([failing({}, 50)], name, {
      requestsPerMinute: 5000 / 3 ** index,
      sampleInterval: Math.ceil(1000 / 3 ** index),
    });
  const { findings, suspects, coverage, calls } = await look({ scope: 'all' });
  expect(findings.map(({ member }) => member)).toEqual(names.slice(0, 3));
  expect(suspects).toEqual([{ member: names[3], symptom: 'errors' }]);
  expect(coverage.read.length + coverage.failed.length).toBe(300);
  expect(calls).toBeLessThanOrEqual(80 + 3 * 7);
});
