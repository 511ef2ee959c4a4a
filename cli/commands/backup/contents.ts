import { mkdirSync, mkdtempSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Environment } from '#libs/config';
import { dataDirectory, removeAtExit } from '../../data-directory/files.ts';

/** The names of the files in a backup. The audit log's files are in it too, under their usual names. */
export const MANIFEST = 'manifest.json';
export const RECORDS = 'redis.jsonl';
/** The audit events that had not reached the log. A backup may have none. */
export const QUEUED_EVENTS = 'queued-events.v1.jsonl';

export const Manifest = z.object({
  createdAt: z.iso.datetime(),
  engine: z.enum(['sqlite', 'postgres']),
  /** The API keys, so that a restore can ask about them before it changes anything. */
  keys: z.array(z.object({ id: z.string(), name: z.string(), owner: z.string(), roles: z.array(z.string()) })),
});
export type Manifest = z.infer<typeof Manifest>;

/**
 * Makes a private folder that is removed when this process exits. It is in the data directory, because `/tmp` is often
 * held in memory.
 */
export function makeWorkspace(env: Environment): string {
  mkdirSync(dataDirectory(env), { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(dataDirectory(env), 'backup-work-'));
  removeAtExit(folder);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  return folder;
}
