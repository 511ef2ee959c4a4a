import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startFakeSlack } from '#test/slack/server';
import { startSystem } from '#test/system';

describe.for(['socket', 'http'])('Slack over %s, through the real services', (transport) => {
  let slack, system;

  beforeAll(async () => {
    slack = await startFakeSlack();
    system = await startSystem({ env: slack.env(transport), policy: { slack: { channels: ['C0OPS'] } } });
    if (transport === 'http') slack.sendEventsTo(system.url);
  });
  afterAll(async () => {
    await system?.stop();
    await slack.stop();
  });

  /** The one reply to a question, once it has stopped showing progress. */
  async function answerTo(question) {
    await expect.poll(() => slack.texts(question)).toEqual([expect.not.stringMatching(/^⏳/)]);
    return slack.texts(question)[0];
  }
  const ask = async (typed, draft) => answerTo(await slack.say(typed, draft));

  test('a Korean question is answered in Korean, in the time zone of the asker, with no model', async () => {
    const answer = await ask('@opsgate example.com 최근 6시간 캐시 절감율은?');
    expect(answer).toMatch(/\d+\.\d\d%/);
    expect(answer).toMatch(/조회 구간: .* \(Asia\/Seoul\)\n레시피 cache\.savings · .* · 모델 미사용/);
  });

  test('"list zones" shows the first rows and the total, and attaches every zone', async () => {
    const question = await slack.say('@opsgate list zones');
    expect(await answerTo(question)).toMatch(/First 30 of 300 rows[^]*recipe zones\.list · .* · no model/);
    await expect.poll(() => slack.files(question)).toHaveLength(1);
    const listed = slack.files(question)[0].content.split(/["()]/);
    expect(listed).toEqual(expect.arrayContaining(system.cloudflare.account.zones.map(({ name }) => name)));
  });

  test('the buttons under an answer rate it and show its code, and a refused click is audited', async () => {
    const question = await slack.say('@opsgate ssl mode example.com');
    await answerTo(question);
    const [answer] = slack.replies(question);
    await slack.click(answer, '👍', { user: 'U0BOB' });
    await slack.click(answer, 'Show code', { user: 'U0BOB' });
    await slack.click(answer, 'Show code', { user: 'U0GUEST' });

    expect(slack.toldTo('U0BOB')).toEqual([
      expect.stringContaining('good answer'),
      expect.stringMatching(/recipes\.ssl\.mode\(.*example\.com[^]*GET .*\/settings\/ssl/),
    ]);
    const events = () => system.events(answer.metadata.event_payload.id);
    await expect
      .poll(() => events().filter(({ actor }) => actor !== 'slack:U0ALICE'))
      .toMatchObject([
        { kind: 'feedback', actor: 'slack:U0BOB', detail: { good: true } },
        { kind: 'access_denied', actor: 'slack:U0GUEST', place: 'slack:C0OPS', detail: { button: 'show_code' } },
      ]);
  });

  test('a follow-up in the thread needs no mention', async () => {
    const question = await slack.say('@opsgate ssl mode example.com');
    await answerTo(question);
    expect(await ask('and example.org?', { in: question })).toMatch(/example\.org[^]*recipe ssl\.mode/);
  });

  test('a domain that Slack made into a link is still the zone', async () => {
    const question = await slack.say('@opsgate example.com의 MX 레코드 좀');
    expect(question.text).toContain('<http://example.com|example.com>의');
    const answer = await answerTo(question);
    expect(answer).toMatch(/mail\.example\.com[^]*레시피 dns\.list · .* · 모델 미사용/);
    expect(answer).not.toContain('TXT');
  });

  test('a message that is delivered three times under new event ids is run and answered once', async () => {
    const question = slack.write('@opsgate ssl mode example.net');
    await Promise.all([slack.deliver(question), slack.deliver(question)]);
    await answerTo(question);
    expect(await slack.deliver(question)).toBe(true);
    // A later question passes through every queue behind anything that the copies set off.
    await ask('@opsgate ssl mode example.com');

    expect(slack.replies(question)).toHaveLength(1);
    const { id } = system.cloudflare.account.zone('example.net');
    expect(system.cloudflare.requests.filter(({ path }) => path === `/zones/${id}/settings/ssl`)).toHaveLength(1);
  });

  test('twelve TXT values of 400 characters arrive, with their total', async () => {
    const { records } = system.cloudflare.account.zone('example.net');
    const added = Array.from({ length: 12 }, (_, index) => ({
      ...records[0],
      id: `txt${index}`,
      type: 'TXT',
      content: `v${index}=`.padEnd(400, 'x'),
    }));
    records.splice(0, records.length, ...added);

    const answer = await ask('@opsgate example.net txt records');
    for (const { content } of added) expect(answer).toContain(content);
    expect(answer).toContain('12 rows');
    expect(slack.calls.filter(({ error }) => error)).toEqual([]);
  });

  test('a slow answer shows progress, then takes its place', async () => {
    const release = Promise.withResolvers();
    onTestFinished(system.cloudflare.intercept(() => release.promise));
    const question = await slack.say('@opsgate ssl mode example.org');
    await expect.poll(() => slack.texts(question)).toEqual([expect.stringMatching(/^⏳/)]);
    release.resolve();
    expect(await answerTo(question)).toContain('recipe ssl.mode');
  });

  test('someone who is not allowed in is told what to ask for, and nothing is read', async () => {
    const calls = system.cloudflare.requests.length;
    expect(await ask('존 목록', { user: 'U0CAROL', channel: 'D0CAROL' })).toContain('slack.users에 U0CAROL');
    expect(system.cloudflare.requests).toHaveLength(calls);
  });

  test('with NATS down a message is not acknowledged, and its redelivery is answered', async () => {
    await system.nats.kill();
    const question = slack.write('@opsgate ssl mode example.com');
    const deliver = () => slack.deliver(question, { retries: 0, deadlineMs: 3_000 });
    expect(await deliver()).toBe(false);

    await system.nats.revive();
    await expect.poll(deliver).toBe(true);
    expect(await answerTo(question)).toContain('recipe ssl.mode');
  });
});

test('the HTTP API comes up while Slack gives no answer', async () => {
  const slack = await startFakeSlack();
  onTestFinished(() => slack.stop());
  for (const method of ['auth.test', 'apps.connections.open']) slack.fail(method, { status: 503, times: Infinity });
  const system = await startSystem({ env: slack.env('socket') });
  onTestFinished(() => system.stop());
  expect(await system.ask('ssl mode example.com')).toMatchObject({ status: 'answered' });
});
