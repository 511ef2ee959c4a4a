import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { js, startScriptedModel } from '#test/scripted-model';
import { startSystem } from '#test/system';

const RUNBOOKS_DIR = fileURLToPath(new URL('../../../demo/runbooks', import.meta.url));

let model, system;
beforeAll(async () => {
  model = await startScriptedModel();
  system = await startSystem({ env: { ...model.env, RUNBOOKS_DIR }, cloudflare: { zones: 10 } });
});
afterAll(async () => {
  await system.stop();
  await model.close();
});

test.each([
  ['runbook for a stuck room', 'end_room'],
  ['데드레터 런북 찾아줘', 'last_error'],
  ['runbook for kubernetes', 'No runbook or ticket has the words "kubernetes"'],
])('"%s" needs no model', async (words, shown) => {
  const result = await system.ask(words);
  expect(result).toMatchObject({ route: 'recipe', evidence: { modelCalls: 0 }, text: expect.stringContaining(shown) });
});

test('a diagnosis cites the pages that it was given, whatever the model says', async () => {
  model.script([
    js(`return observe([await docs.search('null score', { limit: 1 }), await docs.fetch('runbooks/dead-letter.md')])`),
    'Diagnosis: The result was never published.\nLikely cause: A null score, as in OPS-999.',
  ]);
  const { text } = await system.ask('room A4BX is stuck');
  expect(model.written()[0].messages[0].content).toContain('docs.search in your first program');
  expect(text).toContain('Pages read: runbooks/dead-letter.md\nPages seen in excerpt: tickets/OPS-101.md\n');
});
