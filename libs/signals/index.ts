// Signals are the moments at which an alert fired or a watch found something. Ingest records them, and the query service
// lays them on the timeline. Both judge by `audience.ts` who may be shown one.
export { openChannelRecord, type ChannelRecord, type MayRead, type Reader, type Restricted } from './audience.ts';
export { MAX_SIGNALS, openSignals, SIGNAL_DAYS, type Signals } from './signals.ts';
