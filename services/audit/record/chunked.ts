/** Keeps a statement well inside the 32,766 parameters that SQLite allows. */
const ROWS = 1_000;

export function* chunked<T>(rows: T[]): Iterable<T[]> {
  for (let at = 0; at < rows.length; at += ROWS) yield rows.slice(at, at + ROWS);
}
