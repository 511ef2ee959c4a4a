// A store for screening many zones. Cloudflare takes only two selections for each of ten zones in a call. So all the
// queries of one period share a selection, grouped by the fields of their conditions, which are then applied here.
import type { Condition } from '#libs/messages';
import type { MeasureQuery, MeasureRow, MeasureStore } from '#libs/sources/kit';
import type { CloudflareDataset } from '../../datasets/declaration.ts';
import { dimensionOf, toTest } from '../../measure/conditions.ts';

/** The queries must have no grouping but time, and their quantities must add up. */
export function screeningStore(store: MeasureStore, dataset: CloudflareDataset): MeasureStore {
  return {
    async read(queries) {
      const by = [...new Set(queries.flatMap(({ where }) => where.map(({ field }) => field)))];
      const quantities = [...new Set(queries.flatMap((query) => query.quantities))];
      // The store sends selections that are alike only once, but would still interpret each.
      const shared = new Map(queries.map((query) => [periodOf(query), { ...query, where: [], by, quantities }]));
      const results = await store.read([...shared.values()]);

      return queries.map((query) => {
        const tests = query.where.map((condition) => rowTest(dataset, condition, by.indexOf(condition.field)));
        const columns = query.quantities.map((quantity) => quantities.indexOf(quantity));
        return (results[[...shared.keys()].indexOf(periodOf(query))] ?? []).map((page) => ({
          ...page,
          rows: page.rows
            .filter((row) => tests.every((test) => test(row)))
            .map(({ at, amounts }) => ({ keys: [], at, amounts: columns.map((column) => amounts[column] ?? 0) })),
        }));
      });
    },
  };
}

function periodOf({ window }: MeasureQuery): string {
  return `${window.from} ${window.to}`;
}

function rowTest(dataset: CloudflareDataset, condition: Condition, column: number): (row: MeasureRow) => boolean {
  const dimension = dimensionOf(dataset, condition.field);
  const { absent = '' } = dimension;
  const test = toTest(dimension, condition);
  return ({ keys }) => test(typeof absent === 'number' ? Number(keys[column]) : keys[column] || absent);
}
