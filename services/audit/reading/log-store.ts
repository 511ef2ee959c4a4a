import type { Labels, LogStore, TimeSpan } from '#libs/logql';
import type { Database, Engine } from '../storage/schema.ts';
import { readEntries, isMetadata } from './entries.ts';
import { scanEvents } from './scan.ts';
import { isRolledUp, readTotals } from './totals.ts';

const MAX_ARRIVALS = 1_000;

const LATEST = 2n ** 63n - 1n;

const clampTime = (time: bigint): bigint => (time < 0n ? 0n : time > LATEST ? LATEST : time);

/** Clamps a time span to the times that the database can store, which are 64-bit counts of nanoseconds. */
export const storablePartOf = ({ start, end }: TimeSpan): TimeSpan => ({
  start: clampTime(start),
  end: clampTime(end),
});

/** Presents the audit log, in SQLite or PostgreSQL, as a store that LogQL can query. */
export function openLogStore(database: Database, engine: Engine): LogStore {
  const streams = new Map<number, Labels>();
  const ids = new WeakMap<Labels, number>();
  const idsOf = (wanted: Labels[]): number[] => wanted.flatMap((labels) => ids.get(labels) ?? []);

  async function readStreams(span?: TimeSpan): Promise<Labels[]> {
    let query = database.selectFrom('streams').selectAll();
    if (span) {
      query = query.where((stream) =>
        stream.exists(
          stream
            .selectFrom('events')
            .select('stream')
            .whereRef('stream', '=', 'streams.id')
            .where('time', '>=', span.start)
            .where('time', '<', span.end),
        ),
      );
    }
    return (await query.execute()).map(({ id, labels: json }) => {
      const labels = streams.get(id) ?? (JSON.parse(json) as Labels);
      streams.set(id, labels);
      ids.set(labels, id);
      return labels;
    });
  }

  return {
    streams: (span) => readStreams(span && storablePartOf(span)),

    async *scan(scan) {
      const wanted = new Set(scan.streams);
      const storable = { ...scan, ...storablePartOf(scan) };
      // The SQL may also return events of a stream that was created after the scan began. Those events are dropped.
      for await (const page of scanEvents(database, engine, storable, streams, idsOf(scan.streams))) {
        yield page.filter(({ stream }) => wanted.has(stream));
      }
    },

    async arrivals(after) {
      const head = await database.selectFrom('head').select('sequence').executeTakeFirstOrThrow();
      if (after === undefined || after >= head.sequence) return { entries: [], cursor: head.sequence };
      const cursor = Math.min(head.sequence, after + MAX_ARRIVALS);
      await readStreams();
      const events = database.selectFrom('events').select('sequence');
      const picked = events.where('sequence', '>', after).where('sequence', '<=', cursor);
      return { entries: await readEntries(database, picked, streams), cursor };
    },

    rollups: {
      covers: (measure, groupedBy) => isRolledUp(measure) && !groupedBy.some(isMetadata),
      totals: ({ measure, groups, spans }) =>
        readTotals(database, engine, measure, groups.map(idsOf), spans.map(storablePartOf)),
    },
  };
}
