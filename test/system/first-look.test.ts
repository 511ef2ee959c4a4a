import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { failure, plantStories } from '#demo';
import { startScriptedModel } from '#test/scripted-model';
import { startSystem } from '#test/system';

let model, system;
beforeAll(async () => {
  model = await startScriptedModel();
  const env = { ...model.env, RUNBOOKS_DIR: `${import.meta.dirname}/../../demo/runbooks` };
  system = await startSystem({ env });
  plantStories(system.cloudflare.account, Date.now());
});
afterAll(async () => {
  await system?.stop();
  await model.close();
});

describe('with no model', () => {
  test('it says what is wrong, since when, where, and what changed before it', async () => {
    model.script([]);
    const result = await system.ask("what's wrong with example.com?", { conversation: 'incident' });
    expect(result).toMatchObject({ route: 'recipe', evidence: { complete: true, modelCalls: 0 } });
    expect(result.evidence.calls.length).toBeLessThanOrEqual(15);
    const { verdict, findings, changes } = result.data;
    expect(verdict).toBe('abnormal');
    expect(findings[0]).toMatchObject({ symptom: 'errors', end: null, where: { path: '/api/checkout' } });
    expect(changes[0]).toMatchObject({ kind: 'deployment', target: 'api-gateway' });
    expect((Date.parse(findings[0].onset) - Date.parse(changes[0].at)) / 60_000).toBeCloseTo(3, -1);
    expect(result.text).toMatch(/origin itself returned.*minutes before.*worker-5xx\.md.*wrangler rollback/s);
    expect(result.text).not.toMatch(/caused/);
    expect(system.writes()).toEqual([]);
  });

  test('a follow-up and a button divide the errors that it found', async () => {
    const { form } = await system.ask('by country', { conversation: 'incident' });
    expect(form).toMatchObject({ of: 'traffic', by: ['country'] });
    expect(form.where).toContainEqual({ field: 'path', op: 'is', values: ['/api/checkout'] });
  });

  test('an incident that has ended is said to have ended, in Korean, with what its status means', async () => {
    const { data, text } = await system.ask('indigo-cloud.test 무슨 문제 있어?');
    expect(data.findings[0]).toMatchObject({ end: expect.any(String), where: { originIp: '203.0.113.99' } });
    expect(text).toMatch(/끝났습니다.*522 코드는 오리진 연결 시간이 초과/s);
    expect(text).not.toMatch(/wrangler/);
  });

  test('the changes reach to the end of an incident that outlasts the window', async () => {
    const { data } = await system.ask('was indigo-cloud.test down around 2 hours ago?');
    expect(data.changes.map(({ summary }) => summary)).toEqual(['create DNS record', 'delete DNS record']);
  });

  test('the symptom that was asked about leads the answer', async () => {
    const { data } = await system.ask('are example.com and kite-foods.example under attack?');
    expect(data.findings.map(({ symptom }) => symptom)).toEqual(['blocks', 'errors']);
  });

  test('a long window gives the figure of the minutes that it names', async () => {
    const [short, long] = await Promise.all(
      ['', ' in the last 7 days'].map(
        async (when) => (await system.ask(`anything wrong with indigo-cloud.test${when}?`)).data,
      ),
    );
    expect(long.findings[0].figure / short.findings[0].figure).toBeCloseTo(1, 0.5);
  });

  test.each([
    ['is example.com under attack?', /As usual: request rate, share of blocked requests\. Something else is not/],
    ['is example.com and no-traffic.example ok?', /Not judged on no-traffic\.example: 5xx rate, /],
    ['is example.org and no-traffic.example ok?', /Nothing is unusual in what I could judge/],
    ['is example.org and granite-travel.example ok?', /5xx rate is high.*granite-travel/],
    ['anything wrong with example.org in the last 40 days?', /cannot tell.*start of the period was not examined/s],
  ])('"%s" claims no more than was judged', async (question, said) => {
    expect((await system.ask(question)).text).toMatch(said);
  });

  test('a quiet zone is normal, but not while its traffic cannot be read', async () => {
    const quiet = await system.ask('is granite-travel.example ok?');
    expect(quiet.data).toMatchObject({ verdict: 'normal', findings: [] });
    expect(quiet.text).toMatch(/5xx rate is high, as it was on earlier days.*granite-travel/);
    onTestFinished(
      system.cloudflare.intercept(({ path }) =>
        path.endsWith('/graphql') ? failure(403, 10_000, 'Denied') : undefined,
      ),
    );
    const { data, text, evidence } = await system.ask('is granite-travel.example ok?');
    expect(data.verdict).toBe('unknown');
    expect(evidence.complete).toBe(false);
    expect(text).toMatch(/cannot tell.*Not judged/s);
  });
});

describe('with a model', () => {
  test('a why that the rules cannot read starts from the first look, and takes one call', async () => {
    model.script(['Diagnosis: /api/checkout returns 500s. Likely cause: the deployment of api-gateway.']);
    const result = await system.ask('why are shoppers unable to pay on example.com?');
    expect(result).toMatchObject({ status: 'answered', route: 'model', evidence: { complete: true, modelCalls: 1 } });
    const sent = JSON.stringify(model.requests);
    expect(sent).toMatch(/abnormal.*\/api\/checkout.*api-gateway/);
    expect(sent).not.toContain('deploy@example.com');
  });

  test('a why about something else spends no call on Cloudflare', async () => {
    model.script(['Which replica do you mean?']);
    expect((await system.ask('why is the postgres replica lagging?')).evidence.calls).toEqual([]);
  });
});
