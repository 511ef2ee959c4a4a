// The real sandbox, with a record of the children that it starts and kills.
import { randomUUID } from 'node:crypto';
import { Writable } from 'node:stream';
import { pino } from 'pino';
import { afterAll } from 'vitest';
import { createSandbox, type ProgramResult, type Job, type Limits, type Sandbox } from '#libs/sandbox';
import { testBundle } from './bundle.ts';

export const clock = { asOf: '2026-09-15T01:00:00Z', timezone: 'Asia/Seoul' };

interface TestSandbox {
  run: (code: string, job?: Partial<Job>) => Promise<ProgramResult>;
  /** What the program returned. Throws when it ended any other way. */
  valueOf: (code: string, job?: Partial<Job>) => Promise<unknown>;
  close: Sandbox['close'];
  /** Of every child that has started. */
  pids: number[];
  /** The limit behind each kill. */
  kills: string[];
}

export function startSandbox(size = 1, limits?: Partial<Limits>): TestSandbox {
  const pids: number[] = [];
  const kills: string[] = [];
  const lines = new Writable({
    write(line: Buffer, _encoding, done) {
      const { msg, childPid } = JSON.parse(line.toString()) as { msg: string; childPid: number };
      if (msg === 'sandbox child ready') pids.push(childPid);
      done();
    },
  });
  const sandbox = createSandbox({
    size,
    limits,
    bundle: testBundle(),
    log: pino({ level: 'debug' }, lines),
    onKill: (limit) => kills.push(limit),
  });
  const run: TestSandbox['run'] = (code, job) =>
    sandbox.run({
      code,
      person: randomUUID(),
      clock,
      language: 'en',
      seed: 'seed',
      functions: { echo: async (value) => value },
      constants: {},
      signal: new AbortController().signal,
      ...job,
    });
  return {
    run,
    async valueOf(code, job) {
      const ending = await run(code, job);
      if (ending.kind !== 'returned') throw new Error(JSON.stringify(ending));
      return ending.value;
    },
    close: () => sandbox.close(),
    pids,
    kills,
  };
}

let common: TestSandbox | undefined;

/** One sandbox with the real limits, for every test file in this process. Its child ends when the process does. */
export const sharedSandbox = (): Pick<TestSandbox, 'run' | 'valueOf'> => (common ??= startSandbox());

/** One sandbox for the tests of a file or a `describe`, when they set its limits or count its children. */
export function ownSandbox(limits?: Partial<Limits>): TestSandbox {
  const sandbox = startSandbox(1, limits);
  afterAll(sandbox.close);
  return sandbox;
}
