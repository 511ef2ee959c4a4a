// Reads the events that a log query may match, page by page. Hints from the query, such as a label's value, narrow the
// SQL. LogQL then does the exact filtering.
import { sql } from 'kysely';
import type { LogEntry, Labels, Scan, TimeSpan } from '#libs/logql';
import type { Database, Engine } from '../storage/schema.ts';
import { CHANGED, readEntries, TEXT_METADATA, type EventSelection } from './entries.ts';

/** Pages start small and grow. Most queries want only the latest hundred events, and the others want many more. */
const FIRST_PAGE = 128;
const MAX_PAGE = 1_024;
/**
 * A search reads six hours per statement. SQLite cannot be interrupted, so a search that finds nothing must not be one
 * long statement.
 */
const SLICE = 6n * 3_600_000_000_000n;
/** Each engine's function for finding a substring. LIKE would work on both engines, but at a quarter of the speed. */
const POSITION = { sqlite: sql`instr`, postgres: sql`strpos` };

/**
 * Whether a hint's text can be sent in SQL. PostgreSQL refuses a NUL, and a lone surrogate would be altered on the way.
 * Skipping a hint only makes the scan slower.
 */
const isSendable = (text: string): boolean => !text.includes('\0') && text.isWellFormed();

export async function* scanEvents(
  database: Database,
  engine: Engine,
  { direction, hints, ...span }: Omit<Scan, 'streams'>,
  streams: Map<number, Labels>,
  wanted: number[],
): AsyncIterable<LogEntry[]> {
  const forward = direction === 'forward';
  const byRequest = 'request_id' in hints.labels;
  const all = database.selectFrom('events').select('sequence');
  const hinted = narrow(all, hints, engine);
  const searching = hinted !== all && !byRequest;
  // Adding zero to a column stops the query planner from using that column's index. A lookup by request id should use
  // the index of request ids, and a search is fastest with the index of times.
  const time = byRequest ? sql`time + 0` : sql`time`;
  const stream = byRequest || searching ? sql`stream + 0` : sql`stream`;
  const matching = wanted.length < streams.size ? hinted.where(stream, 'in', wanted) : hinted;

  let limit = FIRST_PAGE;
  for (const slice of searching ? await readSlices(database, span, forward) : [span]) {
    for (let { start, end } = slice; ; limit = Math.min(limit * 2, MAX_PAGE)) {
      const within = matching.where(time, '>=', start).where(time, '<', end);
      const page = await readEntries(database, within.orderBy(time, forward ? 'asc' : 'desc').limit(limit), streams);
      const last = (forward ? page : page.reverse())[limit - 1];
      yield page;
      if (!last) break;
      if (forward) start = last.time + 1n;
      else end = last.time;
    }
  }
}

function narrow(events: EventSelection, { labels, substrings }: Scan['hints'], engine: Engine): EventSelection {
  for (const [name, value] of Object.entries(labels).filter(([, text]) => isSendable(text))) {
    const column = TEXT_METADATA.find((known) => known === name);
    if (column) events = events.where(column, '=', value);
    if (name.startsWith(CHANGED)) {
      events = events.where(
        sql<boolean>`exists (select 1 from events as writes
          where writes.request_id = events.request_id and writes.changed = ${name.slice(CHANGED.length)})`,
      );
    }
  }
  for (const text of substrings.filter(isSendable)) {
    events = events.where(sql<boolean>`${POSITION[engine]}(line, ${text}) > 0`);
  }
  return events;
}

/** Splits the part of the span that has events into slices, in the order in which they are to be read. */
async function readSlices(database: Database, { start, end }: TimeSpan, forward: boolean): Promise<TimeSpan[]> {
  const edge = async (which: 'min' | 'max'): Promise<string | null | undefined> => {
    const within = database.selectFrom('events').where('time', '>=', start).where('time', '<', end);
    const found = within.select((row) => row.cast<string | null>(row.fn[which]('time'), 'text').as('nanos'));
    return (await found.executeTakeFirst())?.nanos;
  };
  const [first, last] = [await edge('min'), await edge('max')];
  if (!first || !last) return [];
  const slices: TimeSpan[] = [];
  for (let from = BigInt(first); from <= BigInt(last); from += SLICE) {
    slices.push({ start: from, end: from + SLICE < end ? from + SLICE : end });
  }
  return forward ? slices : slices.reverse();
}
