import { z } from 'zod';
import type { SendCommand } from './connection.ts';

/** SCAN walks the whole database, in steps small enough not to hold up the application. */
const SCAN_STEP = 1_000;
const MAX_SCAN_STEPS = 500;

const Page = z.tuple([z.string(), z.array(z.string())]);

/**
 * Whether a key matches a pattern, in which `*` is the only wildcard. The earliest match of each literal part is always
 * the right one, so no backtracking is needed.
 */
export function matches(pattern: string, key: string): boolean {
  const [head = '', ...middle] = pattern.split('*');
  const tail = middle.pop();
  if (tail === undefined) return key === pattern;
  let at = head.length;
  for (const part of middle) {
    const found = key.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return key.startsWith(head) && key.endsWith(tail) && at <= key.length - tail.length;
}

export async function isStream(send: SendCommand, key: string): Promise<boolean> {
  return (await send(z.string(), 'TYPE', key)) === 'stream';
}

/** The streams that the patterns name, sorted. `complete` is false when the scan stopped short of the end. */
export async function findStreams(
  send: SendCommand,
  patterns: string[],
  max: number,
): Promise<{ keys: string[]; complete: boolean }> {
  const found = new Set<string>();
  const wild = patterns.filter((pattern) => pattern.includes('*'));
  for (const key of patterns) {
    if (!wild.includes(key) && (await isStream(send, key))) found.add(key);
  }

  let cursor = '0';
  for (let step = 0; wild.length > 0 && step < MAX_SCAN_STEPS; step++) {
    const [next, keys] = await send(Page, 'SCAN', cursor, 'COUNT', SCAN_STEP, 'TYPE', 'stream');
    for (const key of keys) if (wild.some((pattern) => matches(pattern, key))) found.add(key);
    cursor = next;
    if (cursor === '0' || found.size > max) break;
  }
  return { keys: [...found].sort().slice(0, max), complete: cursor === '0' && found.size <= max };
}
