import { describe, expect, test } from 'vitest';
import { cardHash } from '#libs/changes';
import { cardOf, moved, replyWith } from '#test/slack/cards';
import { useSlackSurface } from '#test/slack/surface';

const start = useSlackSurface();
const card = cardOf();
const applied = moved(card, 'applied', 'applied');
const approvers = ['S0ONCALL', 'U0GUEST', 'U0OUTSIDER'];
const policy = { slack: { users: ['U0ALICE'], approvers, approvalsChannel: 'C0APPROVALS' } };

async function shown(cards, { transport, ...request } = {}) {
  const surface = await start({ transport, policy });
  const proposal = await surface.propose(request);
  await proposal.show(cards);
  const [message] = proposal.messages();
  const click = (label, user, more) => surface.slack.click(message, label, { user, ...more });
  return { ...surface, ...proposal, click };
}

describe.for(['socket', 'http'])('over %s', (transport) => {
  test('a click names the plan, the card and the decider, and is acknowledged after it is submitted', async () => {
    const { slack, decisions, decided, click } = await shown([card], { transport });
    const decide = decisions.decide.bind(decisions);
    decisions.decide = (given) => new Promise((resolve) => setTimeout(resolve, 50)).then(() => decide(given));
    expect(await click('Approve', 'U0BOB')).toBe(true);
    expect(decided).toEqual([
      {
        planId: 'plan-1',
        hash: cardHash(card),
        verdict: 'approve',
        language: 'en',
        decider: { id: 'slack:U0BOB', person: 'u0bob', sources: ['cloudflare'], memberships: ['U0BOB', 'S0ONCALL'] },
      },
    ]);
    await click('Reject', 'U0ALICE');
    expect(decided[1]).toMatchObject({ verdict: 'reject', decider: { memberships: ['U0ALICE'] } });
    expect(slack.workspace.ephemerals).toEqual([]);
  });

  test('a click that cannot be submitted is not acknowledged, and the clicker is told', async () => {
    const { slack, decisions, click } = await shown([card], { transport });
    decisions.decide = () => Promise.reject(new Error('bus down'));
    expect(await click('Approve', 'U0BOB', { deadlineMs: 100 })).toBe(false);
    await expect.poll(() => slack.toldTo('U0BOB')).toEqual([expect.stringContaining('click again')]);
  });

  test('one click on Undo is one request in the same thread, however often it is delivered', async () => {
    const { request, revisited, click } = await shown([applied], { transport });
    for (const at of ['1790000000.000001', '1790000000.000001', '1790000000.000002']) {
      await click('Undo', 'U0BOB', { at });
    }
    expect(revisited[0]).toMatchObject({
      revisits: { id: request.id, to: 'undo' },
      origin: request.origin,
      conversation: request.conversation,
      asker: { id: 'slack:U0BOB' },
      timezone: 'America/New_York',
    });
    expect(revisited.map(({ id }) => id === revisited[0].id)).toEqual([true, true, false]);
  });
});

test('a denial is told to the clicker alone, in the thread and in the language of the card', async () => {
  const { slack, decisions, question, texts, click } = await shown([card], { language: 'ko' });
  const before = texts();
  decisions.decide = async () => ({
    kind: 'denied',
    why: 'rights',
    reason: { en: 'No', ko: '안 됩니다' },
    language: 'ko',
  });
  expect(await click('승인', 'U0ALICE')).toBe(true);
  expect(slack.workspace.ephemerals).toMatchObject([{ user: 'U0ALICE', thread_ts: question.ts, text: '안 됩니다' }]);
  expect(texts()).toEqual(before);
});

test('a click on a settled card says that it changed nothing', async () => {
  const { slack, decisions, request, click } = await shown([card]);
  decisions.decide = async () => ({ kind: 'settled', seen: replyWith(request, [applied]) });
  await click('Reject', 'U0BOB');
  expect(slack.toldTo('U0BOB')).toEqual([expect.stringMatching(/changed nothing\.\nApplied 1 change/)]);
});

test('guests, outsiders, strangers and shared channels decide nothing, and are put on record', async () => {
  const { slack, decided, turnedAway, click } = await shown([card]);
  for (const user of ['U0GUEST', 'U0OUTSIDER', 'U0CAROL']) await click('Approve', user);
  slack.workspace.channels.set('C0OPS', { isSharedExternally: true });
  await click('Approve', 'U0BOB');
  expect(decided).toEqual([]);
  expect(slack.workspace.ephemerals.map(({ text }) => text)).toEqual(
    [/guest/, /only full members/, /Only an approver/, /shared with another/].map((why) => expect.stringMatching(why)),
  );
  expect(turnedAway).toMatchObject(
    ['U0GUEST', 'U0OUTSIDER', 'U0CAROL', 'U0BOB'].map((user) => ({
      asker: { id: `slack:${user}` },
      target: { to: 'approve', planId: 'plan-1' },
    })),
  );
});

test('leaving the group or the workspace counts at the very next click', async () => {
  const { slack, decided, click } = await shown([card]);
  await click('Approve', 'U0BOB');
  slack.workspace.groups.set('S0ONCALL', []);
  await click('Approve', 'U0BOB');
  slack.workspace.users.set('U0ALICE', { deleted: true });
  await click('Reject', 'U0ALICE');
  expect(decided).toHaveLength(1);
});

test.for(['usergroups.users.list', 'users.info', 'conversations.info'])(
  'a failure of %s decides nothing',
  async (method) => {
    const { slack, decided, click } = await shown([card]);
    await click('Approve', 'U0BOB');
    slack.fail(method, { status: 503 });
    await click('Approve', 'U0BOB');
    expect(decided).toHaveLength(1);
    expect(slack.toldTo('U0BOB')).toEqual([expect.stringContaining('could not check your rights')]);
  },
);

test('an asker carries their approver groups too', async () => {
  const { slack, submitted } = await start({ policy: { slack: { channels: ['C0OPS'], approvers } } });
  await slack.say('@opsgate freeze changes', { user: 'U0BOB' });
  expect(submitted[0].asker.memberships).toEqual(['U0BOB', 'S0ONCALL']);
});

test('planning again from a copy opens the request under that copy, or says why not', async () => {
  const { slack, decisions, request, revisited } = await shown([moved(card, 'expired', 'not_sent')]);
  const [copy] = slack.postsIn('C0APPROVALS');
  await slack.click(copy, 'Plan the rest again', { user: 'U0BOB' });
  expect(revisited).toMatchObject([
    { revisits: { id: request.id, to: 'resume' }, origin: { channel: 'C0APPROVALS', threadTs: copy.ts } },
  ]);
  decisions.revisit = async () => undefined;
  await slack.click(copy, 'Plan the rest again');
  expect(slack.toldTo('U0ALICE')).toEqual([expect.stringContaining('cannot open that request')]);
});
