// The only parts of this service that the command line may use. The commands open the audit database themselves.
export { withChain } from './storage/append.ts';
export { advanceCheckpoint, isBroken, readCheckpoint, renewCheckpoint, requireReached } from './storage/checkpoint.ts';
export { locate, openForReading, openForWriting } from './storage/database.ts';
export type { Location } from './storage/database.ts';
export type { Database } from './storage/schema.ts';
export { isWrittenWith, requireCheckpointFits, requireOwnKey } from './storage/start-checks.ts';
export { verify } from './storage/verify.ts';
export { rescan } from './writer.ts';
