export { MAX_CALLS, openGate } from './gate.ts';
export type { Gate, GateOptions } from './gate.ts';
export { checkAction, checkStep } from './round.ts';
export { requireRecent } from './recency.ts';
