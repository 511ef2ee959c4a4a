import { expect, test } from 'vitest';
import { emptyEvidence, HELP, replyTo } from '#libs/messages';
import { useSlackSurface } from '#test/slack/surface';

const start = useSlackSurface();
const policy = {
  slack: { users: ['U0ALICE', 'U0CAROL', 'U0GUEST'], approvers: ['U0BOB'] },
  grants: { sql: ['U0ALICE'] },
};
const PROGRAM = "return sql.query('SELECT id FROM rooms');";
const callTo = (source, outcome = 'ok') => ({ source, instance: 'default', summary: 'a call', outcome, ms: 1 });

async function answered({ calls = [callTo('sql')], language = 'en', ...body } = {}) {
  const surface = await start({ policy });
  const { slack, poster, submitted, kept } = surface;
  const question = await slack.say('@opsgate how many rooms?');
  // As when the channel was granted the source too, and has lost it since.
  const asker = { ...submitted[0].asker, personalSources: undefined };
  const request = { ...submitted[0], asker, language, timezone: 'UTC' };
  const reply = replyTo(request, {
    status: 'answered',
    route: 'model',
    programs: [PROGRAM],
    answer: { headline: '3 rooms' },
    evidence: { ...emptyEvidence(request.asOf), calls },
    ...body,
  });
  kept.set(request.id, reply);
  await poster.deliver(request.id, async () => reply);
  const [message] = slack.replies(question);
  return { ...surface, question, reply, message, click: (label, user) => slack.click(message, label, { user }) };
}

test('a thumb rates the answer in the name of the clicker, who alone is told', async () => {
  const { slack, rated, question, reply, click } = await answered();
  await click('👍', 'U0ALICE');
  await click('👎', 'U0CAROL');
  expect(rated).toEqual([
    { id: reply.request.id, by: 'slack:U0ALICE', good: true },
    { id: reply.request.id, by: 'slack:U0CAROL', good: false },
  ]);
  expect(slack.workspace.ephemerals).toMatchObject([
    { user: 'U0ALICE', thread_ts: question.ts, text: expect.stringContaining('good answer') },
    { user: 'U0CAROL', thread_ts: question.ts, text: expect.stringContaining('bad answer') },
  ]);
  expect(slack.replies(question)).toHaveLength(1);
});

test.for([
  { status: 'working' },
  { status: 'refused', route: undefined, programs: undefined },
  { status: 'clarify', route: 'recipe', recipe: { name: 'ssl.mode', params: {} }, programs: undefined, calls: [] },
  { route: 'recipe', recipe: HELP, programs: undefined, calls: [] },
])('a reply that ran nothing has no buttons: $status', async (body) => {
  const { slack, message } = await answered(body);
  expect(slack.buttons(message)).toEqual([]);
});

test('code is shown only to someone granted the sources that the answer used', async () => {
  const { slack, turnedAway, click } = await answered({ calls: [callTo('sql'), callTo('loki', 'refused')] });
  await click('Show code', 'U0ALICE');
  await click('Show code', 'U0CAROL');
  expect(slack.toldTo('U0ALICE')).toEqual([expect.stringContaining(PROGRAM)]);
  expect(slack.toldTo('U0CAROL')).toEqual([expect.stringMatching(/^That answer used sql, which you are not granted/)]);
  expect(turnedAway).toMatchObject([{ asker: { id: 'slack:U0CAROL' }, target: { to: 'show_code' } }]);
});

test('long code arrives whole, in numbered messages', async () => {
  const programs = ['  const a = "<!channel> ``` &";\n'.repeat(600), `x${'😀'.repeat(9_000)}`];
  const { slack, click } = await answered({ programs, calls: [], language: 'ko' });
  await click('코드 보기', 'U0ALICE');
  const pages = slack.workspace.ephemerals;
  const pieces = pages.flatMap(({ blocks }) => blocks[1].elements.map(({ elements }) => elements[0].text));
  expect(pieces.join('')).toBe(programs.join(''));
  expect(pieces.every((piece) => piece.isWellFormed())).toBe(true);
  expect(pages.map(({ text }) => text)).toEqual(pages.map((_, at) => `실행한 내용입니다. (${at + 1}/${pages.length})`));
});

test.for(['👍', 'Show code'])('%s gives nothing to someone who may not ask there, even an approver', async (label) => {
  const { slack, rated, turnedAway, click } = await answered({ calls: [] });
  for (const user of ['U0BOB', 'U0GUEST', 'U0OUTSIDER']) await click(label, user);
  slack.workspace.channels.set('C0OPS', { isSharedExternally: true });
  await click(label, 'U0ALICE');
  const reasons = [/do not have access/, /guest/, /only full members/, /shared with another/].map((why) =>
    expect.stringMatching(why),
  );
  expect(slack.workspace.ephemerals.map(({ text }) => text)).toEqual(reasons);
  expect(turnedAway.map(({ reason }) => reason.en)).toEqual(reasons);
  expect(rated).toEqual([]);
});

test('an answer that is no longer kept says so', async () => {
  const { slack, kept, rated, click } = await answered();
  kept.clear();
  for (const label of ['👎', 'Show code']) await click(label, 'U0ALICE');
  expect(slack.toldTo('U0ALICE')).toEqual([expect.stringContaining('expired'), expect.stringContaining('expired')]);
  expect(rated).toEqual([]);
});

test('a button opens nothing outside the channel of its answer', async () => {
  const { slack, message } = await answered();
  await slack.click({ ...message, channel: 'C0RANDOM' }, 'Show code');
  expect(slack.toldTo('U0ALICE')).toEqual([expect.not.stringContaining(PROGRAM)]);
});
