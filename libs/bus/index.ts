export { isBusy, openBus } from './bus.ts';
export type { Bus, BusOptions } from './bus.ts';
export { openDeadLetters } from './dead-letters.ts';
export type { DeadLetter, DeadLetters } from './dead-letters.ts';
export type { Delivery, Worker } from './delivery.ts';
export { connectNats } from './dial.ts';
export { keepProvisioned, MAX_WAITING, provision } from './queues.ts';
