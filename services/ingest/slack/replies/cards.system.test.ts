import { describe, expect, test } from 'vitest';
import { cardLines } from '#libs/changes';
import { emptyEvidence, replyTo } from '#libs/messages';
import { shownText } from '#test/slack/server';
import { cardOf, moved, phrase, stepOf } from '#test/slack/cards';
import { useSlackSurface } from '#test/slack/surface';

const start = useSlackSurface();
const card = cardOf();
const applied = moved(card, 'applied', 'applied');
const steps = Array.from({ length: 100 }, (_, index) => stepOf(`${'h'.repeat(40)}${index + 1}.example.com`));
const long = cardOf({ steps });
const result = { answer: { headline: 'Applied', facts: [{ label: 'fetched', value: 'swordfish' }] } };

async function proposed(settings = {}, request) {
  const slack = { channels: ['C0OPS', 'C0APPROVALS'], users: ['U0ALICE'], approvers: ['U0BOB'], ...settings };
  const surface = await start({ policy: { slack } });
  const proposal = await surface.propose(request);
  return { ...surface, ...proposal, buttons: () => proposal.messages().map(surface.slack.buttons) };
}

test('a card takes over the progress message, and shows all that a decision needs', async () => {
  const { poster, request, show, texts, buttons } = await proposed();
  await poster.deliver(request.id, async () => replyTo(request, { status: 'working', answer: { headline: 'Wait' } }));
  const step = stepOf('www', {
    before: { name: 'www', content: '192.0.2.9' },
    highRisk: true,
    warnings: [phrase('It becomes public')],
    irreversible: phrase('It is for ever'),
  });
  await show([cardOf({ steps: [step], warnings: [phrase('Another card may follow')] })], {
    evidence: { ...emptyEvidence(request.asOf), notices: ['Demo data'] },
  });
  expect(texts().map((text) => text.split('\n'))).toEqual([
    [
      '✋ Approval needed: 1 change.',
      'Requested by: Alice (U0ALICE)',
      'Request: add www',
      'Needs: any approver',
      'Deadline: 2026-09-15 12:05 (Asia/Seoul)',
      'Plan: plan-1',
      '1. Add the record www (high risk)',
      '  name: www',
      '- content: 192.0.2.9',
      '+ content: 192.0.2.1',
      '⚠️ It becomes public',
      '⚠️ Cannot be undone: It is for ever',
      '⚠️ Another card may follow',
      '⚠️ Demo data',
      'Approve',
      'Reject',
    ],
  ]);
  expect(buttons()).toEqual([['Approve', 'Reject']]);
});

test.for([
  ['applied', 'applied', /Applied 1 change[^]*Approved by: Bob \(U0BOB\)[^]*\(applied\)/, ['Undo']],
  ['rejected', 'not_sent', /Rejected by: Bob[^]*\(not sent\)/, []],
  ['failed', 'failed', /\(not applied\)/, ['Plan the rest again']],
  ['expired', 'not_sent', /Expired with no decision/, ['Plan the rest again']],
])('a card that ends as %s is edited to say so', async ([state, stepState, text, offered]) => {
  const { show, texts, buttons } = await proposed();
  await show([card]);
  await show([moved(card, state, stepState)]);
  expect(texts()).toEqual([expect.stringMatching(text)]);
  expect(buttons()).toEqual([offered]);
});

test('the buttons go even when progress has used up its edits, and a late card does not bring them back', async () => {
  const { redis, slack, show, texts, buttons } = await proposed();
  await redis.set('slack:progress-edits', 100);
  await show([card]);
  await show([card]);
  await show([moved(card, 'applying', 'waiting')]);
  await show([moved(card, 'applying', 'applied')]);
  await show([card], { stage: { phase: 'pending', round: 1, update: 1 } });
  expect(buttons()).toEqual([[]]);
  expect(texts()[0]).toContain('Applying');
  expect(slack.calls.filter(({ method }) => method === 'chat.update')).toHaveLength(1);
});

test('a second round is a new message, the result another, and only the last card offers undo', async () => {
  const { show, texts, buttons } = await proposed();
  const second = cardOf({ id: 'plan-2' });
  await show([card]);
  await show([applied], { status: 'working' });
  expect(buttons()).toEqual([[]]);
  await show([applied, second]);
  expect(buttons()).toEqual([[], ['Approve', 'Reject']]);
  await show([applied, moved(second, 'applied', 'applied')], result);
  expect(buttons()).toEqual([[], ['Undo'], []]);
  expect(texts()).toEqual(['plan-1', 'plan-2', 'fetched: swordfish'].map((text) => expect.stringContaining(text)));
});

test('a card is remembered for longer than it can be undone', async () => {
  const { redis, request, show } = await proposed();
  await show([card]);
  expect(await redis.ttl(`slack:post:${request.id}`)).toBeGreaterThan(8 * 86_400);
});

test('when Slack refuses the blocks, the plan is text with no buttons and a way out', async () => {
  const { slack, show, texts, buttons } = await proposed();
  slack.fail('chat.postMessage', { error: 'invalid_blocks' });
  await show([card]);
  expect(texts()).toEqual([expect.stringMatching(/^```[^]*\+ content: 192[^]*opsgate approvals approve plan-1/)]);
  expect(buttons()).toEqual([[]]);
});

test.for([
  [{ approvers: [] }, 'C0OPS', /slack\.approvers in opsgate\.yaml is empty/],
  [{}, 'D0ALICE', /No other approver can see/],
  [{ approvalsChannel: 'C0GONE' }, 'D0ALICE', /could not be copied.*channel_not_found/],
  [{ approvalsChannel: 'C0SHARED' }, 'C0OPS', /could not be copied.*channel_is_shared/],
])('with %j a pending card in %s gives the way out', async ([settings, channel, reason]) => {
  const { slack, show, texts } = await proposed(settings, { channel });
  await show([card]);
  expect(texts()[0]).toMatch(reason);
  expect(texts()[0]).toContain('opsgate approvals approve plan-1');
  await show([applied]);
  expect(texts()[0]).not.toMatch(reason);
  expect(slack.postsIn('C0SHARED')).toEqual([]);
});

describe('a plan too long for a card', () => {
  test('is attached before Approve is offered, and again with its outcomes', async () => {
    const { slack, question, show, messages, texts, buttons } = await proposed();
    await show([long]);
    await show([long]);
    expect(messages()[0].earlier).toEqual([expect.not.stringMatching(/^Approve$/m)]);
    expect(buttons()).toEqual([['Approve', 'Reject']]);
    expect(texts()[0]).toContain('The full plan is attached');

    const done = moved(long, 'applied', 'applied');
    await show([moved(long, 'applying', 'waiting')]);
    await show([done]);
    expect(slack.files(question).map(({ content }) => content)).toEqual(
      [long, done].map((each) => expect.stringContaining(cardLines(each, 'en').join('\n'))),
    );
  });

  test('is posted as text when it cannot be uploaded', async () => {
    const { slack, show, texts, buttons } = await proposed();
    slack.scopes.delete('files:write');
    await show([long]);
    await show([long]);
    const [shown, ...pages] = texts();
    expect(shown).toContain('posted in this thread as text');
    expect(pages.map((page) => /^```\n([^]*)\n```\n\d+\/\d+$/.exec(page)[1]).join('')).toContain(
      cardLines(long, 'en').join('\n'),
    );
    expect(buttons()[0]).toEqual(['Approve', 'Reject']);
  });

  test('cannot be approved until it can be read', async () => {
    const { slack, show, texts, buttons } = await proposed();
    const huge = cardOf({ steps: steps.map((step) => ({ ...step, after: 'x'.repeat(2_000) })) });
    slack.fail('files.getUploadURLExternal', { status: 503 });
    await expect(show([huge])).rejects.toMatchObject({ retryable: true });
    expect(texts()).toEqual([expect.stringMatching(/cannot be approved here[^]*opsgate approvals approve/)]);
    expect(buttons()).toEqual([['Reject']]);
    await show([huge]);
    expect(buttons()).toEqual([['Approve', 'Reject']]);
  });
});

describe('the approvals channel', () => {
  const settings = { approvalsChannel: 'C0APPROVALS' };

  test.for([{}, { channel: 'D0ALICE' }, { origin: { surface: 'http' } }])(
    'holds an up-to-date copy of a card from %j, and never the result',
    async (request) => {
      const { slack, show, texts } = await proposed(settings, request);
      await show([card]);
      expect(slack.postsIn('C0APPROVALS').map(slack.buttons)).toEqual([['Approve', 'Reject']]);
      expect(texts().join()).not.toContain('opsgate approvals approve');
      await show([applied], result);
      const there = slack.workspace.messages.filter(({ channel }) => channel === 'C0APPROVALS');
      expect(there.map(shownText)).toEqual([expect.stringContaining('Applied 1 change')]);
      expect(JSON.stringify(there)).not.toContain('swordfish');
    },
  );

  test('gets no copy of a card that is raised there, or that asks nobody', async () => {
    const { slack, show, propose } = await proposed(settings, { channel: 'C0APPROVALS' });
    await show([card]);
    await (await propose()).show([moved(card, 'applied', 'in_place')]);
    expect(slack.postsIn('C0APPROVALS')).toEqual([]);
  });

  test('has a long plan attached under its copy', async () => {
    const { slack, show } = await proposed(settings);
    await show([long]);
    const [copy] = slack.postsIn('C0APPROVALS');
    expect(slack.files(copy)).toHaveLength(1);
    expect(slack.buttons(copy)).toContain('Approve');
  });

  test('being out of reach delays only the copy', async () => {
    const { slack, show, texts, buttons } = await proposed(settings);
    slack.fail('chat.postMessage', { status: 500, afterEffect: true });
    await expect(show([card])).rejects.toMatchObject({ retryable: true });
    expect(buttons()).toEqual([['Approve', 'Reject']]);
    await show([card]);
    expect(slack.postsIn('C0APPROVALS')).toHaveLength(1);
    expect(texts()[0]).not.toContain('could not be copied');
  });
});

test('a copy of a card does not quote the SQL behind it', async () => {
  const { slack, propose } = await start({
    policy: { slack: { users: ['U0ALICE'], approvalsChannel: 'C0APPROVALS' } },
  });
  const { request, show } = await propose({ timezone: 'UTC' });
  await show([cardOf()], { route: 'model', evidence: { ...emptyEvidence(request.asOf), basis: ['SQL: SELECT 1'] } });
  const [copy] = slack.postsIn('C0APPROVALS').map(shownText);
  expect(copy).toContain('model-written program');
  expect(copy).not.toContain('SELECT');
});
