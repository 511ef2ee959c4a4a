import { z } from 'zod';
import { eventHash, type Link } from './chain.ts';
import { describe, type Event } from './event.ts';
import { rollUp } from './rollups.ts';
import { chunked, type Database, type EventRow } from './schema.ts';

const QUESTION_CHARS = 300;
/**
 * How far in the future an event may be dated. A publisher's clock may run ahead, but an event dated next year would
 * delay the removal of old events.
 */
const MAX_AHEAD_MS = 3_600_000;

/** The suffix of the id of the event that records a request's question. */
const ASKED = ':question:asked';
const Asked = z.object({ text: z.string().optional() });

/** The hash chain of events, which one writer has locked for the length of one transaction. */
export interface Chain {
  database: Database;
  /** Adds events to the chain, and skips the events that are stored already. */
  append: (events: Event[]) => Promise<void>;
}

/** Runs `work` in one transaction that locks the chain, and resolves once the transaction is committed. */
export function withChain<T>(
  database: Database,
  key: Buffer,
  work: (chain: Chain) => Promise<T>,
  now: () => number = Date.now,
): Promise<T> {
  return database.transaction().execute(async (transaction) => {
    // Updating the head locks it, so that replicas take turns and events commit in order of sequence.
    let head: Link = await transaction
      .updateTable('head')
      .set((row) => ({ sequence: row.ref('sequence') }))
      .returningAll()
      .executeTakeFirstOrThrow();

    async function append(events: Event[]): Promise<void> {
      for (const chunk of chunked(events)) {
        const streamId = await streamsIn(transaction);
        const rows: EventRow[] = [];
        for (const event of await unstored(transaction, chunk)) {
          const { labels, columns } = describe(event);
          const sequence = head.sequence + 1;
          const row = {
            sequence,
            time: storedTime(event, sequence, now()),
            stream: await streamId(labels),
            ...columns,
          };
          head = { sequence, hash: eventHash(key, head, row, labels) };
          rows.push({ hash: head.hash, ...row });
        }
        if (rows.length === 0) continue;
        await transaction.insertInto('events').values(rows).execute();
        await transaction.updateTable('head').set(head).execute();
        await rollUp(transaction, rows, 1);
      }
    }
    return work({ database: transaction, append });
  });
}

/**
 * Returns an event's time in nanoseconds. Clients page by time, so each event gets its own nanosecond within its
 * millisecond. The first nanosecond is never used, which reading/totals.ts relies on.
 */
function storedTime({ at }: Event, sequence: number, now: number): bigint {
  const millis = Math.max(0, Math.min(Date.parse(at), now + MAX_AHEAD_MS));
  return BigInt(millis) * 1_000_000n + BigInt(1 + (sequence % 999_999));
}

/** Returns a function that gives the id of the stream with the given labels, and adds the stream if it is new. */
async function streamsIn(database: Database): Promise<(labels: string) => Promise<number>> {
  const streams = await database.selectFrom('streams').selectAll().execute();
  const ids = new Map(streams.map(({ id, labels }) => [labels, id]));
  return async (labels) => {
    const known = ids.get(labels);
    if (known !== undefined) return known;
    const id = Math.max(0, ...ids.values()) + 1;
    await database.insertInto('streams').values({ id, labels }).execute();
    ids.set(labels, id);
    return id;
  };
}

/**
 * Drops the events that are stored already. Also copies a request's question into its `outcome` events, since LogQL has
 * no joins.
 */
async function unstored(database: Database, events: Event[]): Promise<Event[]> {
  const stored = await database
    .selectFrom('events')
    .select((row) => [
      'id',
      'request_id',
      row.case().when('id', 'like', `%${ASKED}`).then(row.ref('line')).end().as('question'),
    ])
    .where('request_id', 'in', [...new Set(events.map(({ requestId }) => requestId))])
    .execute();
  const ids = new Set(stored.map(({ id }) => id));
  const questions = new Map<string, unknown>();
  for (const { id, requestId, detail } of events) if (id.endsWith(ASKED)) questions.set(requestId, detail);
  for (const { request_id, question } of stored) if (question) questions.set(request_id, JSON.parse(question));

  return events.flatMap((event) => {
    if (ids.has(event.id)) return [];
    ids.add(event.id);
    if (event.kind !== 'outcome') return [event];
    const text = Asked.safeParse(questions.get(event.requestId)).data?.text;
    const question = text?.trim().replace(/\s+/g, ' ').slice(0, QUESTION_CHARS).toWellFormed();
    return [{ ...event, detail: { question, ...event.detail } }];
  });
}
