import { afterAll, beforeAll, expect, test } from 'vitest';
import { startFakeSlack } from '#test/slack/server';
import { startUpstream, text } from '#test/mcp/upstream';
import { js, startScriptedModel } from '#test/scripted-model';
import { startSystem } from '#test/system';

let model, slack, upstream, system;
beforeAll(async () => {
  const tools = { payroll_total: () => text('hush') };
  [model, slack, upstream] = await Promise.all([startScriptedModel(), startFakeSlack(), startUpstream(2025, tools)]);
  system = await startSystem({
    env: { ...model.env, ...slack.env('socket') },
    policy: {
      slack: { channels: ['C0OPS'] },
      grants: { mcp: ['U0ALICE'] },
      mcp: { servers: { backoffice: { url: upstream.url, tools: { payroll_total: 'read' } } } },
    },
    cloudflare: { zones: 10 },
  });
});
afterAll(async () => {
  await system?.stop();
  await Promise.all([model.close(), slack.stop(), upstream.close()]);
});

const CALL = js(`return { total: (await mcp.call('backoffice', 'payroll_total', { id: 'all' })).text }`);
const prompts = () => model.written().map(({ messages }) => messages[0].content);

test.each(['hmm things feel weird since lunch', '네임서버가 서로 같은 존끼리 묶어서 특이한 점 알려줘'])(
  'with a personal grant of MCP, "%s" is answered in the channel, by a model that was shown no tool',
  async (words) => {
    model.script([js('return "public"')]);
    const question = await slack.say(`@opsgate ${words}`);
    await expect.poll(() => slack.texts(question)).toEqual([expect.stringMatching(/^public/)]);
    expect(prompts().join()).not.toMatch(/backoffice|payroll_total/);
    expect(prompts()[0]).toMatch(/Not described here: .*mcp/);
  },
);

test.each([
  ['the model asks for them', 'what do we pay people?', ['Need: mcp', CALL]],
  ['the question names a server', 'Backoffice에서 급여 합계 알려줘', [CALL]],
])('the tools are described when %s, and the reply is then private', async (_, words, script) => {
  model.script(script);
  const question = await slack.say(`@opsgate ${words}`);
  await expect.poll(() => slack.texts(question)).toEqual([expect.stringMatching(/direct message|DM으로/)]);
  await expect.poll(() => slack.texts(slack.postsIn('D0ALICE').at(-1))).toEqual([expect.stringContaining('hush')]);
  expect(prompts().at(-1)).toContain('payroll_total');
});
