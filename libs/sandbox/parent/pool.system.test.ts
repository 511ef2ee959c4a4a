import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ownSandbox } from '#test/sandbox';
import { FINISHED, hold, isAlive, start } from '#test/sandbox-pool';

/** For the tests that leave its one child alive. */
const shared = ownSandbox();

test('a run that waits does not keep others waiting, even with one child', async () => {
  const sandbox = shared;
  const waiting = await hold(sandbox);
  const numbers = Array.from({ length: 30 }, (_, n) => n);
  expect(await Promise.all(numbers.map((n) => sandbox.valueOf(`return echo(${n})`)))).toEqual(numbers);
  waiting.release();
  expect(await waiting.ending).toEqual(FINISHED);
  expect(sandbox.pids).toHaveLength(1);
});

test('runs that wait give up their slots, and finish later without repeating a call', async () => {
  const sandbox = shared;
  const waiting = await Promise.all(Array.from({ length: 30 }, () => hold(sandbox)));
  expect(await sandbox.valueOf('return echo(1)')).toBe(1);
  for (const { release } of waiting) release();
  for (const { ending, echo } of waiting) {
    expect(await ending).toEqual(FINISHED);
    expect(echo).toHaveBeenCalledOnce();
  }
  expect(sandbox.pids).toHaveLength(1);
});

test('runs that fill the pool can each start another', async () => {
  const sandbox = shared;
  const functions = { inner: (n: unknown) => sandbox.valueOf(`return echo(${Number(n)})`) };
  const numbers = Array.from({ length: 20 }, (_, n) => n);
  expect(await Promise.all(numbers.map((n) => sandbox.valueOf(`return inner(${n})`, { functions })))).toEqual(numbers);
});

test('an aborted run calls nothing more', async () => {
  const sandbox = shared;
  const abort = new AbortController();
  const waiting = await hold(sandbox, 'await echo("after")', abort.signal);
  abort.abort();
  waiting.release();
  expect(await waiting.ending).toMatchObject({ limit: 'aborted', logs: ['once'] });
  expect(await sandbox.run('return 1', { signal: abort.signal })).toMatchObject({ limit: 'aborted' });
  expect(await sandbox.valueOf('return 1')).toBe(1);
  expect(waiting.echo).toHaveBeenCalledOnce();
  expect(sandbox.kills).toEqual([]);
});

test('closing stops the runs and the children', async () => {
  const sandbox = start(1);
  const waiting = await hold(sandbox);
  await sandbox.close();
  expect(await waiting.ending).toMatchObject({ limit: 'aborted' });
  expect(await sandbox.run('return 1')).toMatchObject({ limit: 'aborted' });
  expect(sandbox.pids.map(isAlive)).toEqual([false]);
});

test.runIf(process.platform === 'linux')("a child has none of the parent's environment", async () => {
  const sandbox = shared;
  await sandbox.valueOf('return 1');
  const read = (file: string) => readFileSync(`/proc/${sandbox.pids[0]}/${file}`, 'utf8').split('\0');
  expect(read('environ').filter((entry) => entry && !entry.startsWith('NODE_CHANNEL_'))).toEqual([]);
  expect(read('cmdline')).toContain('--permission');
});
