// The pool under faults: children that hang, spin or die. Each test starts new processes and keeps a core busy.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { FINISHED, hold, isAlive, start } from '#test/sandbox-pool';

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
