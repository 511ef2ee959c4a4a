import { countTokens } from 'gpt-tokenizer';
import { afterAll, expect, test } from 'vitest';
import { createSandbox } from '#libs/sandbox';
import { Planned } from '#libs/sources/kit';
import { testBundle } from '#test/bundle';
import { useCloudflareWriter } from '#test/cloudflare/writer';
import { silentLog } from '#test/servers';
import { changeKnowledge } from './changes.ts';

const start = useCloudflareWriter();
const sandbox = createSandbox({ size: 1, log: silentLog, bundle: testBundle() });
afterAll(() => sandbox.close());

const sheets = Object.entries(changeKnowledge.sheets);

test.each([['common', changeKnowledge.common], ...sheets])('%s is short and says what never to do', (topic, text) => {
  expect(text).toMatch(/^Never /m);
  expect(countTokens(text)).toBeLessThanOrEqual({ common: 250, waf: 300 }[topic] ?? 200);
});

test.each(sheets)('the %s example runs to its end in one round, and its plan applies', async (_, sheet) => {
  const { program, apply, writes } = await start();
  const { run, session, call } = program();
  const steps = [];
  const planning = (name) => async (argument) => {
    const result = await call(name, argument);
    if (!(result instanceof Planned)) return result;
    steps.push(result.step);
    return result.prediction;
  };
  const ending = await sandbox.run({
    code: /```js\n(.*?)```/s.exec(sheet)[1],
    functions: {
      ...session.functions,
      'cloudflare.request': planning('request'),
      'cloudflare.block': planning('block'),
    },
    constants: await session.constants(),
    clock: { asOf: run.asOf, timezone: run.timezone },
    language: run.language,
    seed: 'seed',
    signal: run.signal,
  });
  expect(ending).toMatchObject({ kind: 'returned' });
  expect(steps).not.toEqual([]);
  await apply(...steps);
  expect(writes()).toHaveLength(steps.length);
});
