// What the tests of the sandbox's pool of child processes share.
import { existsSync, readFileSync } from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import type { Limits } from '#libs/sandbox';
import { startSandbox } from './sandbox.ts';

/** A pool that lasts for one test. */
export function start(size: number, limits?: Partial<Limits>) {
  const sandbox = startSandbox(size, limits);
  onTestFinished(sandbox.close);
  return sandbox;
}

/** Starts a run, and resolves once it waits for a call that settles on `release`. */
export async function hold(
  sandbox: ReturnType<typeof start>,
  rest = 'return [a, b]',
  signal = new AbortController().signal,
) {
  const reached = Promise.withResolvers<void>();
  const gate = Promise.withResolvers<string>();
  const echo = vi.fn<(value: unknown) => Promise<unknown>>(async (value) => value);
  const wait = () => (reached.resolve(), gate.promise);
  const code = `console.log('once'); const a = await echo('a'); const b = await wait(); ${rest}`;
  const ending = sandbox.run(code, { functions: { echo, wait }, signal });
  await reached.promise;
  return { ending, echo, release: () => gate.resolve('b') };
}

/** How a held run ends once it is released. */
export const FINISHED = { kind: 'returned', value: ['a', 'b'], logs: ['once'] };

export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    return !(existsSync('/proc') && readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z '));
  } catch {
    return false;
  }
}
