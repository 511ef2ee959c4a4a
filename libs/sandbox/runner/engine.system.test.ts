import { expect, test } from 'vitest';
import { sharedSandbox } from '#test/sandbox';
import { createEngine } from './engine.ts';
import { saveState } from './memory.ts';

const { valueOf } = sharedSandbox();

test('a wiped instance equals a new one in every byte, and one that has grown is refused', async () => {
  const engine = await createEngine(2 ** 24);
  const used = await engine.instantiate();
  const digest = ({ vm }) => Buffer.from(saveState(vm).memory).toString('base64');
  const isAsNew = async () => digest(used) === digest(await engine.instantiate());

  used.vm.evalCode(`globalThis.kept = new URL('https://example.com/' + 'private'.repeat(1000))`);
  expect(await isAsNew()).toBe(false);
  expect(used.wipe()).toBe(true);
  expect(await isAsNew()).toBe(true);

  used.vm.evalCode(`'private'.repeat(1e6)`);
  expect(used.wipe()).toBe(false);
});

test('nothing that a run does is seen by the next', async () => {
  const code = `const before = [typeof kept, typeof [].kept, JSON.stringify(1), Object.keys(globalThis).join()];
    globalThis.kept = Array.prototype.kept = await echo(true);
    setTimeout(() => (JSON.stringify = null));
    return [before, await echo(null), await echo(false), (await echo()) === undefined, Math.random()]`;
  const first = await valueOf(code);
  expect(first[0].slice(0, 3)).toEqual(['undefined', 'undefined', '1']);
  for (let run = 0; run < 3; run++) expect(await valueOf(code)).toEqual(first);
});
