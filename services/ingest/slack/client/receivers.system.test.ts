import { pino } from 'pino';
import { describe, expect, test } from 'vitest';
import { signedHeaders, SLACK } from '#test/slack/server';
import { useSlackSurface } from '#test/slack/surface';

const start = useSlackSurface();

describe.for(['socket', 'http'])('over %s', (transport) => {
  test('a question is acknowledged only after it is submitted', async () => {
    const { slack, intake } = await start({ transport });
    const order = [];
    intake.submit = async () => {
      await new Promise((resolve) => setTimeout(resolve, 50));
      order.push('submitted');
    };
    await slack.say('list zones', { channel: 'D0ALICE' });
    expect(order).toEqual(['submitted']);
  });

  test('a question that cannot be submitted is not acknowledged, and its redelivery is taken', async () => {
    const { slack, intake, submitted } = await start({ transport });
    const submit = intake.submit.bind(intake);
    intake.submit = () => Promise.reject(new Error('bus down'));
    const question = slack.write('list zones', { channel: 'D0ALICE' });
    expect(await slack.deliver(question, { retries: 1, deadlineMs: 100 })).toBe(false);

    intake.submit = submit;
    expect(await slack.deliver(question)).toBe(true);
    expect(submitted[0].input).toEqual({ text: 'list zones' });
  });

  test('every event of one message has one id, and a later copy is not submitted again', async () => {
    const { slack, submitted, startReplica } = await start({ transport });
    const question = await slack.say('@opsgate list zones');
    expect(new Set(submitted.map(({ id }) => id))).toEqual(
      new Set([`slack-T0HOME-C0OPS-${question.ts.replace('.', '-')}`]),
    );

    submitted.length = 0;
    await startReplica();
    expect([await slack.deliver(question), await slack.deliver(question)]).toEqual([true, true]);
    expect(submitted).toEqual([]);
  });

  test('no word of a question reaches the log', async () => {
    const lines = [];
    const { slack, intake } = await start({
      transport,
      log: pino({ level: 'trace' }, { write: (line) => lines.push(line) }),
    });
    intake.submit = () => Promise.reject(new Error('bus down'));
    await slack.deliver(slack.write('@opsgate swordfish'), { retries: 0, deadlineMs: 100 });
    await expect.poll(() => lines.join()).toContain('slack event failed');
    expect(lines.join()).not.toMatch(/swordfish|xoxb|xapp/);
  });
});

test('questions still arrive after Slack refreshes the socket', async () => {
  const { slack, submitted } = await start({ transport: 'socket' });
  await slack.refreshSockets();
  await slack.say('list zones', { channel: 'D0ALICE' });
  expect(submitted).toHaveLength(1);
});

test('a revoked token stops start-up and names its variable', async () => {
  await expect(start({ env: { SLACK_BOT_TOKEN: 'xoxb-old' } })).rejects.toThrow(/invalid_auth.*SLACK_BOT_TOKEN/);
  await expect(start({ transport: 'socket', env: { SLACK_APP_TOKEN: 'xapp-old' } })).rejects.toThrow(
    /invalid_auth.*SLACK_APP_TOKEN/,
  );
});

test.for(['socket', 'http'])(
  'over %s, start-up outlives an outage of Slack, which then connects',
  async (transport) => {
    const { slack, poster, submitted, url } = await start({
      transport,
      prepare(down) {
        down.fail('auth.test', { status: 503, times: 2 });
        down.fail('apps.connections.open', { status: 503 });
      },
    });
    expect((await fetch(`${url}/echo`, { method: 'POST', body: 'up' })).status).toBe(200);
    await expect(poster.announce({ id: 'news', text: 'News' })).rejects.toMatchObject({ retryable: true });

    const question = slack.write('list zones', { channel: 'D0ALICE' });
    await expect.poll(() => slack.deliver(question, { retries: 0, deadlineMs: 1_000 })).toBe(true);
    expect(submitted).not.toEqual([]);
  },
);

describe('the signed route', () => {
  const challenge = JSON.stringify({ type: 'url_verification', challenge: 'abc' });
  const send = (url, body, headers) => fetch(url, { method: 'POST', body, headers });

  test('answers the URL check, and leaves the JSON parser of other routes alone', async () => {
    const { url } = await start();
    for (const path of ['/slack/events', '/slack/%65vents?x=1', '/echo']) {
      expect(await (await send(url + path, challenge, signedHeaders(challenge))).json()).toMatchObject({
        challenge: 'abc',
      });
    }
  });

  test('refuses what is unsigned, wrongly signed, altered, stale or too large', async () => {
    const { url } = await start();
    const status = async (body, headers) => (await send(`${url}/slack/events`, body, headers)).status;
    expect(await status(challenge, { 'content-type': 'application/json' })).toBe(401);
    expect(await status(challenge, signedHeaders(challenge, { secret: SLACK.botToken }))).toBe(401);
    expect(await status(`${challenge} `, signedHeaders(challenge))).toBe(401);
    expect(await status(challenge, signedHeaders(challenge, { at: Date.now() - 360_000 }))).toBe(401);
    const large = challenge.padEnd(1_000_001);
    expect(await status(large, signedHeaders(large))).toBe(413);
  });

  test('does not exist in Socket Mode', async () => {
    const { url } = await start({ transport: 'socket' });
    expect((await send(`${url}/slack/events`, challenge, signedHeaders(challenge))).status).toBe(404);
  });
});
