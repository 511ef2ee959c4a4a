import { labelIn } from '../labels.ts';
import { refuse, type Condition, type LogQuery, type Stage } from '../syntax/query.ts';
import type { LogEntry, Labels, LogStore, Scan, TimeSpan } from '../store.ts';
import { passes, type Row } from './pipeline.ts';

const MAX_REPLY_CHARS = 32_000_000;

export const selects = ({ matchers }: LogQuery, stream: Labels): boolean =>
  matchers.every(({ label, test }) => test(labelIn(stream, label)));

export async function selectStreams(store: LogStore, query: LogQuery, span?: TimeSpan): Promise<Labels[]> {
  return (await store.streams(span)).filter((stream) => selects(query, stream));
}

export const runStages = (entries: LogEntry[], { stages }: LogQuery): Row[] =>
  entries.map((entry) => ({ ...entry, parsed: {} })).filter((row) => passes(row, stages));

/** Pages of the rows that pass every stage. */
export async function* scanRows(
  store: LogStore,
  query: LogQuery,
  { start, end }: TimeSpan,
  direction: Scan['direction'],
): AsyncIterable<Row[]> {
  const streams = await selectStreams(store, query);
  if (streams.length === 0) return;
  for await (const entries of store.scan({ streams, start, end, direction, hints: scanHints(query.stages) })) {
    yield runStages(entries, query);
  }
}

/** The first `limit` rows, counted across all streams. */
export async function readRows(
  store: LogStore,
  query: LogQuery,
  { limit, direction, ...span }: TimeSpan & { limit: number; direction: Scan['direction'] },
): Promise<Row[]> {
  const rows: Row[] = [];
  let chars = 0;
  for await (const page of scanRows(store, query, span, direction)) {
    for (const row of page) {
      chars += row.line.length;
      if (chars > MAX_REPLY_CHARS) refuse(`These lines are too long to send at once. Set limit to ${rows.length}.`);
      if (rows.push(row) === limit) return rows;
    }
  }
  return rows;
}

function scanHints(stages: Stage[]): Scan['hints'] {
  // Once a label has been dropped, a filter on it says nothing about what is stored.
  const dropping = stages.findIndex(({ kind }) => kind === 'drop' || kind === 'keep');
  const faithful = dropping < 0 ? stages : stages.slice(0, dropping);
  return {
    substrings: stages.flatMap((stage) => (stage.kind === 'line' && stage.substring ? [stage.substring] : [])),
    labels: Object.fromEntries(faithful.flatMap((stage) => (stage.kind === 'filter' ? required(stage.condition) : []))),
  };
}

function required(condition: Condition): [label: string, value: string][] {
  if (condition.kind === 'and') return condition.parts.flatMap(required);
  return condition.kind === 'match' && condition.only ? [[condition.label, condition.only]] : [];
}
