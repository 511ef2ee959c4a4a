import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startFakeModel } from '#test/fake-model';
import { startFakeSlack } from '#test/slack/server';
import { opsgate } from '#test/launcher';
import { startProxy, TINYPROXY } from '#test/proxy';
import { startSystem } from '#test/system';

const HOSTS = ['slack.test', 'sockets.test', 'model.test', 'cloudflare.test', 'opsgate.test'];
const renamed = (url, host) => url.replace('127.0.0.1', host);

describe.runIf(TINYPROXY)('where only a proxy with a password leads out, to servers of a private authority', () => {
  let proxy, slack, model, system, env, socketOrigin;

  beforeAll(async () => {
    proxy = await startProxy(HOSTS);
    model = await startFakeModel(() => '```js\nreturn "Written by the model";\n```');
    const slackAt = () => slack.env('socket').SLACK_API_URL;
    socketOrigin = await proxy.serveSecurely('sockets.test', slackAt);
    slack = await startFakeSlack({ origin: () => socketOrigin });
    const cloudflareOrigin = await proxy.serveSecurely('cloudflare.test', () => system.cloudflare.url);
    env = {
      ...slack.env('socket'),
      SLACK_API_URL: `${await proxy.serveSecurely('slack.test', slackAt)}/api/`,
      CLOUDFLARE_BASE_URL: `${cloudflareOrigin}/client/v4`,
      LLM_BASE_URL: renamed(model.url, 'model.test'),
      LLM_MODEL: 'writer',
      HTTP_PROXY: proxy.url,
      HTTPS_PROXY: proxy.url,
      NODE_EXTRA_CA_CERTS: proxy.authority,
    };
    system = await startSystem({
      realUp: true,
      env,
      policy: { slack: { channels: ['C0OPS'], approvers: ['U0ALICE'] } },
    });
  });
  afterAll(async () => {
    await system?.stop();
    await Promise.all([slack.stop(), model.close(), proxy.stop()]);
  });

  const run = (args, more) => opsgate(args, { cwd: system.cwd, env: { ...system.env, ...more } });
  async function doctor(more) {
    const { parts } = JSON.parse((await run(['doctor', '--json'], more)).stdout);
    const faults = ({ findings }) => findings.filter(({ status }) => status === 'fault').map(({ text }) => text);
    return Object.fromEntries(parts.map((part) => [part.name, faults(part)]));
  }

  test('Slack, its socket and its uploads, Cloudflare and the model are reached through it, and loopback is not', async () => {
    const zones = await slack.say('@opsgate list zones');
    await expect.poll(() => slack.files(zones)).toHaveLength(1);
    const vague = await slack.say('@opsgate which DNS records of example.com look abandoned?');
    await expect.poll(() => slack.texts(vague)).toEqual([expect.stringContaining('Written by the model')]);

    const change = await slack.say('@opsgate add A record proxy-test.example.com 192.0.2.10');
    await expect.poll(() => slack.replies(change).flatMap(slack.buttons)).toContain('Approve');
    await slack.click(slack.replies(change)[0], 'Approve');
    await expect.poll(() => slack.texts(change)[0]).toContain('Applied 1 change');

    const verified = await run(['audit', 'verify'], { OPSGATE_AUDIT_URL: system.auditUrl });
    expect(verified.code).toBe(0);
    expect(proxy.asked()).toEqual(new Set(['slack.test', 'sockets.test', 'model.test', 'cloudflare.test']));
  });

  test('a command reaches a distant opsgate through it', async () => {
    const OPSGATE_URL = await proxy.serveSecurely('opsgate.test', () => system.url);
    expect((await run(['ask', 'ssl mode example.com'], { OPSGATE_URL })).stdout).toContain('example.com');
  });

  test('doctor takes the proxy from .env, and passes', async () => {
    await writeFile(join(system.cwd, '.env'), `HTTP_PROXY=${proxy.url}\n`, { mode: 0o600 });
    const faults = await doctor({ HTTP_PROXY: undefined, HTTPS_PROXY: undefined });
    expect(faults).toMatchObject({ Proxy: [], Slack: [], Model: [] });
  });

  test('doctor names a wrong password and an unknown authority', async () => {
    const refused = await doctor({ HTTPS_PROXY: proxy.url.replace('open-sesame', 'wrong') });
    expect(refused.Proxy).toContainEqual(expect.stringMatching(/wants a user and password for slack\.test/));
    const untrusted = await doctor({ NODE_EXTRA_CA_CERTS: undefined });
    expect(untrusted.Proxy).toContainEqual(expect.stringMatching(/certificate for slack\.test.* is not trusted/));
  });

  test("doctor fails when the proxy allows Slack's API but not its sockets", async () => {
    socketOrigin = socketOrigin.replace('sockets.test', 'unlisted.test');
    expect(await doctor()).toMatchObject({
      Slack: [expect.stringMatching(/Socket Mode.*unlisted\.test/)],
      Proxy: [expect.stringMatching(/does not connect to unlisted\.test:\d+ \(403\)/)],
    });
  });
});
