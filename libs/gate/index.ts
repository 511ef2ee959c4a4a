export { isGranted, MAX_CALLS, openGate } from './gate.ts';
export type { Gate, GateOptions } from './gate.ts';
export { checkStep } from './round.ts';
