import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { connectRedis } from '#libs/runtime';
import { alertOf, bodyOf, deliver, resolved } from '#test/alerts';
import { silentLog } from '#test/servers';
import { shownText, startFakeSlack } from '#test/slack/server';
import { startSystem } from '#test/system';

const WAIT = { timeout: 20_000 };
const CHANNELS = ['C0RANDOM', 'C0APPROVALS', 'C0PRIVATE'];
let slack, system, key;
let skippedMs = 0;
const now = () => Date.now() + skippedMs;

beforeAll(async () => {
  slack = await startFakeSlack();
  system = await startSystem({
    env: slack.env('socket'),
    policy: { alerts: { channel: 'C0OPS', routes: CHANNELS.map((channel) => ({ match: { channel }, channel })) } },
    cloudflare: { now },
    now,
  });
  key = await system.createKey('monitor', { roles: ['alert'] });
});
afterAll(async () => {
  await system?.stop();
  await slack.stop();
});

const send = (body, sender = 'alertmanager') => deliver(system.url, sender, body, { authorization: `Bearer ${key}` });
const shown = () => slack.postsIn('C0OPS').map(shownText).join('\n');
const audited = () => system.events().filter(({ kind, detail }) => kind === 'alert' && detail.state === 'firing');

test('500 groups at once make one summary, spend few calls, and none is lost in a restart', async () => {
  const { zones } = system.cloudflare.account;
  const alerts = Array.from({ length: 500 }, (_, at) =>
    alertOf({ alertname: `Fault${at % 25}`, zone: zones[at % 300].name, instance: `web-${at}` }),
  );
  const statuses = await Promise.all(alerts.map((alert, at) => send(bodyOf(`group ${at}`, alert))));
  expect(new Set(statuses)).toEqual(new Set([202]));
  await system.restart();
  await expect.poll(shown, WAIT).toContain('493 more alerts in 493 groups, 493 still firing');
  await expect.poll(() => audited().length, WAIT).toBe(500);

  const stormed = alerts.findIndex(({ labels }) => !new RegExp(`${labels.instance}\\b`).test(shown()));
  await send(bodyOf(`group ${stormed}`, resolved(alerts[stormed])));
  await expect.poll(shown, WAIT).toContain('492 still firing');
  skippedMs += 61_000;
  await expect.poll(() => slack.workspace.messages.flatMap(({ files = [] }) => files), WAIT).toHaveLength(1);
  expect(slack.workspace.messages.length).toBeLessThanOrEqual(20);
  expect(system.cloudflare.requests.filter(({ path }) => path === '/graphql').length).toBeLessThanOrEqual(49);
});

test('after the storm, a group of 500 has a thread of its own', async () => {
  const alerts = Array.from({ length: 500 }, (_, at) => alertOf({ alertname: 'NodeDown', instance: `node-${at}` }));
  expect(await send(bodyOf('nodes', ...alerts))).toBe(202);
  await expect.poll(shown, WAIT).toContain('Firing: NodeDown (500 alerts)');
  await expect.poll(() => audited().length, WAIT).toBe(1_000);
});

test("a storm over four channels is within 20 messages too, and a quiet channel's alert keeps its labels", async () => {
  skippedMs += 120_000;
  const before = slack.workspace.messages.length;
  const fire = (channel, at) => send(bodyOf(`wide ${at}`, alertOf({ alertname: 'Wide', channel, pod: `pod-${at}` })));
  await Promise.all(Array.from({ length: 135 }, (_, at) => fire(['C0OPS', ...CHANNELS][at % 3], at)));
  await fire('C0PRIVATE', 'lone');
  await expect.poll(() => audited().length, WAIT).toBe(1_136);
  await expect.poll(() => slack.postsIn('C0PRIVATE').map(shownText).join(), WAIT).toContain('pod=pod-lone');

  skippedMs += 61_000;
  const redis = connectRedis(system.redis.url, silentLog);
  onTestFinished(() => redis.disconnect());
  await expect.poll(() => redis.zcard('alerts:storms'), WAIT).toBe(0);
  await send(bodyOf('after', alertOf({ alertname: 'TestAlert' })), 'grafana');
  await expect.poll(shown, WAIT).toContain('A test message');
  expect(slack.workspace.messages.length - before - 1).toBeLessThanOrEqual(20);
});

test('an alert that cannot be stored is answered with 503', async () => {
  await system.redis.stop();
  expect(await send(bodyOf('late', alertOf({ alertname: 'Late' })))).toBe(503);
});
