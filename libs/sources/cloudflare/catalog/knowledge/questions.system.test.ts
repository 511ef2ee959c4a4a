import { afterAll, describe, expect, test } from 'vitest';
import { createSandbox } from '#libs/sandbox';
import { testBundle } from '#test/bundle';
import { AS_OF, useDemoAccounts } from '#test/cloudflare/recipes';
import { testRun } from '#test/gate';
import { silentLog } from '#test/servers';
import { recipes } from '../recipes/index.ts';
import { knowledge } from './questions.ts';

const start = useDemoAccounts();
const sandbox = createSandbox({ size: 1, log: silentLog, bundle: testBundle() });
afterAll(() => sandbox.close());

const sheets = Object.entries(knowledge.sheets);
const examplesOf = (sheet) => [...sheet.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);

async function execute(reader, code) {
  const { run, evidence } = testRun({ asOf: AS_OF, timezone: 'Asia/Seoul' });
  const session = reader.open(run);
  const asFunction = ({ name }) => [`recipes.${name}`, async (params) => (await session.runRecipe(name, params)).data];
  const forms = { 'forms.read': async (form) => (await session.readForm(form)).data };
  const functions = { ...session.functions, ...forms, ...Object.fromEntries(recipes.map(asFunction)) };
  const job = {
    code,
    functions,
    clock: { asOf: run.asOf, timezone: run.timezone },
    language: run.language,
    seed: 'seed',
    signal: run.signal,
  };
  return { ending: await sandbox.run({ ...job, constants: await session.constants() }), ...evidence() };
}

describe.each(sheets)('the %s sheet', (topic, sheet) => {
  test('has examples that run in the sandbox and find something', async () => {
    const { reader } = await start({ zones: 12 });
    expect(examplesOf(sheet)).not.toEqual([]);
    for (const code of examplesOf(sheet)) {
      const { ending, complete } = await execute(reader, code);
      expect({ ...ending, complete }).toMatchObject({ kind: 'returned', complete: true });
      const { headline, ...found } = ending.value;
      expect(headline).not.toMatch(/undefined|NaN|none|: 0\b/);
      expect(Object.values(found).flat()).not.toEqual([]);
      expect(Object.values(found)).not.toContain(null);
    }
  });

  test('has recipes, and says what never to do', () => {
    expect(recipes.filter(({ topics }) => topics.includes(topic))).not.toEqual([]);
    expect(sheet).toMatch(/^Never /m);
  });
});

test('every recipe that forms replace exists', () => {
  expect(recipes.map(({ name }) => name)).toEqual(expect.arrayContaining(knowledge.replacedByForms));
});
