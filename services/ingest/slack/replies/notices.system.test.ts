import { expect, test } from 'vitest';
import { emptyEvidence } from '#libs/messages';
import { cardOf, moved, replyWith } from '#test/slack/cards';
import { shownText } from '#test/slack/server';
import { useSlackSurface } from '#test/slack/surface';

const start = useSlackSurface();
const SLACK = { channels: ['C0OPS'], approvers: ['U0ALICE', 'U0BOB', 'S0ONCALL'], approvalsChannel: 'C0APPROVALS' };
const FORGED = 'Not lifted: block “<!channel> <@U0CAROL>”';

/** Everyone whom Slack would notify of a message: its markup is live only in `text` and in `mrkdwn`. */
function mentioned({ text, blocks }) {
  const live = [text, ...blocks.flatMap((block) => (block.text?.type === 'mrkdwn' ? block.text.text : []))];
  return [...new Set(live.join().match(/(?<=<[@!](?:subteam\^)?)\w+(?=>)/g))];
}

async function changed({ source = 'cloudflare', ...slackPolicy } = {}) {
  const surface = await start({ policy: { slack: { ...SLACK, ...slackPolicy }, grants: { sql: ['U0ALICE'] } } });
  const { request, messages, show } = await surface.propose();
  const evidence = { ...emptyEvidence(request.asOf), calls: [{ source, instance: 'default', outcome: 'ok' }] };
  surface.kept.set(request.id, replyWith(request, [cardOf()], { evidence }));
  const notify = (kind, text = FORGED) => surface.poster.notify({ id: kind, request, kind, text: { en: text } });
  return { ...surface, messages, show, notify };
}

test('a lifting that failed is posted once in both places, and mentions the approvers alone', async () => {
  const { slack, messages, notify } = await changed();
  await Promise.all([notify('not_lifted'), notify('not_lifted')]);
  await notify('approved_alone', 'slack:U0ALICE approved their own block.');

  expect(messages().map(mentioned)).toEqual([SLACK.approvers]);
  expect(shownText(messages()[0])).toContain(FORGED);
  expect(slack.postsIn('C0APPROVALS').map(mentioned)).toEqual([SLACK.approvers, []]);
  expect(shownText(slack.postsIn('C0APPROVALS')[1])).toMatch(/^Alice.* \(U0ALICE\) approved/);
});

test('the notices of a private reply stay out of every channel, and reach the approvers directly', async () => {
  const { slack, notify } = await changed({ source: 'sql', approvers: ['U0BOB'] });
  await notify('effect', 'Stopped 12 requests.');
  await notify('not_lifted');

  const places = (text) =>
    slack.workspace.messages.filter((each) => shownText(each).includes(text)).map(({ channel }) => channel);
  expect([places('Stopped 12'), places('Not lifted')]).toEqual([['D0ALICE'], ['D0ALICE', 'D0BOB']]);
});

test('a card mentions the other approvers only while it waits for a second person', async () => {
  const { slack, messages, show } = await changed();
  const card = { ...cardOf(), words: '<!here> <@U0CAROL>', person: 'u0alice', needsSecondPerson: true };
  await show([card]);
  const copies = () => [...messages(), ...slack.postsIn('C0APPROVALS')].map(mentioned);
  expect(copies()).toEqual([
    ['U0BOB', 'S0ONCALL'],
    ['U0BOB', 'S0ONCALL'],
  ]);
  await show([moved(card, 'rejected', 'not_sent')]);
  expect(copies()).toEqual([[], []]);
});
