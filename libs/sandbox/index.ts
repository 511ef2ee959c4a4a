// Runs untrusted JavaScript in QuickJS, in child processes with limits on time and memory. A program can call only the
// functions that it is given. The query service runs every program of a model, a caller or a team here.
export type { ProgramResult, HostFunction, Job, Sandbox } from './job.ts';
export type { Limits } from './limits.ts';
export { Pause, predicted } from './predicted.ts';
export { createSandbox } from './sandbox.ts';
