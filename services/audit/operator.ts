// All that the command line may use of this service: its commands open the database themselves.
export { withChain } from './record/append.ts';
export { advanceCheckpoint, isBroken, readCheckpoint, renewCheckpoint, requireReached } from './record/checkpoint.ts';
export { locate, openForReading, openForWriting } from './record/database.ts';
export type { Location } from './record/database.ts';
export { isWrittenWith, requireCheckpointFits, requireOwnKey } from './record/fitness.ts';
export type { Database } from './record/schema.ts';
export { verify } from './record/verify.ts';
export { rescan } from './rescan.ts';
