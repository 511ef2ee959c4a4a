export { connectBus } from './bus.ts';
export type { Bus, BusOptions } from './bus.ts';
export type { Delivery, Worker } from './delivery.ts';
