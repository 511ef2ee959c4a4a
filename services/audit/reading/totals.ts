// Sums events for a metric query, from roll-ups wherever they fit.
import { sql, type RawBuilder } from 'kysely';
import type { Measure, TimeSpan, Total } from '#libs/logql';
import { nanosIn, ROLLUP_MINUTES } from '../storage/rollups.ts';
import { chunked, type Database, type Engine } from '../storage/schema.ts';

/** A part of a span that is read from the roll-ups of `minutes`, or from the events themselves when that is 0. */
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

/** The widest roll-ups that fit inside the span, narrower ones beside them, and events for the seconds left over. */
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

/** Windows begin a nanosecond after a round time. No event is ever at that time, so the edge can move onto it. */
const rounded = (edge: bigint): bigint => (edge % 1_000_000n === 1n ? edge - 1n : edge);

/** Exact for any spans, in time that grows with their number rather than with the events in them. */
export async function readTotals(
  database: Database,
  engine: Engine,
  measure: Measure,
  groups: number[][],
  spans: TimeSpan[],
): Promise<Total[]> {
  const sums = SUMS[typeof measure === 'string' ? measure : 'tokens'];
  const cases = groups.map((ids, group) => `when stream in (${ids.join()}) then ${group}`);
  // These are all numbers of our own making, and far too many to send as parameters.
  const groupOf = sql.raw(`case ${cases.join(' ')} end`);
  const isWanted = sql.raw(`stream + 0 in (${groups.flat().join()})`);

  const pieces = spans.flatMap(({ start, end }, span) =>
    splitIntoPieces({ start: rounded(start), end: rounded(end) }).map((piece) => ({ ...piece, span })),
  );
  const totals = new Map<number, Total>();

  async function add(table: keyof typeof sums, inPiece: RawBuilder<unknown>): Promise<void> {
    // Each piece must be looked up by index. SQLite joins in the order written; PostgreSQL has to be made to.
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
