import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { failure } from '#demo';
import { shownText, startFakeSlack } from '#test/slack/server';
import { js, startScriptedModel } from '#test/scripted-model';
import { startSystem } from '#test/system';

const SLACK_POLICY = { channels: ['C0OPS'], approvers: ['U0ALICE', 'S0ONCALL'], approvalsChannel: 'C0APPROVALS' };
const WRITE = '{"intent": "write"}';
const ADD_RECORD = `
  const zone = await cloudflare.zone('example.com');
  const add = (body) => cloudflare.request({ method: 'POST', path: '/zones/' + zone.id + '/dns_records', body });`;

let slack, model, system;

function useSystem(transport, policy) {
  beforeAll(async () => {
    [slack, model] = await Promise.all([startFakeSlack(), startScriptedModel()]);
    system = await startSystem({
      env: { ...slack.env(transport), ...model.env },
      policy: { slack: SLACK_POLICY, ...policy },
      cloudflare: { rateLimits: false },
    });
    if (transport === 'http') slack.sendEventsTo(system.url);
  });
  beforeEach(() => void (system.cloudflare.requests.length = 0));
  afterAll(async () => {
    await system?.stop();
    await Promise.all([slack.stop(), model.close()]);
  });
}

const writes = () => system.cloudflare.requests.filter(({ method, path }) => method !== 'GET' && path !== '/graphql');
const shows = (message, text) => expect.poll(() => shownText(message)).toMatch(text);

/** The message among these that offers the button, once there is one. */
async function offering(label, messages) {
  const find = () => messages().find((message) => slack.buttons(message).includes(label));
  await expect.poll(() => messages().map(shownText).join('\n')).toMatch(new RegExp(`^${label}$`, 'm'));
  return find();
}

/** With a program, the model writes it; without one, a recipe must answer. */
async function propose(words, program, draft) {
  model.script(program ? [js(program)] : [], WRITE);
  const question = await slack.say(`@opsgate ${words}`, draft);
  const thread = () => slack.replies(question);
  return { question, thread, card: await offering('Approve', thread) };
}

describe('changes from Slack, through the real services', () => {
  useSystem('socket');

  test.for([false, true])('an approved purge is sent once and its outcome shown (restart: %s)', async (restart) => {
    const { card, thread } = await propose('purge https://example.com/robots.txt');
    if (restart) await system.restart();
    expect(writes()).toEqual([]);

    const seen = structuredClone(card);
    await Promise.all([slack.click(seen, 'Approve'), slack.click(seen, 'Approve')]);
    await shows(card, /Applied 1 change[^]*Approved by: Alice[^]*\(applied\)/);
    await slack.click(seen, 'Reject', { user: 'U0BOB' });

    expect(slack.toldTo('U0BOB').at(-1)).toContain('changed nothing');
    expect(writes()).toMatchObject([{ body: { files: ['https://example.com/robots.txt'] }, status: 200 }]);
    expect(thread().flatMap(slack.buttons)).toEqual([]);
  });

  test('a purge that Cloudflare refuses is shown as not applied', async () => {
    const { card } = await propose('purge https://example.com/refused.txt');
    const restore = system.cloudflare.intercept(({ method }) =>
      method === 'POST' ? failure(400, 1134, 'Unable to purge') : undefined,
    );
    await slack.click(card, 'Approve');
    await shows(card, /Approved by: Alice[^]*\(not applied\)/).finally(restore);
    expect(slack.buttons(card)).toEqual(['Plan the rest again']);
  });

  test('a URL that Slack rewrote is purged as it was typed', async () => {
    const url = 'https://example.net/app.js?v=3&lang=en';
    const { question, card } = await propose(`purge ${url}`);
    expect(question.text).toContain('&amp;');
    await slack.click(card, 'Approve');
    await shows(card, /Applied/);
    expect(writes()).toMatchObject([{ body: { files: [url] } }]);
    expect(model.requests).toEqual([]);
  });

  test('a message that is delivered again raises one card', async () => {
    const { question, card, thread } = await propose('new r2 bucket: invoices-2027');
    await slack.deliver(question);
    await slack.click(card, 'Reject');
    await shows(card, /Rejected by: Alice/);
    expect(thread()).toHaveLength(1);
    expect(slack.postsIn('C0APPROVALS').filter((copy) => shownText(copy).includes('invoices-2027'))).toHaveLength(1);
    expect(writes()).toEqual([]);
  });

  test('a requester who is no approver is told so; an approver by group approves, and undoes', async () => {
    const { card, thread } = await propose('new r2 bucket: invoices-2028', undefined, { user: 'U0CAROL' });
    await slack.click(card, 'Approve', { user: 'U0CAROL' });
    expect(slack.toldTo('U0CAROL')).toEqual([expect.stringContaining('Only an approver')]);
    expect(writes()).toEqual([]);

    await slack.click(card, 'Approve', { user: 'U0BOB' });
    await offering('Undo', thread);
    expect(shownText(card)).toContain('Approved by: Bob');

    const click = { user: 'U0BOB', at: '1790000000.000001' };
    await slack.click(card, 'Undo', click);
    await slack.click(card, 'Undo', click);
    const undo = await offering('Approve', thread);
    expect(writes()).toHaveLength(1);
    await slack.click(undo, 'Approve');
    await shows(undo, /Applied 1 undo step/);
    await shows(card, /has since been undone/);
    expect(JSON.stringify(card.blocks)).not.toContain('"button"');
    expect(writes().map(({ method }) => method)).toEqual(['POST', 'DELETE']);
    expect(thread().filter((message) => shownText(message).includes('Requested by'))).toEqual([card, undo]);
  });

  test('nobody approves their own high-risk change', async () => {
    const program = `${ADD_RECORD} await add({ type: 'MX', name: 'example.com', content: 'mx9.example.net', priority: 90 });`;
    const { card } = await propose('add the spare mail server that we talked about', program);
    expect(shownText(card)).toContain('high risk');
    await slack.click(card, 'Approve');
    expect(slack.toldTo('U0ALICE').at(-1)).toContain('needs a second person');
    expect(writes()).toEqual([]);

    await slack.click(card, 'Approve', { user: 'U0BOB' });
    await shows(card, /Applied 1 change/);
  });

  test('a program that needs its first write gets a second card, and its result follows', async () => {
    const program = `${ADD_RECORD}
      const { result } = await add({ type: 'TXT', name: 'first.example.com', content: 'first' });
      await add({ type: 'TXT', name: 'second.example.com', content: result.id });
      return { firstId: result.id };`;
    const { card, thread } = await propose('add two records that point at each other', program);
    await slack.click(card, 'Approve');
    const second = await offering('Approve', () => thread().slice(1));
    expect(shownText(card)).toContain('Applied 1 change');
    expect(slack.buttons(card)).toEqual([]);

    await slack.click(second, 'Approve');
    await expect.poll(thread).toHaveLength(3);
    expect(writes().map(({ body }) => body.name)).toEqual(['first.example.com', 'second.example.com']);
    expect(shownText(thread()[2])).toContain(writes()[1].body.content.replaceAll('"', ''));
  });

  test('a plan of 100 steps from the HTTP API is attached and approved in the approvals channel', async () => {
    const { approval } = await system.run(`${ADD_RECORD}
      for (let n = 1; n <= 100; n++) await add({ type: 'A', name: 'node-' + n + '.example.com', content: '192.0.2.' + n });`);
    const copies = () => slack.postsIn('C0APPROVALS').filter((copy) => shownText(copy).includes(approval.id));
    const card = await offering('Approve', copies);
    expect(shownText(card)).toMatch(/100 changes[^]*The full plan is attached/);
    expect(slack.files(card)[0].content.match(/^ +\+ name: node-/gm)).toHaveLength(100);

    await slack.click(card, 'Approve', { user: 'U0BOB' });
    await expect.poll(() => slack.files(card), { timeout: 55_000 }).toHaveLength(2);
    expect(slack.files(card)[1].content.match(/applied\)$/gm)).toHaveLength(100);
    expect(shownText(card)).toContain('Applied 100 changes');
    expect(writes()).toHaveLength(100);
  });
});

describe('a card that nobody decides', () => {
  useSystem('http', { approval: { ttl: '4s' } });

  test('expires, takes no late click, and can be planned again', async () => {
    const { card, thread } = await propose('new r2 bucket: too-late');
    const seen = structuredClone(card);
    await shows(card, /Expired with no decision/);
    await slack.click(seen, 'Approve');
    expect(slack.toldTo('U0ALICE')).toEqual([expect.stringMatching(/expired/i)]);
    expect(slack.postsIn('C0APPROVALS').map(slack.buttons)).toEqual([['Plan the rest again']]);

    await slack.click(card, 'Plan the rest again');
    expect(shownText(await offering('Approve', thread))).toContain('too-late');
    expect(writes()).toEqual([]);
  });
});
