import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { js, startScriptedModel } from '#test/scripted-model';
import { startSystem } from '#test/system';

const RECIPE = `name: records_of
description: Counts the records of a customer's zone
params:
  customer: { type: enum, values: [com, org] }
phrases: ["customer {customer} headcount", "{customer} 고객 현황"]
program: |
  const { total } = await recipes.dns.count({ zone: 'example.' + params.customer });
  return { headline: language + ' ' + params.customer, total };
`;
const counting = (mark) =>
  js(`// ${mark}\nreturn { total: (await recipes.dns.count({ zone: 'example.com' })).total };`);
const QUESTION = 'which DNS records of example.com look abandoned?';

let system, model, team;
beforeAll(async () => {
  team = await mkdtemp(join(tmpdir(), 'opsgate-team-'));
  await writeFile(join(team, 'records.yaml'), RECIPE);
  await writeFile(join(team, 'glossary.md'), 'The shop is example.org. Its owner is owner@example.org.');
  model = await startScriptedModel();
  system = await startSystem({ env: { ...model.env, OPSGATE_TEAM_DIR: team } });
});
afterAll(() => Promise.all([system.stop(), model.close(), rm(team, { recursive: true })]));

async function answered(reply, question = QUESTION, more = {}, key) {
  model.script([reply].flat());
  return system.ask(question, more, key);
}
async function promptFor(question = QUESTION) {
  await answered(counting('probe'), question);
  return model.written()[0];
}
const rate = ({ id }, rating, key) => system.http('POST', `/v1/requests/${id}/feedback`, { rating }, key);
const marksIn = ({ messages }) => messages[0].content.match(/(?<=\/\/ )example-\d+/g) ?? [];

describe("the team's files", () => {
  test('a phrase runs its recipe in the sandbox with no model', async () => {
    const result = await answered([], 'org 고객 현황');
    expect(result).toMatchObject({
      status: 'answered',
      route: 'recipe',
      data: { headline: 'ko org' },
      evidence: { modelCalls: 0 },
    });
    expect(result.data.total).toBe(system.cloudflare.account.zone('example.org').records.length);
  });

  test('a program can call it, with checked parameters', async () => {
    expect((await system.run(`return recipes.team.records_of({ customer: 'com' })`)).data.headline).toBe('en com');
    expect(await system.run(`return recipes.team.records_of({ customer: 'net' })`)).toMatchObject({
      status: 'failed',
      evidence: { calls: [] },
    });
  });

  test('the notes reach the model, tokenized', async () => {
    const { content } = (await promptFor()).messages[0];
    expect(content).toMatch(/The shop is example\.org\. Its owner is \[EMAIL_\w+\]/);
  });
});

describe('examples', () => {
  test('of the latest twenty good answers, the same five are shown for the same question', async () => {
    const results = [];
    for (let n = 0; n < 22; n++) {
      results.push(
        await answered(counting(`example-${n}`), n < 3 ? QUESTION : `why are ${n} DNS names in example.org odd?`),
      );
      await rate(results.at(-1), 'up');
    }
    const [first, second] = [await promptFor(), await promptFor()];
    expect(marksIn(first)).toHaveLength(5);
    // The first two were the nearest, but have left the pool.
    expect(marksIn(first)[0]).toBe('example-2');
    expect(marksIn(first).filter((mark) => /-[01]$/.test(mark))).toEqual([]);
    expect(marksIn(second)).toEqual(marksIn(first));

    await rate(results[2], 'down');
    expect(marksIn(await promptFor())).not.toContain('example-2');
  });

  test('hold no personal data, and only their asker can rate them', async () => {
    const question = 'why did someone@example.org change DNS records?';
    const result = await answered(
      ({ messages }) =>
        js(
          `const who = '${/\[EMAIL_\w+\]/.exec(messages[1].content)[0]}'; return { who, ...(await recipes.dns.count({ zone: 'example.com' })) }`,
        ),
      question,
    );
    expect(result.data.who).toBe('someone@example.org');
    expect((await rate(result, 'up', await system.createKey('stranger'))).status).toBe(404);
    await rate(result, 'up');
    const { content } = (await promptFor(question)).messages[0];
    expect(content).toContain(`const who = '[EMAIL]'`);
    expect(content).not.toContain('someone@');
  });
});

describe('a saved run', () => {
  const inThread = { conversation: 'saving' };

  test('is shown, saved by an approver, run with no model, listed and removed', async () => {
    const question = 'which DNS records of example.com deserve a comment?';
    const { data } = await answered(counting('to-save'), question, inThread);
    expect((await system.ask('코드 보여줘', inThread)).text).toMatch(/\/\/ to-save\n.*\n\ncloudflare: GET/s);
    expect((await system.ask('Save as Uncommented.', inThread)).text).toMatch(/Saved as uncommented \(\w{12}\)/);
    expect((await system.ask('save as uncommented', inThread)).status).toBe('refused');

    for (const words of [question.toUpperCase(), 'run uncommented']) {
      expect(await answered([], words)).toMatchObject({ route: 'recipe', data, evidence: { modelCalls: 0 } });
    }
    expect((await system.ask('list recipes')).text).toMatch(/records_of.*a file.*uncommented.*key:admin/s);
    expect((await system.ask('remove recipe uncommented')).status).toBe('answered');
    expect((await answered(counting('again'), question)).route).toBe('model');
  });

  test.each([
    [
      'personal data',
      js(`return { to: '203.0.113.9', ...(await recipes.dns.count({ zone: 'example.com' })) }`),
      'personal data',
    ],
    [
      'a fixed date',
      js(`return { since: '2026-09-15', ...(await recipes.dns.count({ zone: 'example.com' })) }`),
      'fixed date',
    ],
    ['several turns', [js(`return observe(1)`), counting('second')], 'one program'],
  ])('with %s is refused', async (_, replies, reason) => {
    await answered(replies, QUESTION, inThread);
    expect(await system.ask('save as unsafe', inThread)).toMatchObject({
      status: 'refused',
      text: expect.stringContaining(reason),
    });
  });

  test('needs an approver', async () => {
    const key = await system.createKey('plain');
    await answered(counting('plain'), QUESTION, inThread, key);
    expect((await system.ask('save as mine', inThread, key)).text).toContain('Only an approver');
  });
});

test('the same question in the same minute sends the same prompt and seed', async () => {
  const withoutTokens = ({ messages, seed, temperature }) =>
    JSON.stringify([messages, seed, temperature]).replaceAll(/_[\da-f]{12}\]/g, ']');
  const minuteOf = ({ messages }) => /^Now: .*/.exec(messages[1].content)[0];
  const sent = [await promptFor(), await promptFor(), await promptFor()];
  // At most one change of minute falls among the three.
  const [a, b] = minuteOf(sent[0]) === minuteOf(sent[1]) ? sent : sent.slice(1);
  expect(withoutTokens(a)).toBe(withoutTokens(b));
  expect(a.temperature).toBeLessThanOrEqual(0.2);
});
