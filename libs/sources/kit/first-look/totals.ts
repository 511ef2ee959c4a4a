// Reads a symptom's totals by some fields, now and before, for the drill-down.
import { OpsError } from '#libs/base';
import type { Condition } from '#libs/messages';
import type { Query, Term } from '../forms/measure/dataset.ts';
import type { Counts } from './drill-step.ts';
import type { Slice } from './finding.ts';
import { windowOf, type Result, type Span } from './reading.ts';
import { sum } from './score.ts';
import { batchesOf, batchOf } from './series.ts';
import type { Symptom } from './symptom.ts';

/** How many values of a field are read. One that holds a change in the whole is nearly always among them. */
const TOP = 200;

/** The two periods that are compared, and the amounts of all their events. */
export interface Comparison {
  symptom: Symptom;
  periods: Record<keyof Counts, Span>;
  whole: Counts;
}

/** The amounts of one list, by the JSON of their keys. A group that is not in it has at most `most`. */
interface List {
  amounts: Map<string, number>;
  most: number;
}

export interface TotalsRequest {
  queries: Query[];
  groupsOf(results: (query: Query) => Result): { keys: string[]; counts: Counts }[] | OpsError;
}

export function conditionsOf(slice: Slice): Condition[] {
  return Object.entries(slice).map(([field, value]) => ({ field, op: 'is', values: [value] }));
}

export function requestTotals({ symptom, periods, whole }: Comparison, slice: Slice, by: string[]): TotalsRequest {
  const { of, per, direction } = symptom;
  const queriesFor = (span: Span): Map<string, Query> =>
    new Map(
      [...batchesOf([symptom])].map(([key, { where, quantities }]) => [
        key,
        { window: windowOf(span), where: [...where, ...conditionsOf(slice)], by, quantities, whole: false, top: TOP },
      ]),
    );
  const queries = { now: queriesFor(periods.now), before: queriesFor(periods.before) };
  const all = [...queries.now.values(), ...queries.before.values()];

  function groupsOf(results: (query: Query) => Result): ReturnType<TotalsRequest['groupsOf']> {
    const failure = all.map(results).find((result) => result instanceof OpsError);
    if (failure) return failure;
    const list = (period: keyof Counts, term: Term | undefined): List => {
      const query = term && queries[period].get(batchOf(term));
      return query
        ? listOf(results(query), query.quantities.indexOf(term.quantity))
        : { amounts: new Map(), most: whole[period].total };
    };
    const [bad, total, badBefore, totalBefore] = [
      list('now', of),
      list('now', per),
      list('before', of),
      list('before', per),
    ];

    // What a cut list leaves out is unknown, and not zero. It is given the amount that speaks least for a change.
    const ids = (direction === 'up' ? bad : badBefore).amounts.keys();
    return [...ids].map((id) => {
      const at = ({ amounts, most }: List): number => amounts.get(id) ?? most;
      const now = { bad: at(bad), total: at(total) };
      const before = { bad: at(badBefore), total: at(totalBefore) };
      // A share cannot be bounded when its total is unknown. It is then taken to have been as usual.
      if (per && !totalBefore.amounts.has(id) && !badBefore.amounts.has(id))
        before.bad = (before.total * whole.before.bad) / whole.before.total;
      if (per && !total.amounts.has(id) && direction === 'down') now.total = 0;
      return { keys: JSON.parse(id) as string[], counts: { now, before } };
    });
  }
  return { queries: all, groupsOf };
}

function listOf(result: Result, column: number): List {
  const pages = result instanceof OpsError ? [] : result;
  const amounts = new Map<string, number>();
  for (const row of pages.flatMap(({ rows }) => rows)) {
    const id = JSON.stringify(row.keys);
    amounts.set(id, (amounts.get(id) ?? 0) + (row.amounts[column] ?? 0));
  }
  return { amounts, most: sum(pages.map(({ cut, rows }) => (cut ? (rows.at(-1)?.amounts[column] ?? 0) : 0))) };
}
