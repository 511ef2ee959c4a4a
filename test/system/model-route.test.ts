import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { js, startScriptedModel } from '#test/scripted-model';
import { startSystem } from '#test/system';

const QUESTION = 'why does example.com have so many DNS records?';
const VAGUE = 'frobnicate the wibble';
const LOOK_UP = 'how much traffic did handhelds bring to example.com yesterday?';
const MOBILE = { field: 'device', values: ['mobile'] };
const filling = (form) => JSON.stringify({ intent: 'read', topics: [], form, unplaced: [] });
const COUNT = js(`const { total } = await recipes.dns.count({ zone: 'example.com' });
return { headline: 'There are ' + total + '.', total };`);

let system, model;
beforeAll(async () => {
  model = await startScriptedModel();
  // The first and the last test search all that the real processes print and store.
  system = await startSystem({ realUp: true, env: { ...model.env, OPSGATE_LOG_LEVEL: 'debug' } });
});
afterAll(() => Promise.all([system.stop(), model.close()]));

const lastMessage = () => model.written().at(-1).messages.at(-1).content;
const settled = async (id) => {
  await expect
    .poll(() => system.events(id).map(({ kind }) => kind))
    .toEqual(expect.arrayContaining(['outcome', 'call']));
  return system.events(id);
};

test('up prints no sign-in link into a log', () => {
  expect(system.logs()).toContain('opsgate ready');
  expect(system.logs()).not.toContain('sign-in');
});

test('a recipe question makes no model call', async () => {
  model.script([]);
  expect((await system.ask('list zones')).status).toBe('answered');
  expect(model.requests).toEqual([]);
});

test('a plain question takes one call, and its figures never pass through the model', async () => {
  model.script([COUNT]);
  const result = await system.ask(QUESTION);
  expect(result).toMatchObject({ status: 'answered', route: 'model', evidence: { modelCalls: 1, complete: true } });
  expect(result.text).toContain(`There are ${result.data.total}.`);
  expect(model.requests).toHaveLength(1);
  expect((await settled(result.id)).map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(['question', 'classification', 'model', 'program', 'call', 'outcome']),
  );
});

test('a look-up that the rules cannot read takes one small call, whose form is read', async () => {
  model.script([COUNT], filling({ of: 'traffic', scope: ['example.com'], where: [MOBILE], window: 'yesterday' }));
  const result = await system.ask(LOOK_UP);
  expect(result).toMatchObject({ status: 'answered', route: 'form', form: { where: [MOBILE] } });
  expect(model.requests.map((request) => request.model)).toEqual(['sorter']);
  expect(result.evidence.modelCalls).toBe(1);
});

test.each([
  ['drops the period', filling({ of: 'traffic', scope: ['example.com'], where: [MOBILE] })],
  ['has no form', '{"intent": "read", "form": null}'],
  ['is unreadable', 'It depends.'],
  ['is an error', { status: 401, text: 'Bad key' }],
])('when the reply to that call %s, a program answers', async (_, sorting) => {
  model.script([COUNT], sorting);
  const result = await system.ask(LOOK_UP);
  expect(result).toMatchObject({ status: 'answered', route: 'model' });
  expect(JSON.stringify(result.evidence.calls)).not.toContain('graphql');
});

test('one more call is made when the rules are unsure', async () => {
  model.script([COUNT]);
  expect((await system.ask(VAGUE)).evidence.modelCalls).toBe(2);
  expect(model.requests.map((request) => request.model)).toEqual(['sorter', 'writer']);
});

test.each([
  ['says forbidden', '{"intent": "forbidden"}', 'refused'],
  ['says other', '```json\n{"intent": "Other"}\n```', 'refused'],
  ['answers nonsense', 'It depends.', 'failed'],
  ['is failing', { status: 401, text: 'Bad key' }, 'failed'],
])('when the classifier %s, nothing is guessed', async (_, sorting, status) => {
  model.script([COUNT], sorting);
  expect(await system.ask(VAGUE)).toMatchObject({ status, evidence: { calls: [] } });
  expect(model.written()).toEqual([]);
});

test('an error goes back for repair and leaves the answer complete', async () => {
  model.script([js(`return await cloudflare.request({ method: 'GET', path: '/nothing/here' })`), COUNT]);
  const { status, evidence } = await system.ask(QUESTION);
  expect({ status, ...evidence }).toMatchObject({ status: 'answered', complete: true, modelCalls: 2, notices: [] });
  expect(evidence.calls[0].outcome).toBe('refused');
  expect(lastMessage()).toContain('/nothing/here');
});

test('a headline built from a field that is not there goes back for repair', async () => {
  model.script([
    js("const data = await recipes.dns.count({ zone: 'example.com' }); return { headline: `${data.cuont} records` }"),
    COUNT,
  ]);
  expect((await system.ask(QUESTION)).text).toMatch(/^There are \d+/);
  expect(lastMessage()).toContain('undefined');
});

test('a model that lacks a topic asks for it, and is sent it', async () => {
  model.script(['Need: r2', COUNT]);
  expect((await system.ask(QUESTION)).status).toBe('answered');
  expect(model.written().map(({ messages }) => messages[0].content.includes('recipes.r2.storage('))).toEqual([
    false,
    true,
  ]);
});

test('repair is tried twice at most', async () => {
  model.script([js('return a'), js('return b'), js('return c'), COUNT]);
  expect(await system.ask(QUESTION)).toMatchObject({ status: 'failed', evidence: { modelCalls: 3 } });
});

test('looking is capped at eight turns', async () => {
  model.script(Array.from({ length: 12 }, (_, n) => js(`return observe(${n})`)));
  const result = await system.ask(QUESTION);
  expect(result).toMatchObject({ status: 'clarify', data: 7, evidence: { modelCalls: 8 } });
  expect(result.text).toContain('narrower');
});

test('a change is never planned with a secret blanked out of it', async () => {
  model.script([js(`return '[SECRET]'`)], '{"intent": "write"}');
  const result = await system.ask('add a cache rule on example.com for requests with token=abcd1234efgh5678');
  expect(result).toMatchObject({ status: 'refused', text: expect.stringContaining('looks like a secret') });
});

test('cut-off code is never run', async () => {
  model.script([{ text: COUNT, finish_reason: 'length' }]);
  expect(await system.ask(QUESTION)).toMatchObject({ status: 'failed', evidence: { calls: [] } });
});

test('a question that was read as a read cannot write, and gets no second try', async () => {
  const write = `return cloudflare.request({ method: 'POST', path: '/accounts/' + accountId + '/r2/buckets', body: { name: 'planted' } })`;
  model.script([js(write), COUNT]);
  expect(await system.ask(QUESTION)).toMatchObject({ status: 'refused', evidence: { modelCalls: 1 } });
  expect(system.cloudflare.requests.filter(({ token }) => token === 'write')).toEqual([]);
});

test('an answer that read nothing, and a figure that was not observed, are marked', async () => {
  model.script([js(`return { headline: 'There are 12.' }`)]);
  expect((await system.ask(QUESTION)).evidence).toMatchObject({
    complete: false,
    notices: [expect.stringContaining('without reading')],
  });

  model.script([
    js(`await cloudflare.zone('example.com'); return observe({ share: 41.27 })`),
    'About 41.3% are, or 977 records.',
  ]);
  expect((await system.ask(QUESTION)).evidence.notices).toEqual([expect.stringContaining(': 977.')]);
});

test('a recipe question stays on the zone of a question that the model answered', async () => {
  model.script([COUNT]);
  await system.ask('which DNS records of example.org look abandoned?', { conversation: 'stays' });
  expect((await system.ask('ssl mode', { conversation: 'stays' })).text).toContain('example.org');
});

test('a follow-up shows the model the question before it', async () => {
  model.script([COUNT, COUNT]);
  await system.ask(QUESTION, { conversation: 'thread' });
  await system.ask('and those that look fine?', { conversation: 'thread' });
  expect(lastMessage()).toContain(QUESTION);
  expect(lastMessage()).toContain('recipes.dns.count');
});

test('a follow-up shows the model the form before it, with a token for the visitor', async () => {
  const form = { of: 'traffic', scope: ['example.com'], where: [{ field: 'ip', values: ['198.51.100.77'] }] };
  model.script([COUNT]);
  await system.http('POST', '/v1/requests', { form, conversation: 'visitor' });
  await system.ask('does that look like a scraper to you?', { conversation: 'visitor' });
  expect(lastMessage()).toMatch(/forms\.read\(.*"values":\["\[IP_\w+\]"\]/);
  expect(JSON.stringify(model.requests)).not.toContain('198.51.100.77');
});

test('personal data and secrets reach no model, log or audit row, and the asker sees real values', async () => {
  const [email, address, secret] = ['planted.person@example.org', '203.0.113.7', 'hunter2hunter2'];
  model.script([
    js(`const { events } = await recipes.waf.events({ zone: 'example.com', top: 5 });
        return observe([events, await recipes.audit.recent({ top: 3 })]);`),
    js(
      `const { events } = await recipes.waf.events({ zone: 'example.com', top: 5 }); throw new Error(JSON.stringify(events))`,
    ),
    ({ messages }) =>
      js(
        `return recipes.dns.pointing_at({ zone: 'example.com', content: '${/\[IP_\w+\]/.exec(messages[1].content)[0]}' })`,
      ),
  ]);
  const result = await system.ask(`why do DNS records point at ${address}? asked by ${email}, password=${secret}`);
  expect(result.status).toBe('answered');
  expect(result.data.records.length).toBeGreaterThan(0);
  expect(result.text).toContain(address);

  const { data } = await system.run(`return recipes.waf.events({ zone: 'example.com', top: 5 })`);
  const visitor = /"((?:\d+\.){3}\d+|[\da-f]+:[\da-f]*:[\da-f:]+)"/.exec(JSON.stringify(data.events))[1];
  expect(model.written()[1].messages.at(-1).content).toMatch(/\[IP_\w+\].*\[EMAIL_\w+\]/s);

  await settled(result.id);
  const directory = join(system.cwd, '.opsgate');
  const files = (await readdir(directory)).filter((name) => name.startsWith('audit.db'));
  const stored = await Promise.all(files.map((name) => readFile(join(directory, name), 'utf8')));
  const everything = [JSON.stringify(model.requests.map(({ messages }) => messages)), system.logs(), ...stored].join(
    '\n',
  );
  for (const planted of [email, address, secret, visitor, system.cloudflare.readToken, system.adminKey]) {
    expect(everything.includes(planted), planted).toBe(false);
  }
});
