// What a dialect must provide, and the parts that the PostgreSQL and MySQL drivers share.
import type { Duplex } from 'node:stream';
import { MAX_RESULT_BYTES, MAX_ROWS } from '../../catalog/limits.ts';
import type { Grammar, Statement } from '../guard/grammar.ts';
import type { StoredSchema } from '../guard/stored.ts';

/** How long to keep waiting for a silent server after the query's time limit has passed. */
const GRACE_MS = 3_000;

/** What each dialect's module exports. */
export interface Dialect {
  title: string;
  grammar: Grammar;
  /** Matches the literals in the SQL text of another database session, so that they can be hidden. */
  literals: RegExp;
  /** Quotes a name, if it needs quotes in a query. */
  quote: (name: string) => string;
  createDriver: (url: string, timeoutMs: number) => Driver;
}

/** Runs everything in a read-only transaction, under the server's own time limit. */
export interface Driver {
  readSchema(tableNames: string[]): Promise<StoredSchema>;
  execute(statement: Statement): Promise<Fetched>;
  /** Classifies an error that the server sent. Returns undefined for any other error. */
  diagnose(error: unknown): Diagnosis | undefined;
}

export interface Diagnosis {
  kind: 'timeout' | 'connection' | 'query';
  code: string;
  /** Whether the error's message is only about the names of tables and columns, and so cannot quote a value. */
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
 * Gathers a streamed result. When the result exceeds a limit, the connection is closed. That is the only way to stop a
 * server in the middle of a row, and one cell can hold a gigabyte.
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
        // The server is asked for `MAX_ROWS + 1` rows, and the extra row shows that the result is cut. It sends more
        // than that only if the query has its own LIMIT.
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

/**
 * Destroys the socket if the query outlasts its time limit. The server's own limit does not help when the server or the
 * network is down.
 */
export function watchdog(socket: Duplex, timeoutMs: number): Disposable {
  const silence = (): Error => Object.assign(new Error('The server went silent'), { code: 'ETIMEDOUT' });
  return setTimeout(() => socket.destroy(silence()), timeoutMs + GRACE_MS);
}

// Decoders that both dialects use for the text of a cell.

/**
 * Returns a number if the text is an integer that JavaScript can hold exactly. Otherwise returns the text unchanged.
 */
export function exactNumber(text: string): number | string {
  return /^-?\d+$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : text;
}

/** Returns a number, but keeps NaN and Infinity as text because JSON cannot hold them. */
export function float(text: string): number | string {
  return Number.isFinite(Number(text)) ? Number(text) : text;
}

/**
 * Rewrites a timestamp as ISO 8601 text. A `Date` is not used, because it would lose the microseconds and invent a
 * zone.
 */
export function timestamp(text: string): string {
  return text.replace(/^([\d-]+) /, '$1T').replace(/(:[\d.]+[+-]\d\d)$/, '$1:00');
}
