import { afterAll, beforeAll, expect, test } from 'vitest';
import { shownText, startFakeSlack } from '#test/slack/server';
import { startSystem } from '#test/system';
import { openUnasked } from '#test/unasked';

const OPS = { kind: 'channel', channel: 'C0OPS' };
let slack, system, unasked, traffic;

beforeAll(async () => {
  slack = await startFakeSlack();
  system = await startSystem({
    env: slack.env('socket'),
    policy: { slack: { channels: ['C0OPS', 'C0RANDOM', 'C0PRIVATE'], users: ['U0ALICE'] } },
    cloudflare: { rateLimits: false },
  });
  unasked = await openUnasked(system);
  traffic = { form: (await system.ask('requests for example.com by country yesterday')).form };
});
afterAll(async () => {
  await unasked?.stop();
  await system?.stop();
  await slack.stop();
});

const holding = (text) => slack.workspace.messages.filter((message) => shownText(message).includes(text));
async function posted(text) {
  await expect.poll(() => holding(text)).toHaveLength(1);
  return holding(text)[0];
}

test('an unattended request is answered and audited, posts nothing, and cannot write', async () => {
  expect(await unasked.read('run-1', OPS, traffic)).toMatchObject({ status: 'answered', request: { readOnly: true } });
  await expect
    .poll(() => system.events('run-1').find(({ kind }) => kind === 'outcome'))
    .toMatchObject({ actor: 'slack:U0ALICE', place: 'watch:w1' });
  for (const [id, text] of [
    ['run-2', 'add A record new.example.com 192.0.2.1'],
    ['run-3', 'freeze changes'],
  ]) {
    const { status, cards } = await unasked.read(id, OPS, { text });
    expect([status === 'answered', cards]).toEqual([false, undefined]);
  }
  expect(slack.workspace.messages).toEqual([]);
});

test('a bulletin is one message however it is repeated, and only its mention field mentions', async () => {
  const bulletin = (edition) => ({
    id: 'a',
    place: OPS,
    edition,
    answer: { headline: `<!channel> disk ${edition}` },
    mention: ['U0ALICE'],
  });
  slack.fail('chat.postMessage', { error: 'fatal_error', afterEffect: true, times: 1 });
  await Promise.all([unasked.post(bulletin(1)), unasked.post(bulletin(1))]);
  await posted('disk 1');
  await unasked.post(bulletin(3));
  await unasked.post(bulletin(2));
  await Promise.all(
    ['x', 'y'].map((id) => unasked.post({ id, under: 'a', place: OPS, answer: { headline: `reply ${id}` } })),
  );
  const message = await posted('disk 3');
  await expect.poll(() => slack.texts(message)).toEqual(['reply x', 'reply y']);
  expect(slack.postsIn('C0OPS').filter(({ thread_ts }) => !thread_ts)).toHaveLength(1);
  expect(message.text).toBe('<@U0ALICE>\n&lt;!channel&gt; disk 3');
});

test('a bulletin stays out of a shared channel, and of one that lacks its source', async () => {
  await unasked.post({ id: 'b', place: { kind: 'channel', channel: 'C0SHARED' }, answer: { headline: 'kept out' } });
  await unasked.post({ id: 'c', place: OPS, sources: ['sql'], answer: { headline: 'kept out' } });
  await expect.poll(() => system.logs().match(/kept out of its channel/g)).toHaveLength(2);
  expect(holding('kept out')).toEqual([]);
});

test('a reply is shown only in the place that it was read for', async () => {
  await unasked.read('run-4', { kind: 'direct', user: 'U0ALICE' }, traffic);
  await expect(unasked.post({ id: 'd', place: OPS, replyId: 'run-4' })).rejects.toThrow(/another place/);
});

test.for([
  { place: { kind: 'channel', channel: 'C0RANDOM' }, channel: 'C0RANDOM', mention: '@opsgate ' },
  { place: { kind: 'direct', user: 'U0ALICE' }, channel: 'D0ALICE', mention: '' },
])('a follow-up and a drill-down continue from a bulletin in $channel', async ({ place, channel, mention }) => {
  await unasked.read(`run-${channel}`, place, traffic);
  await unasked.post({ id: channel, place, replyId: `run-${channel}` });
  await expect.poll(() => slack.postsIn(channel)).toHaveLength(1);
  const [message] = slack.postsIn(channel);
  await slack.click(message, slack.buttons(message)[0]);
  await expect.poll(() => slack.texts(message)).toEqual([expect.stringContaining('example.com')]);
  await slack.say(`${mention}what about example.org?`, { channel, in: message });
  await expect.poll(() => slack.texts(message).at(-1).split('\n')[0]).toMatch(/requests.*example\.org.*yesterday/i);
});

test('a button on an edition that has been replaced does nothing', async () => {
  const bulletin = (edition) => ({
    id: 'e',
    edition,
    place: OPS,
    answer: { headline: `pressed ${edition}` },
    buttons: [{ label: 'Stop', action: 'stop', value: 'w1' }],
  });
  await unasked.post(bulletin(1));
  const seen = structuredClone(await posted('pressed 1'));
  await unasked.post(bulletin(2));
  await slack.click(seen, 'Stop');
  expect(slack.toldTo('U0ALICE')).toEqual(['That button no longer does anything.']);
});

test('the inbox lists only what a key may read, newest first, a page at a time', async () => {
  const [dana, sam] = [await system.createKey('dana', { sources: ['sql'] }), await system.createKey('sam')];
  const post = (id, place, more) => unasked.post({ id, place, answer: { headline: id }, ...more });
  await post('team', { kind: 'console' });
  await post('orders', { kind: 'console' }, { sources: ['sql'], under: 'team' });
  await post('own', { kind: 'console', owner: 'key:dana' });
  await post('direct', { kind: 'direct', user: 'U0ALICE' });
  await post('closed channel', { kind: 'channel', channel: 'C0PRIVATE' });
  await post('open channel', OPS);
  await Promise.all([posted('closed channel'), posted('open channel')]);

  const inbox = async (key, query = '') => (await system.http('GET', `/v1/bulletins${query}`, undefined, key)).body;
  const seenBy = async (key, count) =>
    (await inbox(key)).bulletins
      .slice(0, count)
      .map(({ headline, replies }) => [headline, ...replies.map((each) => each.headline)].join());
  expect(await seenBy(dana, 3)).toEqual(['open channel', 'own', 'team,orders']);
  expect(await seenBy(sam, 2)).toEqual(['open channel', 'team']);
  expect(await seenBy(system.adminKey, 3)).toEqual(['open channel', 'closed channel', 'team,orders']);

  const { id } = (await inbox(dana)).bulletins[1];
  expect((await system.http('POST', `/v1/bulletins/${id}/buttons/1`, undefined, sam)).status).toBe(404);
  await system.http('DELETE', '/v1/keys/dana');
  expect(await seenBy(await system.createKey('dana'), 2)).toEqual(['open channel', 'team']);

  for (let number = 0; number < 20; number++) await post(`filler ${number}`, { kind: 'console' });
  const { bulletins, next } = await inbox(sam);
  expect(bulletins).toHaveLength(20);
  expect(await inbox(sam, `?before=${next}`)).toMatchObject({
    bulletins: expect.arrayContaining([expect.objectContaining({ headline: 'team' })]),
    next: null,
  });
});

test.for([
  { channel: 'C0OPS', seen: ['Public'] },
  { channel: 'C0PRIVATE', seen: ['Public', 'Private'] },
  { channel: 'D0ALICE', seen: ['Public', 'Direct'] },
])('a timeline in $channel has the signals of $seen places, and its Markdown', async ({ channel, seen }) => {
  const places = {
    Public: OPS,
    Private: { kind: 'channel', channel: 'C0PRIVATE' },
    Direct: { kind: 'direct', user: 'U0ALICE' },
  };
  const at = new Date(Date.now() - 60_000).toISOString();
  for (const [name, place] of Object.entries(places))
    await unasked.signals.add(name, {
      at,
      kind: 'watch_breached',
      title: { en: `${name}Watch`, ko: name },
      sources: [],
      place,
    });
  const question = await slack.say('@opsgate timeline for example.com in the last hour', { channel });
  await expect
    .poll(() => slack.files(question).map(({ name }) => name))
    .toEqual([expect.stringMatching(/timeline\.md$/)]);
  expect(Object.keys(places).filter((name) => slack.texts(question).join().includes(`${name}Watch`))).toEqual(seen);
});
