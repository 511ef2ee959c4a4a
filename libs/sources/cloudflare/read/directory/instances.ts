// Reads from all the configured instances, and joins their results.
import { z } from 'zod';
import { OpsError, type Phrase } from '#libs/base';
import type { Run } from '#libs/sources/kit';
import { SOURCE, type Connection } from '../http/connection.ts';
import { NOTICES } from '../http/notices.ts';

const Rows = z.array(z.looseObject({ id: z.string() }));

/** Asks every instance, and throws only when none answers. */
export async function tryEachInstance<Value>(
  run: Run,
  connections: Connection[],
  read: (connection: Connection) => Promise<Value>,
): Promise<{ values: Value[]; failures: Phrase[] }> {
  run.requireGrant(SOURCE);
  const outcomes = await Promise.allSettled(connections.map(read));
  const values = outcomes.filter((outcome) => outcome.status === 'fulfilled').map(({ value }) => value);
  const failures = connections.flatMap(({ instance }, index) => {
    const outcome = outcomes[index];
    if (outcome?.status !== 'rejected') return [];
    if (values.length === 0 || !(outcome.reason instanceof OpsError)) throw outcome.reason;
    return NOTICES.instanceFailed(instance, outcome.reason.phrase);
  });
  return { values, failures };
}

/** Reads from every instance. If an instance fails, the answer is marked incomplete. */
export async function readEachInstance<Value>(
  run: Run,
  connections: Connection[],
  read: (connection: Connection) => Promise<Value>,
): Promise<Value[]> {
  const { values, failures } = await tryEachInstance(run, connections, read);
  for (const failure of failures) run.incomplete(failure);
  return values;
}

/** Drops items with a repeated id. When two instances reach the same item, the instance configured first serves it. */
export function uniqueById<Item extends { id: string }>(items: Item[]): Item[] {
  const ids = new Set<string>();
  return items.filter(({ id }) => !ids.has(id) && ids.add(id));
}

/** Joins the rows that the instances returned for one list, dropping any row that an earlier instance also returned. */
export function withoutRepeats(lists: unknown[][]): unknown[] {
  return lists.length === 1 ? lists.flat() : uniqueById(Rows.parse(lists.flat()));
}

export function findConnection(connections: Connection[], instance: string | undefined): Connection {
  const connection = connections.find((one) => instance === undefined || one.instance === instance);
  if (!connection) throw new Error('No such Cloudflare instance');
  return connection;
}
