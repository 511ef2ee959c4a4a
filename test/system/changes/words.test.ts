import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startChanging } from '#test/changes';
import { js, startScriptedModel } from '#test/scripted-model';

const RUNBOOKS_DIR = fileURLToPath(new URL('../../../demo/runbooks', import.meta.url));
const POLICY = {
  approval: { secondPerson: 'never' },
  actions: { 'waf:updateRules': 'approval', 'waf:block': 'approval' },
};

let ops, model;
beforeAll(async () => {
  model = await startScriptedModel();
  ops = await startChanging(POLICY, { RUNBOOKS_DIR });
});
afterAll(() => Promise.all([ops.stop(), model.close()]));

const within = (conversation) => (text) => ops.ask(text, { conversation });
const restartWith = (env) => ops.restart(async () => Object.assign(ops.env, env));
const titleOf = ({ plans }) => plans[0].steps[0].title;

describe('with no model', () => {
  test('an order is completed by an answer, and corrected only while it waits', async () => {
    const say = within('corrections');
    expect((await say('block 198.51.100.77 for 2h')).status).toBe('clarify');
    const first = await say('example.org');
    expect(titleOf(first)).toMatch(/^Block 198.51.100.77 on example.org/);
    const corrected = await say('challenge instead');
    expect(titleOf(corrected)).toMatch(/^Challenge 198.51.100.77 on example.org/);
    await expect
      .poll(() => ops.events(first.id).find(({ kind }) => kind === 'decision')?.detail)
      .toMatchObject({ verdict: 'reject', counted: true });
    await ops.approve(corrected);
    expect((await say('sorry, .78')).status).not.toBe('awaiting_approval');
    expect((await say('example.org 개발모드 켜줘')).text).toContain('"zone:developmentMode": approval');
  });

  test('a delegation makes a record for each name server, and an end on the clock becomes a time limit', async () => {
    await ops.approve(await ops.ask('delegate k8s.example.com to ns1.example.net and ns2.example.net'));
    expect(ops.named('k8s').map(({ content }) => content)).toEqual(['ns1.example.net', 'ns2.example.net']);
    const { plans } = await ops.ask('block 198.51.100.79 on example.org until tomorrow 11pm');
    expect(plans[0].steps[0].forMs).toBeGreaterThan(22 * 3_600_000);
  });

  test('a wildcard and a padded value are written as they were typed', async () => {
    await ops.approve(await ops.ask('add a TXT record *.lit to example.net with value pmR4Zq8sXk2_='));
    expect(ops.named('*.lit', 'example.net')).toMatchObject([
      { content: expect.stringMatching(/^"?pmR4Zq8sXk2_="?$/) },
    ]);
  });

  test.each([
    [
      ['5xx by host on example.com', 'last hour only', 'by path'],
      { where: [{ field: 'status', values: ['5xx'] }], by: ['path'] },
      1,
    ],
    [['example.com traffic yesterday', '국가별로'], { by: ['country'], window: 'yesterday' }, 24],
  ])('a follow-up in %j keeps the filter and the window', async (turns, kept, hours) => {
    const say = within(`follow-up-${turns.length}`);
    for (const text of turns.slice(0, -1)) await say(text);
    const { status, form, evidence } = await say(turns.at(-1));
    expect({ status, form }).toMatchObject({ status: 'answered', form: { scope: ['example.com'], ...kept } });
    expect(evidence.windows.map(({ from, to }) => (Date.parse(to) - Date.parse(from)) / 3_600_000)).toEqual([hours]);
  });

  test('a follow-up to a question that was not understood is not answered for all traffic', async () => {
    const say = within('not-understood');
    expect((await say('example.com traffic during the keynote')).status).not.toBe('answered');
    const { status, evidence } = await say('by path');
    expect([status === 'answered', evidence.calls]).toEqual([false, []]);
  });

  test('suggestions are for the zone that was named, and an order is told how to give its values', async () => {
    const slow = await ops.ask('example.org 사이트 느려요');
    expect(slow.text).toMatch(/응답 시간.*example\.org/);
    expect(slow.text).not.toContain('example.com');
    expect((await ops.ask('workers errors last 24h')).form).toMatchObject({ of: 'workerRequests' });
    expect((await ops.ask('create a bucket called Bad_Name')).text).toContain('lower-case letters');
  });

  test.each([
    ['undo', 'back-a'],
    ['되돌려줘', 'back-b'],
    ['방금 거 롤백해줘', 'back-c'],
    ['can you revert the last change?', 'back-d'],
    ['delete the A record back-e.example.com', 'back-e'],
    ['back-f.example.com 레코드 삭제해줘', 'back-f'],
    ['방금 추가한 거 취소해줘', 'back-g'],
    ['아까 그거 원래대로 해줘', 'back-h'],
  ])('"%s" raises the card of an undo', async (words, label) => {
    const say = within(label);
    await ops.approve(await say(`add an A record ${label}.example.com 192.0.2.1`));
    await say('ssl mode example.com');
    const undo = await say(words);
    expect([undo.status, ops.named(label).length]).toEqual(['awaiting_approval', 1]);
    await ops.approve(undo);
    expect(ops.named(label)).toEqual([]);
  });

  test('an undo that could mean another change, or none, asks back', async () => {
    const say = within('unclear');
    expect((await say('undo')).text).toContain('no applied change');
    await ops.approve(await say('add an A record first.example.com 192.0.2.1'));
    const second = await say('add an A record second.example.com 192.0.2.1');
    expect((await say('undo')).text).toContain('still waits');
    await ops.decide(second, 'reject');
    expect(await say('undo')).toMatchObject({ status: 'clarify', text: expect.stringContaining('first.example.com') });

    for (const text of ['delete example.com', 'delete the MX record first.example.com'])
      expect(await say(text)).toMatchObject({
        status: 'refused',
        text: expect.stringContaining('a change of its own'),
      });
  });
});

describe('with a model', () => {
  beforeAll(() => restartWith(model.env));

  test('a program’s block for an hour says on its card that it will not end, and words can lift it', async () => {
    const say = within('block');
    model.script([
      js(`const { id } = await cloudflare.zone('example.com');
await cloudflare.request({ method: 'POST', path: '/zones/' + id + '/rulesets/phases/http_request_firewall_custom/entrypoint/rules',
  body: { action: 'block', expression: 'ip.src eq 203.0.113.45', description: 'Blocked for 1 hour' } });`),
    ]);
    const card = await say('block POSTs from 203.0.113.45 on example.com for 1 hour');
    expect(card.status).toBe('awaiting_approval');
    expect(card.text.match(/cannot end a change/g)).toHaveLength(1);
    await expect
      .poll(() => ops.events(card.id).find(({ kind }) => kind === 'classification')?.detail.intent)
      .toBe('write');

    await ops.approve(card);
    for (const words of ['remove the block on 203.0.113.45', '203.0.113.45 차단 풀어줘']) {
      const undo = await say(words);
      expect([undo.status, titleOf(undo)]).toEqual(['awaiting_approval', expect.stringContaining('Blocked for')]);
      await ops.decide(undo, 'reject');
    }
  });

  test('a schedule that is answered once, or refused, says that nothing was scheduled', async () => {
    model.script([js('return { headline: "3" }')]);
    const once = await ops.ask('만료 예정 인증서 정기적으로 알려줘');
    expect([once.status, once.evidence.notices[0]]).toEqual(['answered', expect.stringContaining('예약이나 알림은')]);

    model.script([], '{"intent": "forbidden"}');
    const refused = await ops.ask('frobnicate the wibble every morning');
    expect(refused.text).toMatch(/With approval I can: .*Purge named URLs.*Nothing was scheduled/s);
  });

  test('a source that is off leaves its question to the others', async () => {
    await restartWith({ CLOUDFLARE_READ_TOKEN: '', CLOUDFLARE_WRITE_TOKEN: '' });
    model.script([js('return { headline: "From elsewhere." }')]);
    expect(await ops.ask('requests by status code in the last hour')).toMatchObject({
      status: 'answered',
      route: 'model',
    });
  });
});
