// All that the command line may use of this service: `audit verify`, `doctor`, `backup` and `restore` open the database themselves.
export { withChain } from './record/append.ts';
export { readCheckpoint, requireReached } from './record/checkpoint.ts';
export { locate, openForReading, openForWriting } from './record/database.ts';
export type { Location } from './record/database.ts';
export type { Database } from './record/schema.ts';
export { verify } from './record/verify.ts';
