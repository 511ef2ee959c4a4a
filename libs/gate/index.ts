export { openGate } from './gate.ts';
export type { Gate } from './gate.ts';
export { checkAction, checkStep } from './round.ts';
export { requireRecent } from './recency.ts';
