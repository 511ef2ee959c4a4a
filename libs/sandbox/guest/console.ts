import { define, host } from './host.ts';
import { knownFields } from './predictions.ts';

const MAX_DEPTH = 6;

/** Formats any value as one line. A prediction (predictions.ts) shows its known fields, and does not pause the run. */
export function inspect(value: unknown, depth = 0): string {
  if (typeof value === 'string') return depth === 0 ? value : JSON.stringify(value);
  if (typeof value === 'function') return '[Function]';
  if (typeof value !== 'object' || value === null) return String(value);

  const nested = (item: unknown): string => inspect(item, depth + 1);
  const shown = knownFields.get(value) ?? value;
  if (shown instanceof Promise) return '[Promise]';
  if (shown instanceof Date) return shown.toJSON() ?? 'Invalid Date';
  if ([Error, RegExp, URL, URLSearchParams].some((type) => shown instanceof type)) return (shown as Error).toString();
  if (depth === MAX_DEPTH) return '…';
  if (Symbol.iterator in shown && !('next' in shown)) return `[${Array.from(shown as unknown[], nested).join(',')}]`;
  const members = Object.entries(shown).map(([key, item]) => `${JSON.stringify(key)}:${nested(item)}`);
  return `{${members.join(',')}}`;
}

function log(...values: unknown[]): void {
  host.log(values.map((value) => inspect(value)).join(' '));
}

define(globalThis, {
  console: { log, info: log, warn: log, error: log, debug: log, trace: log, dir: log, table: log },
});
