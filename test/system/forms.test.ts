import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { post } from '#test/mcp/agent';
import { startFakeSlack } from '#test/slack/server';
import { startSystem } from '#test/system';

const ERRORS = {
  of: 'traffic',
  scope: ['example.com'],
  where: [{ field: 'status', op: 'is', values: ['5xx'] }],
  window: 'yesterday',
};
const TOP_VISITOR = { of: 'traffic', scope: ['example.com'], by: ['ip'], top: 1, window: 'yesterday' };
const visitsOf = (ip) => ({ ...ERRORS, where: [{ field: 'ip', op: 'is', values: [ip] }] });

let slack, system;
beforeAll(async () => {
  slack = await startFakeSlack();
  system = await startSystem({ env: slack.env('socket'), policy: { slack: { channels: ['C0OPS'] } } });
});
afterAll(async () => {
  await system?.stop();
  await slack.stop();
});

const send = (body) => system.http('POST', '/v1/requests', body);
const read = async (form, more = {}) => (await send({ form, ...more })).body;

async function eventsOf(id) {
  await expect.poll(() => system.events(id).map(({ kind }) => kind)).toContain('outcome');
  return system.events(id);
}

describe('over HTTP', () => {
  test('"what changed" has deployments, also in the words of the recipe that reads the audit log', async () => {
    const [changed, log] = await Promise.all(
      ['what changed on', 'audit log for'].map((words) => system.ask(`${words} example.com in the last 24 hours`)),
    );
    expect([changed, log].map(({ text }) => text.includes('deploy Worker'))).toEqual([true, false]);
    expect(changed.data.entries).toEqual(log.data.entries);
    expect(log.data.entries.length).toBeGreaterThan(0);
  });

  test('a form is answered with no model, its reading first, and its calls on record', async () => {
    const result = await read(ERRORS);
    expect(result).toMatchObject({ status: 'answered', route: 'recipe', form: ERRORS });
    expect(result.evidence).toMatchObject({ complete: true, modelCalls: 0 });
    expect(result.text).toMatch(/^Traffic.* · example\.com · status 5xx · yesterday\n.*\d/);
    expect(await eventsOf(result.id)).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ kind: 'question', detail: expect.objectContaining({ form: ERRORS }) }),
        expect.objectContaining({ kind: 'call', detail: expect.objectContaining({ outcome: 'ok' }) }),
      ]),
    );
    expect((await read(ERRORS, { language: 'ko' })).text).toMatch(/^트래픽.*어제\n/);
  });

  test('a question about many zones uses the snapshot, unless it says "fresh" or comes from a program', async () => {
    const scope = system.cloudflare.account.zones.slice(0, 6).map(({ name }) => name);
    const form = { of: 'zones', scope, show: ['sslMode'] };
    const conversation = 'fleet';
    const isReused = ({ evidence }) => evidence.calls.some(({ outcome }) => outcome === 'reused');
    await read(form);
    const again = await read(form, { conversation });
    expect(again.text).toContain('good up to');
    expect(await eventsOf(again.id)).toContainEqual(
      expect.objectContaining({ kind: 'call', detail: expect.objectContaining({ outcome: 'reused' }) }),
    );

    const fresh = await system.ask('fresh', { conversation });
    expect(fresh).toMatchObject({ data: again.data, text: expect.stringMatching(/^.* · fresh\n/) });
    const program = await system.run(`return await forms.read(${JSON.stringify(form)})`);
    expect(program.data).toEqual(again.data);
    const next = await system.ask('and minimum TLS?', { conversation });
    expect([fresh, program, next].map(isReused)).toEqual([false, false, true]);
  });

  test("an approved change shows in the next fleet answer, though Cloudflare's log lags", async () => {
    const { account } = system.cloudflare;
    account.auditLagMs = 600_000;
    onTestFinished(() => void (account.auditLagMs = 0));
    const scope = account.zones.slice(0, 6).map(({ name }) => name);
    const form = { of: 'records', scope, where: [{ field: 'name', op: 'contains', values: ['just-added'] }] };
    expect((await read(form)).data.total).toBe(0);
    const proposed = await system.ask(`add an A record just-added.${scope[0]} -> 203.0.113.10`);
    await system.decide(proposed, 'approve', await system.createKey('approver', { roles: ['approve'] }));
    expect(await read(form)).toMatchObject({ data: { total: 1 }, text: expect.stringContaining('good up to') });
  });

  test('every drill-down can be posted back, and keeps the filter', async () => {
    const { choices } = await read(ERRORS);
    expect(choices.map(({ label }) => label)).toEqual(
      expect.arrayContaining(['By path', 'Compare with the period before', 'Widen to last 7 days']),
    );
    for (const { form } of choices)
      expect(await read(form)).toMatchObject({ status: 'answered', form: { where: ERRORS.where } });
  });

  test('a follow-up in words edits a form that was sent as data', async () => {
    await read(ERRORS, { conversation: 'errors' });
    expect((await system.ask('by country', { conversation: 'errors' })).form).toMatchObject({
      ...ERRORS,
      by: ['country'],
    });
  });

  test.each([
    [{ form: { of: 'weather' } }, '"weather" is no subject. Choose from traffic'],
    [{ form: { ...ERRORS, by: ['colour'] } }, '"colour" is no field'],
    [{ form: { ...ERRORS, window: 'whenever' } }, '"whenever" is not a period'],
    [{ form: 'traffic' }, 'expected object'],
    [{ form: ERRORS, text: 'list zones' }, 'Give either'],
  ])('%j is turned away with its fault', async (body, error) => {
    expect(await send(body)).toEqual({ status: 400, body: { error: expect.stringContaining(error) } });
  });

  test('the command line sends a form', async () => {
    const { stdout } = await system.cli(['ask', '--form', JSON.stringify(ERRORS)]);
    expect(stdout.split('\n', 2)).toEqual((await read(ERRORS)).text.split('\n', 2));
  });

  test('a visitor’s address is in the answer, and only its token is in the audit log', async () => {
    const [{ ip }] = (await read(TOP_VISITOR)).data.groups;
    const result = await read(visitsOf(ip));
    expect(result.text).toContain(ip);
    const events = await eventsOf(result.id);
    expect(JSON.stringify(events)).not.toContain(ip);
    for (const { detail } of events.filter(({ kind }) => kind === 'question' || kind === 'outcome'))
      expect(detail.form.where[0].values).toEqual([expect.stringMatching(/^\[IP_\w+\]$/)]);
  });
});

describe('in Slack', () => {
  /** The thread's replies, once there are this many and none shows progress. */
  async function replies(question, count) {
    await expect.poll(() => slack.texts(question).filter((text) => !text.startsWith('⏳'))).toHaveLength(count);
    return slack.replies(question);
  }

  test('a drill-down is a request of whoever clicked, and the thread goes on from it', async () => {
    const question = await slack.say('@opsgate 5xx on example.com yesterday');
    const [answer] = await replies(question, 1);
    await slack.click(answer, 'By path', { user: 'U0GUEST' });
    expect(slack.toldTo('U0GUEST')).toEqual([expect.stringContaining('guest')]);

    await slack.click(answer, 'By path', { user: 'U0BOB' });
    const [, drilled] = await replies(question, 2);
    expect(slack.texts(question)[1]).toMatch(/^Traffic.*example\.com · .*5xx · by path · yesterday\n/);
    const actors = (await eventsOf(drilled.metadata.event_payload.id)).map(({ actor }) => actor);
    expect(new Set(actors)).toEqual(new Set(['slack:U0BOB']));

    await slack.say('@opsgate and example.org?', { in: question });
    await replies(question, 3);
    expect(slack.texts(question)[2]).toMatch(/^Traffic.*example\.org · .*5xx · by path · yesterday\n/);
  });

  test('a comparison over time is drawn as two lines', async () => {
    const question = await slack.say('@opsgate example.com 어제 트래픽 추이');
    await slack.click((await replies(question, 1))[0], '직전 기간과 비교');
    const [, { blocks }] = await replies(question, 2);
    expect(slack.texts(question)[1]).toMatch(/^트래픽.*대비\n/);
    const { chart } = blocks.find(({ type }) => type === 'data_visualization');
    expect(chart).toMatchObject({ type: 'line', series: [{}, {}] });
  });

  test.each(['a click', '"yes"'])('an unsure reading is only offered, and %s runs it', async (way) => {
    const question = await slack.say('@opsgate 5xx on example.com yesterday flibbertigibbet');
    const [offer] = await replies(question, 1);
    const [first] = slack.buttons(offer);
    expect(first).toMatch(/^1\. Traffic.*5xx/);
    expect((await eventsOf(offer.metadata.event_payload.id)).map(({ kind }) => kind)).not.toContain('call');

    await (way === 'a click' ? slack.click(offer, first) : slack.say('yes', { in: question }));
    await replies(question, 2);
    expect(slack.texts(question)[1]).toMatch(/^Traffic.*example\.com · .*5xx · yesterday\n[^]*no model/);
  });
});

describe('for a program', () => {
  test('forms.read gives the data and the answer of the same form', async () => {
    const [direct, program] = await Promise.all([
      read(ERRORS),
      system.run(`return forms.read(${JSON.stringify(ERRORS)})`),
    ]);
    expect(program).toMatchObject({ status: 'answered', route: 'code', data: direct.data });
    expect(program.text.split('\n', 2)).toEqual(direct.text.split('\n', 2));
  });

  test('the instants of `time` make a window', async () => {
    const { data } = await system.run(`const { from, to } = time.day(-1);
      return forms.read({ ...${JSON.stringify(ERRORS)}, window: from + ' to ' + to })`);
    expect(data).toEqual((await read(ERRORS)).data);
  });

  test('a fault in a form makes the result incomplete, even if the program catches it', async () => {
    const result = await system.run(`return forms.read({ of: 'traffic', by: ['colour'] }).catch(({ code }) => code)`);
    expect(result).toMatchObject({ data: 'form_invalid', evidence: { complete: false } });
  });

  test('forms.describe lists every value', async () => {
    expect((await system.run(`return forms.describe('traffic')`)).data).toMatch(/country=.*\|KR \(/);
  });
});

describe('for an agent', () => {
  let call;
  beforeAll(async () => {
    const key = await system.createKey('agent', { tools: ['ask', 'search'] });
    call = async (tool, args) => (await post(system.url, key, tool, args)).view;
  });

  test('search teaches forms, and ask reads one', async () => {
    expect((await call('search', { query: 'traffic by country' })).data.guide).toMatch(
      /forms\.read[^]*traffic: dataset/,
    );
    const view = await call('ask', { form: ERRORS });
    expect(view).toMatchObject({ status: 'answered', form: ERRORS, data: (await read(ERRORS)).data });
    expect(view.text).toMatch(/^Traffic/);
    expect(await call('ask', { form: { of: 'weather' } })).toMatchObject({ code: 'form_invalid' });
  });

  test('it sees a token for an address, and can put that token in a form', async () => {
    const [{ ip: address }] = (await read(TOP_VISITOR)).data.groups;
    const [{ ip: token, requests }] = (await call('ask', { form: TOP_VISITOR })).data.groups;
    const view = await call('ask', { form: visitsOf(token) });
    expect(view).toMatchObject({ form: visitsOf(token), data: { total: { requests } } });
    expect(JSON.stringify(view)).not.toContain(address);
  });
});

test('a form about a source that is not connected says so, to a caller and to a program', async () => {
  await system.restart(async () => delete system.env.CLOUDFLARE_READ_TOKEN);
  for (const result of [await read(ERRORS), await system.run(`return forms.read({ of: 'zones' })`)])
    expect(result).toMatchObject({ status: 'failed', text: expect.stringContaining('Cloudflare is not connected') });
});
