import { expect, test, vi } from 'vitest';
import { testRun } from '#test/gate';
import { MAX_CALLS } from './gate.ts';

const target = { source: 'cloudflare', instance: 'default' };
const read = { class: 'read', summary: 'GET /zones', read: '/zones' } as const;
const phrase = (text) => ({ en: text, ko: `${text} (ko)` });

test('a read is sent and recorded', async () => {
  const { run, evidence } = testRun();
  expect(await run.pass(target, read, async (path) => `read ${path}`)).toBe('read /zones');
  expect(evidence()).toMatchObject({ complete: true, calls: [{ ...target, summary: 'GET /zones', outcome: 'ok' }] });
});

test.each([
  ['a forbidden call', ['*'], { class: 'forbidden', reason: phrase('no'), summary: 'DELETE' }, 'call_forbidden'],
  ['a read of a source that is not granted', ['sql'], read, 'not_granted'],
] as const)('%s is recorded and never sent', async (_, sources, verdict, code) => {
  const { run, evidence } = testRun({ sources: [...sources] });
  const send = vi.fn<() => Promise<void>>();
  await expect(run.pass(target, verdict, send)).rejects.toMatchObject({ code, failure: 'refused' });
  expect(send).not.toHaveBeenCalled();
  expect(evidence().calls).toMatchObject([{ outcome: 'refused' }]);
});

test('a write that a read-only request tries is recorded as refused', () => {
  const { run, evidence } = testRun();
  expect(() => run.requireChanges({ ...target, summary: 'POST /zones' })).toThrow('may only read');
  expect(evidence().calls).toMatchObject([{ summary: 'POST /zones', outcome: 'refused' }]);
});

test('a call that fails is recorded as failed', async () => {
  const { run, evidence } = testRun();
  await expect(run.pass(target, read, () => Promise.reject(new Error('down')))).rejects.toThrow('down');
  expect(evidence().calls).toMatchObject([{ outcome: 'failed' }]);
});

test('nothing is sent past the call budget or after the request is over', async () => {
  const over = new AbortController();
  const { run } = testRun({ signal: over.signal });
  let sent = 0;
  const call = () => run.pass(target, read, async () => sent++);
  for (let i = 0; i < MAX_CALLS; i++) await call();
  await expect(call()).rejects.toMatchObject({ code: 'too_many_calls' });
  over.abort(new Error('over'));
  await expect(call()).rejects.toThrow('over');
  expect(sent).toBe(MAX_CALLS);
});

test('what makes a result incomplete is listed first, once, in the language of the asker', () => {
  const { run, evidence } = testRun({ language: 'ko' });
  for (let i = 0; i < 40; i++) run.notice(phrase(`remark ${i}`));
  run.incomplete(phrase('a zone failed'));
  run.incomplete(phrase('a zone failed'));
  const { complete, notices } = evidence();
  expect(complete).toBe(false);
  expect(notices.slice(0, 2)).toEqual(['a zone failed (ko)', 'remark 0 (ko)']);
  expect(notices.at(-1)).toContain('11건');
});

test('the pieces of a split window are shown as one', () => {
  const { run, evidence } = testRun();
  const day = (n) => `2026-09-0${n}T00:00:00Z`;
  for (const [from, to] of [
    [2, 3],
    [1, 2],
    [1, 3],
    [5, 6],
  ])
    run.window({ from: day(from), to: day(to) });
  expect(evidence().windows).toEqual([
    { from: day(1), to: day(3) },
    { from: day(5), to: day(6) },
  ]);
});
