import { expect, test, vi } from 'vitest';
import { sharedSandbox } from '#test/sandbox';
import { Pause, predicted } from './job.ts';

const { run } = sharedSandbox();

async function plan(code: string) {
  const after = vi.fn<(...args: unknown[]) => Promise<void>>(async () => {});
  const functions = {
    after,
    write: async () => predicted({ success: true, result: predicted({ name: 'logs', tags: { a: 1 } }) }),
    stale: () => Promise.reject(new Pause()),
  };
  return { ending: await run(`const { result } = await write(); ${code}`, { functions }), calls: after.mock.calls };
}

test('known fields can be read, passed on, logged and returned', async () => {
  const { ending, calls } = await plan(
    'await after(result.name, result.tags); console.log(result); return [await result]',
  );
  expect(calls).toEqual([['logs', { a: 1 }]]);
  expect(ending).toEqual({
    kind: 'returned',
    value: [{ name: 'logs', tags: { a: 1 } }],
    logs: ['{"name":"logs","tags":{"a":1}}'],
  });
});

test.each([
  'result.id',
  'const { id } = result',
  '"id" in result',
  'Object.hasOwn(result, "id")',
  'Object.keys(result)',
  '({ ...result })',
  'for (const key in result);',
  'JSON.stringify(result)',
  'structuredClone([result])',
  '`${result}`',
  'await after(result)',
  'await after({ body: [result] })',
  'await stale()',
])('%s pauses, uncatchably, and nothing more is called', async (use) => {
  const { ending, calls } = await plan(`try { ${use} } catch { after(1) } finally { after(2) } for (;;);`);
  expect(ending).toEqual({ kind: 'paused', logs: [] });
  expect(calls).toEqual([]);
});

test('a call that came before the pause is still made', async () => {
  const { ending, calls } = await plan('after(1); result.id');
  expect(ending.kind).toBe('paused');
  expect(calls).toEqual([[1]]);
});
