// Sums events for a metric query. It uses roll-ups, which are precomputed sums by period, wherever they fit.
import { sql, type RawBuilder } from 'kysely';
import type { Measure, TimeSpan, Total } from '#libs/logql';
import { nanosIn, ROLLUP_MINUTES } from '../storage/rollups.ts';
import { chunked, type Database, type Engine } from '../storage/schema.ts';

/**
 * A part of a time span. It is read from the roll-ups that are `minutes` wide, or from the events if `minutes` is 0.
 */
interface Piece extends TimeSpan {
  minutes: number;
}

/** How each measure is summed from roll-ups, and from events. */
const SUMS = {
  entries: { rollups: sql`sum(entries)`, events: sql`count(*)` },
  bytes: { rollups: sql`sum(bytes)`, events: sql`sum(octet_length(line))` },
  tokens: { rollups: sql`sum(tokens)`, events: sql`sum(tokens)` },
};

export const isRolledUp = (measure: Measure): boolean => typeof measure === 'string' || measure.label === 'tokens';

/**
 * Splits a span into pieces: the widest roll-ups that fit, narrower roll-ups at both ends, and single events for the
 * seconds that are left over.
 */
function splitIntoPieces({ start, end }: TimeSpan, [minutes, ...narrower] = ROLLUP_MINUTES): Piece[] {
  if (start >= end) return [];
  if (minutes === undefined) return [{ start, end, minutes: 0 }];
  const width = nanosIn(minutes);
  const [from, to] = [((start + width - 1n) / width) * width, (end / width) * width];
  if (from >= to) return splitIntoPieces({ start, end }, narrower);
  return [
    ...splitIntoPieces({ start, end: from }, narrower),
    { start: from, end: to, minutes },
    ...splitIntoPieces({ start: to, end }, narrower),
  ];
}

/**
 * Moves a window's edge back onto a whole millisecond, so that roll-ups fit. Windows begin one nanosecond after a round
 * time. No event is stored exactly on a millisecond, so the move changes no total.
 */
const rounded = (edge: bigint): bigint => (edge % 1_000_000n === 1n ? edge - 1n : edge);

/**
 * Sums a measure for each span and each group of streams. The totals are exact for any spans. The time taken grows with
 * the number of spans, not with the number of events in them.
 */
export async function readTotals(
  database: Database,
  engine: Engine,
  measure: Measure,
  groups: number[][],
  spans: TimeSpan[],
): Promise<Total[]> {
  const sums = SUMS[typeof measure === 'string' ? measure : 'tokens'];
  const cases = groups.map((ids, group) => `when stream in (${ids.join()}) then ${group}`);
  // The ids are written into the SQL. They are numbers that opsgate made, and are far too many to send as parameters.
  const groupOf = sql.raw(`case ${cases.join(' ')} end`);
  const isWanted = sql.raw(`stream + 0 in (${groups.flat().join()})`);

  const pieces = spans.flatMap(({ start, end }, span) =>
    splitIntoPieces({ start: rounded(start), end: rounded(end) }).map((piece) => ({ ...piece, span })),
  );
  const totals = new Map<number, Total>();

  async function add(table: keyof typeof sums, inPiece: RawBuilder<unknown>): Promise<void> {
    // Each piece must be looked up by index. SQLite joins in the order written. PostgreSQL needs `lateral` and `offset
    // 0` to do the same.
    const rowsOfPiece =
      engine === 'sqlite'
        ? sql`${sql.table(table)} where ${inPiece} and ${isWanted}`
        : sql`lateral (select * from ${sql.table(table)} where ${inPiece} and ${isWanted} offset 0) as found`;
    for (const chunk of chunked(pieces.filter(({ minutes }) => (minutes === 0) === (table === 'events')))) {
      const values = chunk.map(({ span, minutes, start, end }) => `(${span},${minutes},${start},${end})`);
      const { rows } = await sql<{ span: number; group: number; sum: number | null }>`
        with pieces (span, width, low, high) as (values ${sql.raw(values.join())})
        select span, ${groupOf} as "group", ${sums[table]} as sum
        from pieces cross join ${rowsOfPiece}
        group by 1, 2`.execute(database);
      for (const { span, group, sum } of rows) {
        const key = span * groups.length + group;
        if (sum !== null) totals.set(key, { span, group, sum: sum + (totals.get(key)?.sum ?? 0) });
      }
    }
  }

  await add('rollups', sql`minutes = width and start >= low and start < high`);
  await add('events', sql`time >= low and time < high`);
  return [...totals.values()];
}
