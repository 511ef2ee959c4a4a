// Runs untrusted JavaScript in QuickJS, in child processes with limits on time and memory. A program can call only the
// functions that it is given. The query service runs every program here, whether a model, a caller or a team wrote it.
//
// The code lies in three folders, by where it runs:
// - parent/ runs in the service. It keeps a pool of child processes, and makes the calls that a program asks for.
// - runner/ is the child process. It holds one QuickJS instance for each run.
// - guest/ runs inside QuickJS, beside the program. It provides the globals that the engine lacks.
//
// A run goes in turns (protocol.ts). The child computes until the program waits, and reports the calls that it made.
// The parent makes them, and starts the next turn with their results.
export { Pause, predicted, type HostFunction, type Job, type ProgramResult, type Sandbox } from './job.ts';
export type { Limits } from './limits.ts';
export { createSandbox } from './parent/sandbox.ts';
