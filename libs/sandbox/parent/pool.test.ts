import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sharedSandbox, startSandbox } from '#test/sandbox';
import type { Limits } from '../limits.ts';

/** For the tests that leave its one child alive. */
const shared = sharedSandbox();

function start(size: number, limits?: Partial<Limits>) {
  const sandbox = startSandbox(size, limits);
  onTestFinished(sandbox.close);
  return sandbox;
}

/** Starts a run, and resolves once it waits for a call that settles on `release`. */
async function hold(sandbox: ReturnType<typeof start>, rest = 'return [a, b]', signal = new AbortController().signal) {
  const reached = Promise.withResolvers<void>();
  const gate = Promise.withResolvers<string>();
  const echo = vi.fn<(value: unknown) => Promise<unknown>>(async (value) => value);
  const wait = () => (reached.resolve(), gate.promise);
  const code = `console.log('once'); const a = await echo('a'); const b = await wait(); ${rest}`;
  const ending = sandbox.run(code, { functions: { echo, wait }, signal });
  await reached.promise;
  return { ending, echo, release: () => gate.resolve('b') };
}

const FINISHED = { kind: 'returned', value: ['a', 'b'], logs: ['once'] };

function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    return !(existsSync('/proc') && readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z '));
  } catch {
    return false;
  }
}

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

test('when an overdue child is killed, its other runs finish without repeating a call', async () => {
  const sandbox = start(1, { cpuMs: 100, killGraceMs: 700 });
  const bystander = await hold(sandbox);
  expect(await sandbox.run('const a = Array(2e6).fill(0); for (;;) a.indexOf(1)')).toMatchObject({ limit: 'cpu' });
  bystander.release();
  expect(await bystander.ending).toEqual(FINISHED);
  expect(bystander.echo).toHaveBeenCalledOnce();
  expect(sandbox.pids.map(isAlive)).toEqual([false, true]);
  expect(sandbox.kills).toEqual(['cpu']);
});

test('a run moves away from a child that a runaway keeps busy', async () => {
  const sandbox = start(2, { cpuMs: 50_000 });
  const abort = new AbortController();
  const [bystander, runaway] = await Promise.all([hold(sandbox), hold(sandbox, 'for (;;);', abort.signal)]);
  runaway.release();
  bystander.release();
  expect(await bystander.ending).toEqual(FINISHED);
  expect(sandbox.pids.map(isAlive)).toEqual([true, true]);

  abort.abort();
  expect(await runaway.ending).toMatchObject({ kind: 'stopped', limit: 'aborted' });
  await expect.poll(() => sandbox.pids.map(isAlive)).toEqual([false, true]);
});

test('a waiting run survives the death of its child', async () => {
  const sandbox = start(1);
  const waiting = await hold(sandbox);
  process.kill(sandbox.pids[0]!, 'SIGKILL');
  await expect.poll(() => sandbox.pids).toHaveLength(2);
  waiting.release();
  expect(await waiting.ending).toEqual(FINISHED);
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

test('a child exits when its parent is killed', async () => {
  const script = `import { createSandbox } from '#libs/sandbox';
    createSandbox({ size: 1, log: { debug: ({ childPid }) => process.stdout.write(String(childPid)) } });`;
  const parent = spawn(process.execPath, ['--input-type=module', '-e', script], { cwd: import.meta.dirname });
  onTestFinished(() => void parent.kill());
  const pid = Number(await once(parent.stdout, 'data'));
  expect(isAlive(pid)).toBe(true);
  parent.kill('SIGKILL');
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test("one person's endless loops leave a child for someone else", async () => {
  const sandbox = start(2, { cpuMs: 60_000 });
  const stop = new AbortController();
  let ended = 0;
  const loops = Array.from({ length: 10 }, () =>
    sandbox.run('for (;;) {}', { person: 'greedy', signal: stop.signal }).finally(() => ended++),
  );
  expect(await sandbox.valueOf('return await echo(1)', { person: 'modest' })).toBe(1);
  expect(ended).toBe(0);
  stop.abort();
  await Promise.all(loops);
});
