import { expect, test } from 'vitest';
import { emptyEvidence, replyTo } from '#libs/messages';
import { shownText } from '#test/slack/server';
import { cardOf, moved, replyWith, stepOf } from '#test/slack/cards';
import { useSlackSurface } from '#test/slack/surface';

const start = useSlackSurface();
const rows = Array.from({ length: 300 }, (_, index) => [`customer-${index}`]);
const answer = { headline: 'Revenue is 42', tables: [{ columns: [{ label: 'Name', kind: 'text' }], rows }] };
const answered = { status: 'answered', route: 'recipe', recipe: { name: 'sql.query', params: {} }, answer };
const SENT_NOTE = expect.stringMatching(/^I replied by direct message/);

/** U0ALICE may ask only where her channels may, and is granted `sql` as a person. */
async function asked({ channel = 'C0OPS', approvalsChannel } = {}) {
  const surface = await start({
    policy: {
      slack: {
        channels: ['C0OPS', 'C0TRIO'],
        users: channel === 'D0ALICE' ? ['U0ALICE'] : [],
        approvers: ['U0BOB'],
        approvalsChannel,
      },
      grants: { sql: ['U0ALICE', 'C0RANDOM'], loki: ['U0ALICE', 'C0OPS'] },
    },
  });
  const { slack, submitted, poster, kept } = surface;
  const question = await slack.say('@opsgate revenue today', { channel });
  const request = { ...submitted[0], language: 'en' };
  const reading = (...sources) => ({
    ...emptyEvidence(request.asOf),
    calls: sources.map((source) => ({ source, instance: 'default', summary: 'read', outcome: 'ok', ms: 1 })),
  });
  function deliver(reply) {
    kept.set(request.id, reply);
    return poster.deliver(request.id, async () => reply);
  }
  const inChannel = () => slack.workspace.messages.filter((each) => each.channel === channel && each !== question);
  const heading = () => slack.postsIn('D0ALICE')[0];
  return { ...surface, request, reading, deliver, inChannel, heading, send: (body) => deliver(replyTo(request, body)) };
}

test.for(['C0OPS', 'C0TRIO'])('an answer from a personal source, with its CSV, stays out of %s', async (channel) => {
  const { slack, send, reading, inChannel, heading } = await asked({ channel });
  await send({ status: 'working', answer: { headline: 'Working on it' } });
  await send({
    status: 'working',
    stage: { phase: 'working', update: 1 },
    answer: { headline: 'Reading orders' },
    evidence: reading('sql'),
  });
  await send({ ...answered, evidence: reading('cloudflare', 'sql') });
  await send({ ...answered, evidence: reading('cloudflare', 'sql') });

  expect(inChannel().map((message) => [...message.earlier, shownText(message)])).toEqual([
    ['⏳ Working on it', SENT_NOTE],
  ]);
  expect(slack.postsIn('D0ALICE').map(shownText)).toEqual([expect.stringContaining('“revenue today”')]);
  expect(slack.texts(heading())).toEqual([expect.stringContaining('Revenue is 42')]);
  expect(slack.files(heading())).toHaveLength(1);
});

test('an answer from sources that the channel is granted stays in the thread', async () => {
  const { send, reading, inChannel, heading } = await asked();
  await send({ ...answered, evidence: reading('cloudflare', 'loki') });
  expect(shownText(inChannel()[0])).toContain('Revenue is 42');
  expect(heading()).toBeUndefined();
});

test('the asker can use the buttons under it, though not allowed to ask in direct messages', async () => {
  const { slack, send, reading, heading, rated } = await asked();
  await send({ ...answered, evidence: reading('sql') });
  const [message] = slack.replies(heading());
  await slack.click(message, '👍');
  await slack.click(message, 'Show code');
  expect(rated).toHaveLength(1);
  expect(slack.workspace.ephemerals.at(-1)).toMatchObject({ channel: 'D0ALICE', text: 'This is what ran.' });
});

test('a card goes to its requester, who can reject it, and to an approvals channel that is granted its source', async () => {
  const { slack, request, deliver, reading, inChannel, heading, decided } = await asked({
    approvalsChannel: 'C0RANDOM',
  });
  await deliver(replyWith(request, [cardOf()], { evidence: reading('sql') }));
  expect(inChannel().map(shownText)).toEqual([SENT_NOTE]);
  expect(slack.postsIn('C0RANDOM').map(slack.buttons)).toEqual([['Approve', 'Reject']]);
  expect(slack.postsIn('D0BOB')).toEqual([]);
  await slack.click(slack.replies(heading())[0], 'Reject');
  expect(decided).toMatchObject([{ verdict: 'reject', decider: { id: 'slack:U0ALICE' } }]);
});

test.for(['C0OPS', 'D0ALICE'])(
  'a private card from %s goes to each approver, in full, when the approvals channel is not granted its source',
  async (channel) => {
    const { slack, request, deliver, reading, decided } = await asked({ channel, approvalsChannel: 'C0APPROVALS' });
    const card = cardOf({ steps: rows.slice(0, 100).map(([name]) => stepOf(`${name.repeat(5)}.example.com`)) });
    const evidence = reading('cloudflare', 'sql');
    await deliver(replyWith(request, [card], { evidence }));
    const [copy] = slack.postsIn('D0BOB');
    expect(slack.files(copy)).toHaveLength(1);
    await slack.click(copy, 'Approve', { user: 'U0BOB' });
    expect(decided).toMatchObject([{ verdict: 'approve', decider: { id: 'slack:U0BOB' } }]);

    await deliver(replyWith(request, [moved(card, 'applied', 'applied')], { evidence, sequence: 9_999 }));
    expect(slack.postsIn('D0BOB').flatMap(slack.buttons)).not.toContain('Approve');
    expect(slack.postsIn('C0APPROVALS')).toEqual([]);
  },
);

test('a copy that was made before a personal source was read stays true, and tells nothing of that source', async () => {
  const { slack, request, deliver, reading } = await asked({ approvalsChannel: 'C0APPROVALS' });
  await deliver(replyWith(request, [cardOf()], { evidence: reading('cloudflare') }));
  const evidence = { ...reading('cloudflare', 'sql'), notices: ['The table payroll was cut.'] };
  await deliver(replyWith(request, [moved(cardOf(), 'applied', 'applied')], { evidence, sequence: 9_999 }));
  const [copy] = slack.postsIn('C0APPROVALS');
  expect(slack.buttons(copy)).not.toContain('Approve');
  expect(shownText(copy)).not.toContain('payroll');
  expect(slack.postsIn('D0BOB')).toEqual([]);
});

test('when Slack refuses the direct message, the thread says so and shows nothing else', async () => {
  const { slack, send, reading, inChannel } = await asked();
  slack.fail('chat.postMessage', { error: 'messages_tab_disabled', when: ({ channel }) => channel === 'U0ALICE' });
  await send({ ...answered, evidence: reading('sql') });
  expect(inChannel().map(shownText)).toEqual([
    expect.stringContaining('refused my direct message to you (messages_tab'),
  ]);
});

test('an answer that its thread will not take reaches the asker all the same', async () => {
  const { slack, send, reading, heading } = await asked();
  const when = ({ channel }) => channel === 'C0OPS';
  slack.fail('chat.postMessage', { error: 'restricted_action_thread_locked', when });
  await expect(send({ ...answered, evidence: reading('cloudflare') })).rejects.toMatchObject({ retryable: false });
  expect(slack.texts(heading())).toEqual([expect.stringContaining('Revenue is 42')]);
});
