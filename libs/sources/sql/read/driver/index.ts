// What a dialect must provide, and the parts that the PostgreSQL and MySQL drivers share.
import type { Duplex } from 'node:stream';
import { MAX_RESULT_BYTES, MAX_ROWS } from '../../catalog/limits.ts';
import type { Grammar, Statement } from '../guard/grammar.ts';
import type { StoredSchema } from '../guard/stored.ts';

/** How long past its own time limit a server may stay silent. */
const GRACE_MS = 3_000;

/** What each dialect's module exports. */
export interface Dialect {
  title: string;
  grammar: Grammar;
  /** Finds the literals in a statement of another session. */
  literals: RegExp;
  /** A name as it must be written in a query. */
  quote: (name: string) => string;
  createDriver: (url: string, timeoutMs: number) => Driver;
}

/** Runs everything in a read-only transaction, under the server's own time limit. */
export interface Driver {
  readSchema(tableNames: string[]): Promise<StoredSchema>;
  execute(statement: Statement): Promise<Fetched>;
  /** Undefined unless the server itself answered with this error. */
  diagnose(error: unknown): Diagnosis | undefined;
}

export interface Diagnosis {
  kind: 'timeout' | 'connection' | 'query';
  code: string;
  /** Whether its message is only about the names of tables and columns, and so cannot quote a value. */
  isAboutNames: boolean;
}

export interface Field {
  name: string;
  decode: (text: string) => unknown;
}

export type Row = (string | null)[];

export interface Fetched {
  fields: Field[];
  rows: Row[];
  cut?: 'rows' | 'bytes';
}

export interface Sink {
  fields(fields: Field[]): void;
  row(row: Row): void;
  end: () => void;
  fail: (error: Error) => void;
}

/**
 * Gathers a streamed result. Past a cap it hangs up, which is the only way to stop a server in mid-row:
 * one cell can hold a gigabyte.
 */
export async function collect(socket: Duplex, start: (sink: Sink) => void): Promise<Fetched> {
  const fetched: Fetched = { fields: [], rows: [] };
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  let bytes = 0;

  function hangUp(): void {
    resolve();
    socket.destroy();
  }
  function count(chunk: Buffer): void {
    bytes += chunk.length;
    if (bytes <= MAX_RESULT_BYTES) return;
    fetched.cut ??= 'bytes';
    hangUp();
  }
  const closed = (): void => reject(socket.errored ?? new Error('The connection closed'));

  socket.prependListener('data', count).on('close', closed);
  try {
    start({
      fields: (fields) => void (fetched.fields = fields),
      row(row) {
        // The server is asked for one row too many. Only a query's own LIMIT can make it send more.
        if (fetched.cut) hangUp();
        else if (fetched.rows.length < MAX_ROWS) fetched.rows.push(row);
        else fetched.cut = 'rows';
      },
      end: resolve,
      fail: reject,
    });
    await promise;
    return fetched;
  } finally {
    socket.off('data', count).off('close', closed);
  }
}

/** The server's time limit is no help when the server, or the way to it, is gone. */
export function watchdog(socket: Duplex, timeoutMs: number): Disposable {
  const silence = (): Error => Object.assign(new Error('The server went silent'), { code: 'ETIMEDOUT' });
  return setTimeout(() => socket.destroy(silence()), timeoutMs + GRACE_MS);
}

// Decoders that both dialects use for the text of a cell.

/** A whole number where JavaScript holds it exactly, and otherwise the server's digits. */
export function exactNumber(text: string): number | string {
  return /^-?\d+$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : text;
}

/** JSON has no NaN or Infinity. */
export function float(text: string): number | string {
  return Number.isFinite(Number(text)) ? Number(text) : text;
}

/** Only the text is changed, to ISO 8601: a `Date` would lose the microseconds and invent a zone. */
export function timestamp(text: string): string {
  return text.replace(/^([\d-]+) /, '$1T').replace(/(:[\d.]+[+-]\d\d)$/, '$1:00');
}
