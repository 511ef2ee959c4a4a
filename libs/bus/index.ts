export { isBusy, openBus } from './bus.ts';
export type { Bus } from './bus.ts';
export { openDeadLetters } from './dead-letters.ts';
export type { DeadLetters } from './dead-letters.ts';
export type { Worker } from './delivery.ts';
export { connectNats } from './dial.ts';
export { keepProvisioned, MAX_WAITING, provision } from './queues.ts';
export { canSync, SERVER_REPORTS, storageFaultOf, syncsEveryMessage } from './server.ts';
export { waitingIn } from './stored.ts';
