import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { applyScenario, drawScenario, failure } from '#demo';
import { startSystem } from '#test/system';
import { openWatches } from '#test/watches';

const [MINUTE, DAY] = [60_000, 86_400_000];
const ERROR_RATE = { of: 'traffic', scope: ['example.com'], show: ['errorRate'] };
const OVER = { kind: 'threshold', op: 'over', value: 5, forMs: 5 * MINUTE };
let system, watches, account;
let clock = Date.parse('2027-03-01T08:00:10Z');
const now = () => clock;

beforeAll(async () => {
  const policy = { cloudflare: { requestsPer5Minutes: 100_000, graphqlPer5Minutes: 100_000 } };
  system = await startSystem({ now, policy, cloudflare: { now, zones: 20, rateLimits: false } });
  watches = await openWatches(system, now);
  ({ account } = system.cloudflare);
});
afterEach(async () => {
  for (const { id } of await watches.list()) await watches.remove(id, watches.by());
  await watches.news();
});
afterAll(async () => {
  await watches?.stop();
  await system?.stop();
});

async function after(ms) {
  clock += ms;
  await watches.settle();
  return watches.news();
}
async function runNow({ watch }) {
  clock += 1_000;
  await watches.runNow(watch.id, watches.by());
  return after(0);
}
/** Gives example.com a steady life, in which requests fail during these spans. */
function failDuring(...spans) {
  const scenario = drawScenario(1, clock, { symptom: 'none' });
  Object.assign(scenario.life, {
    requestsPerMinute: 3_000,
    sampleInterval: 100,
    errorRate: 0.002,
    rhythmDepth: 0,
    arrivalMs: 0,
  });
  const effect = { kind: 'fail', share: 0.9, statuses: [502] };
  const episodes = spans.map(([onset, end]) => ({ effect, slice: {}, rampMs: 0, onset, end }));
  const thinning = [{ before: clock - 4 * 60 * MINUTE, rowsPerMinute: 4 }];
  applyScenario(account, { ...scenario, episodes, thinning, failedAt: undefined });
}

test('a report posts each time, and the runs of an outage become one that is late', async () => {
  const read = { form: { of: 'traffic', scope: ['example.org'], window: 'last 1 hour' } };
  const { watch } = await watches.make({
    read,
    rule: { kind: 'report' },
    schedule: { cron: '0 9,21 * * *', timezone: 'UTC' },
  });
  expect(watch.nextRuns).toEqual(['2027-03-01T09:00:00.000Z', '2027-03-01T21:00:00.000Z', '2027-03-02T09:00:00.000Z']);
  expect(await after(61 * MINUTE)).toMatchObject([{ request: { asOf: '2027-03-01T09:00:00.000Z', readOnly: true } }]);

  await system.restart(async () => (clock += DAY + 60 * MINUTE));
  const [late, ...more] = await after(0);
  expect([late.request.asOf, more]).toEqual(['2027-03-02T09:00:00.000Z', []]);
  expect(late.paragraphs[0]).toMatch(/late.*missed since 2027-03-01 21:00/);

  await watches.pause(watch.id, watches.by());
  expect(await after(DAY)).toEqual([]);
  const actions = () => system.events().flatMap(({ kind, detail }) => (kind === 'watch' ? detail.action : []));
  await expect.poll(actions).toEqual(['made', 'paused']);
});

test('a change watch tells what changed, and a failure once', async () => {
  const where = [{ field: 'type', values: ['MX'] }];
  const made = await watches.make({
    read: { form: { of: 'records', scope: ['example.com'], where } },
    rule: { kind: 'change' },
  });
  expect(await runNow(made)).toEqual([]);
  const record = account.zone('example.com').records.find(({ type }) => type === 'MX');
  const { content } = record;
  record.content = 'mx.elsewhere.example';

  let isDown = true;
  system.cloudflare.intercept(({ path }) =>
    isDown && path.endsWith('/dns_records') ? failure(500, 1, 'down') : undefined,
  );
  expect(await runNow(made)).toMatchObject([{ headline: expect.stringContaining('could not read') }]);
  expect(await runNow(made)).toEqual([]);
  isDown = false;
  const [again, changed] = await runNow(made);
  expect(again.headline).toContain('can read and judge again');
  expect(changed.tables[0].rows).toEqual([
    ['changed', 'example.com', expect.stringMatching(`${content} → .*mx.elsewhere.example`)],
  ]);
  expect(await runNow(made)).toEqual([]);
});

test('a day that passes changes no certificate, finding or log, and a new entry is told', async () => {
  const forms = [
    { of: 'certificates', scope: ['example.com'] },
    { of: 'review', scope: ['example.com'] },
    { of: 'changes', scope: ['example.com'] },
  ];
  const made = [];
  for (const form of forms) made.push(await watches.make({ read: { form }, rule: { kind: 'change' } }));
  expect(await after(DAY)).toEqual([]);
  await system.decide(await system.ask('set the SSL mode of example.com to flexible'));
  account.zone('example.com').records.push({
    ...account.zone('example.com').records.find(({ type }) => type === 'CNAME'),
    id: 'f'.repeat(32),
    name: 'gone.example.com',
    content: 'nowhere.example.com',
  });
  const result = await system.ask('add A record new.example.com 192.0.2.1');
  await system.decide(result);
  await expect.poll(async () => (await system.current(result)).status).toBe('applied');
  expect(JSON.stringify((await runNow(made[1]))[0].tables)).toContain('gone.example.com');
  expect(JSON.stringify((await runNow(made[2]))[0].tables)).toContain('new.example.com');
  expect(await runNow(made[2])).toEqual([]);
});

test('a breach comes with a first look, and its recovery is told under it', async () => {
  clock = Math.ceil(clock / DAY) * DAY;
  failDuring([clock - 120 * MINUTE, clock - 100 * MINUTE], [clock + 2 * MINUTE, clock + 20 * MINUTE]);
  const { firedLastWeek } = await watches.make({ read: { form: ERROR_RATE }, rule: OVER });
  expect(firedLastWeek).toBe(1);
  expect([await after(0), await after(5 * MINUTE)]).toEqual([[], []]);

  const news = await after(5 * MINUTE);
  await expect.poll(async () => news.push(...(await watches.news()))).toBe(2);
  const [breach, look] = news;
  expect(breach.headline).toMatch(/over 5% since .* 00:02/);
  expect(look).toMatchObject({ under: breach.id, headline: expect.stringContaining('5xx') });
  expect(await after(15 * MINUTE)).toEqual([]);
  expect(await after(5 * MINUTE)).toMatchObject([{ under: breach.id, tone: 'over' }]);
});

test('an anomaly is told when it has lasted, and when it has ended', async () => {
  failDuring([clock + MINUTE, clock + 20 * MINUTE]);
  await watches.make({ read: { form: { of: 'firstLook', scope: ['example.com'] } }, rule: { kind: 'anomaly' } });
  await after(0);
  const [began] = await after(15 * MINUTE);
  expect(began).toMatchObject({ tone: 'trouble', headline: expect.stringContaining('5xx') });
  expect(await after(5 * MINUTE)).toEqual([]);
  expect(await after(15 * MINUTE)).toMatchObject([{ under: began.id, tone: 'over' }]);
});

test('like watches share a call, small queries go together, and a denied zone fails alone', async () => {
  const zones = account.zones
    .filter(({ status, analyticsDenied }) => status === 'active' && !analyticsDenied)
    .slice(2, 7);
  for (const { name } of [...zones, ...zones]) {
    const form = { of: 'traffic', scope: [name], window: 'last 1 hour' };
    await watches.make({ read: { form }, rule: { kind: 'report' }, schedule: { everyMs: 5 * MINUTE } });
  }
  system.cloudflare.requests.length = 0;
  const news = await after(5 * MINUTE);
  expect(news.map(({ tone }) => tone)).toEqual(Array(10).fill('news'));
  expect(system.cloudflare.requests.filter(({ path }) => path.endsWith('/graphql')).length).toBeLessThan(5);

  zones[0].analyticsDenied = true;
  expect(await after(5 * MINUTE)).toHaveLength(8);
});

test('a watch stops with its owner’s key, and a program that writes is refused', async () => {
  await system.createKey('dana');
  const code = `return (await cloudflare.zone('example.com')).name`;
  const place = { kind: 'console' };
  const made = await watches.make({ read: { code }, rule: { kind: 'report' }, place }, 'dana');
  expect(made.watch.sources).toEqual(['cloudflare']);
  expect(await runNow(made)).toMatchObject([{ headline: expect.stringContaining('example.com') }]);
  await system.http('DELETE', '/v1/keys/dana');
  expect(await runNow(made)).toMatchObject([{ headline: expect.stringContaining('lost a grant') }]);
  expect(await runNow(made)).toEqual([]);

  const write = `const { id } = await cloudflare.zone('example.com');
    await cloudflare.request({ method: 'POST', path: '/zones/' + id + '/dns_records', body: { type: 'A', name: 'w.example.com', content: '192.0.2.1' } })`;
  await expect(watches.make({ read: { code: write }, rule: { kind: 'report' } })).rejects.toThrow(/read/);
  await expect(
    watches.make({ read: { form: { ...ERROR_RATE, scope: ['nowhere.test'] } }, rule: OVER }),
  ).rejects.toThrow(/nowhere.test/);
});
