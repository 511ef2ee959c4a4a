// Runs the real command line as a child process, from a bundle that is built once for each test run.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { bundledMain } from './bundle.ts';

export interface Place {
  cwd: string;
  env?: Record<string, string | undefined>;
  /** An `opsgate` executable to run, in place of this run's own bundle. */
  program?: string;
}

function spawnOpsgate(args: string[], { cwd, env, program }: Place) {
  const options = { cwd, env: { PATH: process.env.PATH, ...env } };
  return program ? spawn(program, args, options) : spawn(process.execPath, [bundledMain(), ...args], options);
}

/** Runs one command to its end. */
export async function opsgate(args: string[], place: Place, input = '') {
  const child = spawnOpsgate(args, place);
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { code, stdout, stderr };
}

/** Starts `up` or `serve`, and waits for the line that says it is ready. */
export async function launch(args: string[], place: Place) {
  const child = spawnOpsgate(args, place);
  const printed = { stdout: '', stderr: '' };
  const exited = once(child, 'exit');
  child.stderr.setEncoding('utf8').on('data', (chunk) => (printed.stderr += chunk));
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.setEncoding('utf8').on('data', (chunk) => {
      printed.stdout += chunk;
      const ready = /^opsgate ready at (\S+)\n|"msg":"ready"/m.exec(printed.stdout);
      if (ready) resolve(ready[1] ?? '');
    });
    child.once('close', () => reject(new Error(`opsgate did not start:\n${printed.stderr}`)));
  });

  function children() {
    const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' }).trim().split('\n');
    return rows
      .map((row) => row.trim().split(/\s+/))
      .filter(([, parent]) => Number(parent) === child.pid)
      .map(([pid, , ...command]) => ({ pid: Number(pid), command: command.join(' ') }));
  }

  return {
    url,
    pid: child.pid!,
    printed,
    children,
    pidOf: (service: string) => children().find(({ command }) => command.endsWith(`serve ${service}`))!.pid,
    /** Resolves to the exit code. */
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
