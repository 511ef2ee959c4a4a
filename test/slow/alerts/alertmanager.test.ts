// Real Prometheus and Alertmanager, with the receiver that `init` prints.
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { startAlertmanager, startPrometheusWith } from '#test/prometheus';
import { shownText, startFakeSlack } from '#test/slack/server';
import { startSystem } from '#test/system';
import { alertmanagerReceiver } from '../../../cli/receivers.ts';

const WAIT = { timeout: 30_000 };
const FAST = '250ms';
/** It outlasts a scrape that times out on a busy machine. */
const RULE = 'last_over_time(failing[1h]) > 0';

async function until<Server extends { stop(): Promise<void> }>(starting: Promise<Server>) {
  const server = await starting;
  onTestFinished(() => server.stop());
  return server;
}

test('fire, repeat, partly resolve, resolve and fire again give two threads', { timeout: 120_000 }, async () => {
  let failing = { a: 1, b: 1 };
  const target = createServer((_, response) => {
    const lines = Object.entries(failing).map(([pod, value]) => `failing{pod="${pod}"} ${value}\n`);
    response.setHeader('content-type', 'text/plain; version=0.0.4').end(lines.join(''));
  }).listen(0, '127.0.0.1');
  await once(target, 'listening');
  onTestFinished(() => void target.close());

  const slack = await until(startFakeSlack());
  const system = await until(startSystem({ env: slack.env('socket'), policy: { alerts: { channel: 'C0OPS' } } }));
  const keyFile = join(system.cwd, 'alert.key');
  await writeFile(keyFile, `${await system.createKey('alertmanager', { roles: ['alert'] })}\n`);
  const route = {
    receiver: 'opsgate',
    group_by: ['alertname'],
    group_wait: FAST,
    group_interval: '1s',
    repeat_interval: '1s',
  };
  const receivers = [parse(alertmanagerReceiver({ OPSGATE_URL: system.url }, keyFile))];
  const alertmanager = await until(startAlertmanager(stringify({ route, receivers })));
  const config = {
    global: { scrape_interval: FAST, evaluation_interval: FAST },
    rule_files: ['rules.yml'],
    alerting: { alertmanagers: [{ static_configs: [{ targets: [alertmanager.address] }] }] },
    scrape_configs: [{ job_name: 'shop', static_configs: [{ targets: [`127.0.0.1:${target.address().port}`] }] }],
  };
  const rules = {
    groups: [{ name: 'shop', rules: [{ alert: 'PodFailing', expr: RULE, labels: { zone: 'example.com' } }] }],
  };
  const files = { 'prometheus.yml': stringify(config), 'rules.yml': stringify(rules) };
  await until(startPrometheusWith(files));

  const threads = () => slack.postsIn('C0OPS');
  const headlines = () => threads().map((message) => shownText(message).split('\n')[0]);
  async function sent() {
    const metrics = await (await fetch(`${alertmanager.url}/metrics`)).text();
    return Number(/^alertmanager_notifications_total\{integration="webhook"\} (\d+)/m.exec(metrics)[1]);
  }

  await expect.poll(headlines, WAIT).toEqual(['Firing: PodFailing (2 alerts)']);
  expect(shownText(threads()[0])).toContain(`query: ${RULE}`);
  await expect.poll(sent, WAIT).toBeGreaterThan((await sent()) + 1);
  failing = { a: 0, b: 1 };
  await expect.poll(headlines, WAIT).toEqual(['Firing: PodFailing (1 of 2 alerts)']);
  failing = { a: 0, b: 0 };
  await expect.poll(headlines, WAIT).toEqual(['Resolved: PodFailing (2 alerts)']);
  failing = { a: 1, b: 0 };
  await expect.poll(headlines, WAIT).toEqual(['Resolved: PodFailing (2 alerts)', 'Firing: PodFailing']);

  const look = [expect.stringContaining('First look · example.com')];
  await expect.poll(() => threads().map(slack.texts), WAIT).toEqual([look, look]);
  expect(slack.workspace.messages).toHaveLength(4);
});
