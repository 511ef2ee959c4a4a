export type { Ending, HostFunction, Job, Sandbox } from './job.ts';
export type { Limits } from './limits.ts';
export { Pause, predicted } from './predicted.ts';
export { createSandbox } from './sandbox.ts';
