import { afterAll, beforeAll, expect, test } from 'vitest';
import { failure, plantStories } from '#demo';
import { startSystem } from '#test/system';
import { openUnasked } from '#test/unasked';

const MINUTE = 60_000;
const TEAM = { kind: 'console' };
const started = Date.now();
const ago = (minutes) => new Date(started - minutes * MINUTE).toISOString();
let system, unasked;
let skippedMs = 0;
const now = () => Date.now() + skippedMs;

beforeAll(async () => {
  system = await startSystem({
    policy: { actions: { 'zone:underAttack': 'approval' } },
    cloudflare: { rateLimits: false, now },
    now,
  });
  plantStories(system.cloudflare.account, started);
  unasked = await openUnasked(system);
  const add = (title, minutes, kind, more) =>
    unasked.signals.add(title + kind, {
      at: ago(minutes),
      kind,
      title: { en: title, ko: title },
      sources: [],
      place: TEAM,
      ...more,
    });
  await add('[High5xx](https://evil.example)', 30, 'alert_fired', { about: 'api.example.com' });
  await add('[High5xx](https://evil.example)', 30, 'alert_fired', { about: 'api.example.com' });
  await add('[High5xx](https://evil.example)', 5, 'alert_resolved', { about: 'api.example.com' });
  await add('Elsewhere', 20, 'alert_fired', { about: 'notexample.com' });
  await add('Orders under 10', 25, 'watch_breached', { sources: ['sql'] });
  await add('For Alice', 24, 'watch_breached', { place: { kind: 'direct', user: 'U0ALICE' } });
});
afterAll(async () => {
  await unasked?.stop();
  await system?.stop();
});

const QUESTION = 'timeline for example.com in the last hour';
const kinds = ({ data }, pattern = /./) => data.events.map(({ kind }) => kind).filter((kind) => pattern.test(kind));

test('a deployment, its onset and its alert are in order, in the zone of the reader, with no model', async () => {
  const result = await system.ask(QUESTION, { timezone: 'UTC' });
  expect(result).toMatchObject({ route: 'recipe', evidence: { complete: true, modelCalls: 0 } });
  expect(kinds(result)).toEqual(['change', 'onset', 'alert_fired', 'watch_breached', 'alert_resolved']);
  expect(result.file.content).toContain(
    `- **${ago(30).slice(11, 19)}** Alert fired: api.example.com · \`[High5xx](https://evil.example)\``,
  );
  expect(result.text + result.file.content).not.toMatch(/caused|Elsewhere|For Alice/);
  expect(result.text).toContain('Left out: 1 event of alerts');
});

test('a reader sees no signal of a source that they are not granted', async () => {
  const result = await system.ask(QUESTION, {}, await system.createKey('sam'));
  expect(kinds(result)).toContain('alert_fired');
  expect(JSON.stringify(result)).not.toContain('Orders');
});

test('when Cloudflare fails, the alerts are still listed, and the Markdown says what is missing', async () => {
  const restore = system.cloudflare.intercept(() => failure(500, 0, 'Internal error'));
  const results = [await system.ask(QUESTION), await system.ask('what happened in the last hour?')];
  restore();
  for (const result of results) {
    expect(result).toMatchObject({ status: 'answered', evidence: { complete: false }, data: { verdict: 'unknown' } });
    expect(kinds(result)).toContain('alert_fired');
    expect(result.file.content).toContain('## What is missing');
  }
});

test('every zone with trouble has its onset, in Korean too', async () => {
  const { data, file } = await system.ask('최근 3시간 무슨 일 있었어?');
  const onsets = data.events.filter(({ kind }) => kind === 'onset').map(({ about }) => about);
  expect(onsets).toEqual(['indigo-cloud.test', 'delta-games.example', 'example.com', 'kite-foods.example']);
  expect(file.content).toContain('평소 수준 회복: indigo-cloud.test');
});

test('a mitigation is listed once as applied, extended and lifted', async () => {
  const applied = (await system.decide(await system.ask('under attack mode on example.org for 2 minutes'))).body;
  await system.decide((await system.http('POST', `/v1/requests/${applied.id}/extend`, { minutes: 1 })).body);
  skippedMs = 4 * MINUTE;
  const ask = () => system.ask('timeline for example.org in the last 10 minutes');
  await expect
    .poll(async () => kinds(await ask(), /mitigation|change/), { interval: 1_000 })
    .toEqual(['mitigation_applied', 'mitigation_extended', 'mitigation_lifted']);
  const changes = await system.ask('what changed on example.org in the last 10 minutes?');
  expect(changes.text.match(/through opsgate/g)).toHaveLength(2);
});
