import { describe, expect, test } from 'vitest';
import { KEY_PREFIX, replyTo } from '#libs/messages';
import { shownText, SLACK } from '#test/slack/server';
import { useSlackSurface } from '#test/slack/surface';

const start = useSlackSurface();
const working = { status: 'working', answer: { headline: 'Reading 300 zones' } };
const done = { status: 'answered', answer: { headline: 'Done' } };
const rows = Array.from({ length: 300 }, (_, index) => [`존-${index}`]);
const long = {
  status: 'answered',
  answer: { headline: '300 zones', tables: [{ columns: [{ label: 'Zone', kind: 'text' }], rows }] },
};

async function ask(surface, channel = 'C0OPS') {
  const question = await surface.slack.say('@opsgate list zones', { channel });
  const request = { ...surface.submitted.at(-1), language: 'en' };
  function send(body, { poster } = surface) {
    const reply = replyTo(request, body);
    surface.kept.set(request.id, reply);
    return poster.deliver(request.id, async () => reply);
  }
  return { question, send, texts: () => surface.slack.texts(question), files: () => surface.slack.files(question) };
}

async function asked() {
  const surface = await start();
  const chatCalls = () => surface.slack.calls.filter(({ method }) => method.startsWith('chat.'));
  return { ...surface, chatCalls, ...(await ask(surface)) };
}

test('a fast answer is one message in the thread, with unfurling and parsing off', async () => {
  const { send, texts, chatCalls } = await asked();
  await send(done);
  await send(done);
  expect(texts()).toEqual(['Done']);
  expect(chatCalls()).toMatchObject([
    { args: { unfurl_links: 'false', unfurl_media: 'false', link_names: 'false', parse: 'none' } },
  ]);
});

test('progress is edited in place, and never over the result', async () => {
  const { slack, question, send, texts } = await asked();
  await send(working);
  await send({ ...working, stage: { phase: 'working', update: 1 }, answer: { headline: '120 of 300' } });
  await send(done);
  await send({ ...working, stage: { phase: 'working', update: 2 } });
  expect(texts()).toEqual(['Done']);
  expect(slack.replies(question)[0].earlier).toEqual(['⏳ Reading 300 zones', '⏳ 120 of 300']);
});

test('a flood of progress leaves edits for the result', async () => {
  const { send, texts, chatCalls } = await asked();
  for (let update = 0; update < 60; update++) await send({ ...working, stage: { phase: 'working', update } });
  await send(done);
  expect(texts()).toEqual(['Done']);
  expect(chatCalls().length).toBeLessThan(30);
});

test('replicas that deliver at once leave one message and one file', async () => {
  const { send, texts, files, startReplica } = await asked();
  const replicas = [await startReplica(), await startReplica()];
  await Promise.all([working, long, working, long].flatMap((body) => replicas.map((replica) => send(body, replica))));
  expect(texts()).toEqual([expect.stringContaining('First 30 of 300 rows')]);
  expect(files()).toHaveLength(1);
  expect(files()[0].content.trim().split('\r\n').slice(1)).toEqual(rows.map(([zone]) => `"${zone}"`));
});

test.for([
  { status: 500, afterEffect: true },
  { error: 'fatal_error', afterEffect: true },
  { error: '<html>Gateway</html>', afterEffect: true },
  { status: 503 },
])('a post that ends in %j is there once after the retry', async (fault) => {
  const { slack, question, send, texts } = await asked();
  for (let count = 0; count < 250; count++) slack.write('chatter', { in: question });
  slack.fail('chat.postMessage', fault);
  await expect(send(working)).rejects.toMatchObject({ retryable: true });
  await send(done);
  expect(texts()).toEqual(['Done']);
});

describe('what Slack carries out late', () => {
  /** The next call of the method stays on its way until `arrive` is called. */
  function hold(slack, method, fault) {
    const { promise, resolve } = Promise.withResolvers();
    slack.fail(method, { heldUntil: promise, ...fault });
    return { arrive: () => (resolve(), promise), isSent: () => slack.calls.some((call) => call.method === method) };
  }
  /** What a stall of over 15 seconds does to a replica. */
  async function loseLeases(redis) {
    for (const key of await redis.keys('*slack:lease:*')) await redis.del(key.slice(KEY_PREFIX.length));
  }

  test('a post that arrives after its search and its repeat is deleted', async () => {
    const { slack, send, texts } = await asked();
    const post = hold(slack, 'chat.postMessage', { status: 504 });
    await expect(send(working)).rejects.toMatchObject({ retryable: true });
    await send(done);
    await post.arrive();
    expect(texts()).toHaveLength(2);
    await expect.poll(texts).toEqual(['Done']);
  });

  test('a post that arrives just before its repeat is kept, and brought up to date', async () => {
    const { slack, redis, send, texts, chatCalls } = await asked();
    const post = hold(slack, 'chat.postMessage', { status: 504 });
    await expect(send(working)).rejects.toMatchObject({ retryable: true });
    const repeat = hold(slack, 'chat.postMessage');
    const sending = send(done);
    await expect.poll(chatCalls).toHaveLength(2);
    await post.arrive();
    await expect.poll(() => redis.keys('*slack:first:*')).toHaveLength(1);
    await Promise.all([repeat.arrive(), sending]);
    expect(texts()).toEqual(['Done']);
  });

  test('a replica that stalls past its lease deletes its post, and leaves the record alone', async () => {
    const { slack, redis, send, texts, startReplica } = await asked();
    const post = hold(slack, 'chat.postMessage');
    const stalled = send(working).catch((error) => error);
    await expect.poll(post.isSent).toBe(true);
    await loseLeases(redis);
    await send(done, await startReplica());
    await post.arrive();
    expect(await stalled).toMatchObject({ retryable: true });
    await send({ ...working, stage: { phase: 'working', update: 1 } });
    expect(texts()).toEqual(['Done']);
  });

  test.for([{ status: 504 }, {}])('progress that lands on the result is drawn over (%j)', async (fault) => {
    const { slack, redis, send, texts } = await asked();
    await send(working);
    const edit = hold(slack, 'chat.update', fault);
    const sending = send({ ...working, stage: { phase: 'working', update: 1 } }).catch(() => undefined);
    await expect.poll(edit.isSent).toBe(true);
    await (fault.status ? sending : loseLeases(redis));
    await send(done);
    await edit.arrive();
    expect(texts()).toEqual(['⏳ Reading 300 zones']);
    await expect.poll(texts).toEqual(['Done']);
    await sending;
  });

  test('a file that arrives after its repeat is deleted', async () => {
    const { slack, send, files } = await asked();
    const upload = hold(slack, 'files.completeUploadExternal', { status: 504 });
    await expect(send(long)).rejects.toMatchObject({ retryable: true });
    await send(long);
    await upload.arrive();
    expect(files()).toHaveLength(2);
    await expect.poll(files).toHaveLength(1);
  });

  test('an announcement to a person, which cannot be searched for, is there once', async () => {
    const { slack, poster } = await start({ policy: { slack: { users: ['U0ALICE'] } } });
    const post = hold(slack, 'chat.postMessage', { status: 504 });
    await expect(poster.announce({ id: 'a', text: 'News' })).rejects.toMatchObject({ retryable: true });
    await poster.announce({ id: 'a', text: 'News' });
    await post.arrive();
    await expect.poll(() => slack.postsIn('D0ALICE').map(shownText)).toEqual(['News']);
  });
});

test('a message that an earlier release recorded is edited, not posted again', async () => {
  const { slack, redis, question, submitted, send, texts } = await asked();
  const { ts } = slack.write('Working', { in: question, user: SLACK.botUser, bot_id: SLACK.bot });
  const shown = { sequence: 0, isPlain: false, stage: 'done' };
  await redis.set(`slack:post:${submitted[0].id}`, JSON.stringify({ ts, shown }));
  await send(done);
  expect(texts()).toEqual(['Done']);
});

test.for([
  ['chat.postMessage', 'rate_limited'],
  ['chat.postMessage', 'team_added_to_org'],
  ['chat.postMessage', 'org_login_required'],
  ['chat.update', 'update_failed'],
  ['chat.update', 'external_channel_migrating'],
])('%s is tried again after %s', async ([method, error]) => {
  const { slack, send, texts } = await asked();
  if (method === 'chat.update') await send(working);
  slack.fail(method, { error });
  await expect(send(done)).rejects.toMatchObject({ retryable: true });
  await send(done);
  expect(texts()).toEqual(['Done']);
});

test.for(['block_mismatch', 'edit_window_closed', 'streaming_state_conflict', 'invalid_blocks', 'not_yet_invented'])(
  'when every edit ends in %s, a new message takes the place of the progress',
  async (error) => {
    const { slack, send, texts } = await asked();
    await send(working);
    slack.fail('chat.update', { error, times: Infinity });
    await send(done);
    expect(texts()).toEqual([expect.stringContaining('Done')]);
  },
);

test('a message whose edits keep failing is replaced', async () => {
  const { slack, send, texts } = await asked();
  await send(working);
  slack.fail('chat.update', { error: 'update_failed', times: Infinity });
  await expect(send(done)).rejects.toMatchObject({ retryable: true });
  await expect(send(done)).rejects.toMatchObject({ retryable: true });
  await send(done);
  expect(texts()).toEqual(['Done']);
});

test('ok:false is a failure', async () => {
  const { slack, send, texts } = await asked();
  slack.fail('chat.postMessage', { error: 'is_archived' });
  await expect(send(done)).rejects.toMatchObject({ code: 'slack_is_archived', retryable: false });
  expect(texts()).toEqual([]);
});

test('the result is posted anew when its progress message was deleted', async () => {
  const { slack, send, texts } = await asked();
  await send(working);
  slack.workspace.messages.pop();
  await send(done);
  expect(texts()).toEqual(['Done']);
});

test('refused blocks give way to text, which replaces the progress', async () => {
  const { slack, send, texts, files } = await asked();
  await send(working);
  slack.fail('chat.update', { error: 'invalid_blocks' });
  await send(long);
  expect(texts()).toEqual([expect.stringMatching(/^```\n300 zones\n\nZone\n존-0\n[^]*of 300 rows/)]);
  expect(files()).toHaveLength(1);
});

describe('a 429', () => {
  test('that is short is waited out', async () => {
    const { slack, send, texts, chatCalls } = await asked();
    slack.fail('chat.postMessage', { retryAfter: 1 });
    await send(done);
    expect(texts()).toEqual(['Done']);
    expect(chatCalls()[1].at - chatCalls()[0].at).toBeGreaterThanOrEqual(1_000);
  });

  test('that is long pauses that channel on every replica, and no other channel', async () => {
    const surface = await asked();
    surface.slack.fail('chat.postMessage', { retryAfter: 120 });
    const paused = { retryable: true, retryAfterMs: expect.toSatisfy((ms) => ms > 60_000) };
    await expect(surface.send(done)).rejects.toMatchObject(paused);
    await expect(surface.send(done, await surface.startReplica())).rejects.toMatchObject(paused);
    expect(surface.chatCalls()).toHaveLength(1);

    const elsewhere = await ask(surface, 'C0RANDOM');
    await elsewhere.send(done);
    expect(elsewhere.texts()).toEqual(['Done']);
  });
});

describe('an upload', () => {
  test('that is refused is told, and not tried again', async () => {
    const { slack, send, texts, files } = await asked();
    slack.scopes.delete('files:write');
    await send(long);
    slack.scopes.add('files:write');
    await send(long);
    expect(texts()).toEqual([expect.stringContaining('could not be uploaded (missing_scope)')]);
    expect(files()).toEqual([]);
  });

  test.for([true, false])('that is unclear (done: %s) is told until a retry leaves one file', async (afterEffect) => {
    const { slack, send, texts, files } = await asked();
    slack.fail('files.completeUploadExternal', { status: 500, afterEffect });
    await expect(send(long)).rejects.toMatchObject({ retryable: true });
    expect(texts()).toEqual([expect.stringContaining('could not be uploaded')]);
    await send(long);
    expect(texts()).toEqual([expect.stringContaining('The full list is in the CSV file below.')]);
    expect(files()).toHaveLength(1);
  });
});

describe('an announcement', () => {
  const news = { id: 'budget-80', text: '80% of the budget is spent' };
  const posted = ({ workspace }) =>
    workspace.messages.map((message) => `${message.channel} ${shownText(message)}`).sort();

  test('goes once to the first channel, even after an unclear result', async () => {
    const { slack, poster } = await start({
      policy: { slack: { channels: ['C0OPS', 'C0RANDOM'], users: ['U0ALICE'] } },
    });
    slack.fail('chat.postMessage', { status: 500, afterEffect: true });
    await expect(poster.announce(news)).rejects.toMatchObject({ retryable: true });
    await Promise.all([poster.announce(news), poster.announce(news)]);
    expect(posted(slack)).toEqual([`C0OPS ${news.text}`]);
  });

  test.for([
    [{ approvers: ['S0ONCALL', 'U0BOB', 'U0CAROL'], users: ['U0ALICE'] }, ['D0BOB', 'D0CAROL']],
    [{ channels: ['C0GONE'], users: ['U0ALICE'] }, ['D0ALICE']],
    [{}, []],
  ])('with %j goes to %j', async ([policy, channels]) => {
    const { slack, poster } = await start({ policy: { slack: policy } });
    await poster.announce(news);
    await poster.announce(news);
    expect(posted(slack)).toEqual(channels.map((channel) => `${channel} ${news.text}`));
  });
});
