import { describe, expect, test } from 'vitest';
import { replyTo } from '#libs/messages';
import { SLACK } from '#test/slack/server';
import { useSlackSurface } from '#test/slack/surface';

const start = useSlackSurface();
const texts = (submitted) => [...new Set(submitted.map(({ input }) => input.text))];
const alert = { user: undefined, bot_id: 'B0ALERTS' };

test('a mention is submitted as it was typed, with the asker, thread and time zone', async () => {
  const { slack, submitted } = await start();
  const { ts } = await slack.say('@opsgate: example.com의 https://example.net/app.js?v=3&lang=en <b>');
  expect(submitted[0]).toMatchObject({
    asker: { id: 'slack:U0ALICE', sources: ['cloudflare'] },
    origin: { surface: 'slack', team: 'T0HOME', channel: 'C0OPS', threadTs: ts },
    conversation: `slack:T0HOME:C0OPS:${ts}`,
    timezone: 'Asia/Seoul',
    input: { text: 'example.com의 https://example.net/app.js?v=3&lang=en <b>' },
  });
});

test('a bare mention asks for help, and a time zone that does not exist is left out', async () => {
  const { slack, submitted } = await start();
  slack.workspace.users.set('U0ALICE', { tz: 'Mars/Olympus' });
  await slack.say('@opsgate');
  expect(submitted[0]).toMatchObject({ input: { text: 'help' }, timezone: undefined });
});

test('chatter, bots, edits, notices and our own messages are acknowledged and cost no call', async () => {
  const { slack, submitted, denied } = await start();
  await slack.say('lunch?', { in: await slack.say('list zones') });
  await slack.say('@opsgate list zones', alert);
  await slack.say('@opsgate list zones', { edited: { user: 'U0ALICE' } });
  await slack.say('@opsgate has joined', { subtype: 'channel_join' });
  await slack.say('list zones', { channel: 'D0ALICE', subtype: 'message_changed' });
  await slack.say('list zones', { channel: 'D0ALICE', user: SLACK.botUser });
  expect([...submitted, ...denied]).toEqual([]);
  expect(slack.calls.map(({ method }) => method)).toEqual(['auth.test']);
});

test('a person who posts through another app is heard, and a bot user is not answered at all', async () => {
  const { slack, submitted, denied } = await start();
  await slack.say('@opsgate one', { bot_id: 'B0RELAY' });
  await slack.say('@opsgate two', { bot_id: 'B0ALERTS', user: 'U0ALERTS' });
  await slack.say('@opsgate three', { bot_id: 'B0ALERTS', user: 'U0UNKNOWN' });
  expect([texts(submitted), denied]).toEqual([['one'], []]);
});

describe('a file', () => {
  const file = { subtype: 'file_share', files: [{ name: 'error.log', content: 'boom' }] };

  test('is said to be unread under the answer, as is one that the thread began with', async () => {
    const { slack, submitted, poster } = await start();
    const questions = [
      await slack.say('@opsgate what is this?', file),
      await slack.say('@opsgate what is that?', { in: slack.write('', file) }),
      await slack.say('@opsgate why?', { in: slack.write('FIRING', { ...file, ...alert }) }),
    ];
    for (const submission of submitted) {
      const reply = replyTo({ ...submission, language: 'en' }, { status: 'answered', answer: { headline: 'Done' } });
      await poster.deliver(submission.id, async () => reply);
    }
    const told = expect.stringMatching(/^Done\n.*file was not read/);
    expect(questions.map(slack.texts)).toEqual([[told], [told], ['Done']]);
  });

  test('with no words gets only that note: in a mention, a direct message or a follow-up', async () => {
    const { slack, submitted } = await start();
    const messages = [
      await slack.say('@opsgate', file),
      await slack.say('', { ...file, channel: 'D0ALICE' }),
      await slack.say('', { ...file, in: await slack.say('@opsgate one') }),
    ];
    for (const message of messages) expect(slack.texts(message)).toEqual([expect.stringMatching(/not read.*\n.*읽지/)]);
    expect(slack.texts(await slack.say('', file))).toEqual([]);
    expect(texts(submitted)).toEqual(['one']);
  });
});

describe('in a thread', () => {
  test.for(['C0OPS', 'C0PRIVATE', 'C0TRIO'])('the asker follows up without a mention in %s', async (channel) => {
    const { slack, submitted } = await start();
    const question = await slack.say('@opsgate ssl mode example.com', { channel });
    slack.write('Full', { in: question, user: SLACK.botUser, bot_id: SLACK.bot });
    await slack.say('and example.org?', { in: question, subtype: 'thread_broadcast' });
    expect(submitted.at(-1)).toMatchObject({
      input: { text: 'and example.org?' },
      origin: { threadTs: question.ts },
      conversation: submitted[0].conversation,
      context: undefined,
    });
  });

  test('once someone else is addressed or speaks, only a mention is for us', async () => {
    const { slack, submitted } = await start();
    const question = await slack.say('@opsgate one');
    await slack.say('@U0BOB look at this', { in: question });
    await slack.say('odd', { in: question, user: 'U0BOB' });
    await slack.say('yes, odd', { in: question });
    await slack.say('@opsgate two', { in: question, user: 'U0BOB' });
    await slack.say('thanks', { in: question, user: 'U0BOB' });
    expect(texts(submitted)).toEqual(['one', 'two']);
  });

  test('a bot may speak in between, but not another person through an app', async () => {
    const { slack, submitted } = await start();
    const question = await slack.say('@opsgate one');
    await slack.say('resolved', { in: question, user: 'U0ALERTS', bot_id: 'B0ALERTS' });
    await slack.say('two', { in: question });
    await slack.say('odd', { in: question, user: 'U0BOB', bot_id: 'B0RELAY' });
    await slack.say('yes, odd', { in: question });
    expect(texts(submitted)).toEqual(['one', 'two']);
  });

  test.for(['4111 1111 1111 1111', 'ann.example@example.com', '203.0.113.77', 'xoxb-1234567890-abcdefghijkl'])(
    'the cut of a long parent leaves no part of %s',
    async (value) => {
      const { slack, submitted } = await start();
      const before = `${'가'.repeat(3_990)} `;
      await slack.say('@opsgate why?', { in: slack.write(`${before}${value} and more`, alert) });
      expect(submitted[0].context).toMatch(/^가{3990} ?…$/);
    },
  );

  test('a follow-up that is delivered late is judged by the thread as it was', async () => {
    const { slack, submitted } = await start();
    const question = await slack.say('@opsgate one');
    const followUp = slack.write('two', { in: question });
    await slack.say('odd', { in: question, user: 'U0BOB' });
    await slack.deliver(followUp);
    expect(texts(submitted)).toEqual(['one', 'two']);
  });

  test('the alert above is context, whether it is text, attachments or blocks', async () => {
    const { slack, submitted } = await start();
    const parent = slack.write('5xx on example.com', {
      ...alert,
      blocks: [
        { type: 'section', text: { type: 'mrkdwn', text: 'rate &gt; 5%' } },
        {
          type: 'rich_text',
          elements: [{ type: 'rich_text_section', elements: [{ text: 'see ' }, { url: 'https://a.com' }] }],
        },
        { type: 'actions', elements: [{ type: 'button', text: { type: 'plain_text', text: 'Silence' } }] },
      ],
      attachments: [{ title: 'FIRING', fields: [{ title: 'colo', value: 'ICN' }] }, { fallback: 'graph' }],
    });
    await slack.say('@opsgate why?', { in: parent });
    await slack.say('and now?', { in: parent });
    expect(texts(submitted)).toEqual(['why?', 'and now?']);
    expect(submitted.at(-1).context).toBe('5xx on example.com\nrate > 5%\nsee https://a.com\nFIRING\ncolo: ICN\ngraph');
  });

  test('a long parent is cut', async () => {
    const { slack, submitted } = await start();
    await slack.say('@opsgate why?', { in: slack.write('가나다 '.repeat(8_000), alert) });
    expect(submitted[0].context).toMatch(/^(?:가나다 ){998}[가나다 ]{3,7}…$/);
  });
});

test('direct messages are one conversation, which a thread under an older question leaves', async () => {
  const { slack, submitted } = await start();
  const older = await slack.say('ssl mode example.com', { channel: 'D0ALICE' });
  const newest = await slack.say('dns example.com', { channel: 'D0ALICE' });
  await slack.say('and example.org?', { in: newest });
  await slack.say('and example.net?', { in: older });
  expect(submitted.map(({ conversation, context }) => [conversation, context])).toEqual([
    ['slack:T0HOME:D0ALICE', undefined],
    ['slack:T0HOME:D0ALICE', undefined],
    ['slack:T0HOME:D0ALICE', undefined],
    [`slack:T0HOME:D0ALICE:${older.ts}`, 'ssl mode example.com'],
  ]);
});
