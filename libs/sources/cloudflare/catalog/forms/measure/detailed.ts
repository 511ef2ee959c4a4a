// The tables that hold single events, and so can be filtered and grouped by anything. They reach back about a month.
import type { Condition } from '#libs/messages';
import type { MeasurePage, MeasureQuery } from '#libs/sources/kit';
import { MAX_ROWS } from '../../analytics/query.ts';
import { windowSeconds } from '../../analytics/window.ts';
import { is, type CloudflareDataset } from '../datasets/declaration.ts';
import { dimensionOf, isMerged, keyReader, toFilter } from './conditions.ts';
import {
  allOf,
  cellAt,
  numberAt,
  selectionSet,
  timeAt,
  type Batch,
  type Part,
  type RawRow,
  type Table,
} from './table.ts';
import { STEPS, stretchesOf, type Stretch } from './times.ts';

/** How many rows each zone and slice sends when rankings are merged. With this many, the result is seldom in doubt. */
const MERGE_DEPTH = 1000;
/** The most groups that are each counted by a filter of their own. */
const MAX_APART = 30;

/** The Free plan has no firewall totals. It has the sampled log, in which a row stands for `sampleInterval` events. */
export const SAMPLED_LOGS: Record<string, string> = { firewallEventsAdaptiveGroups: 'firewallEventsAdaptive' };

export function detailedTable(dataset: CloudflareDataset): Table {
  return {
    parts(query, batch) {
      const log = batch.isFree ? SAMPLED_LOGS[dataset.table] : undefined;
      if (log) return [sampledPart(dataset, log, query, batch)];
      return stretchesOf(query, dataset.steps ?? STEPS).flatMap((stretch) =>
        apartValues(dataset, query).map((fixed) => groupedPart(dataset, query, batch, stretch, fixed)),
      );
    },
  };
}

/**
 * The combinations of values that get a selection each, instead of being grouped by Cloudflare. That is also the only
 * way to a percentile of a merged group, such as all images, once the groups that matter are known.
 */
function apartValues(
  dataset: CloudflareDataset,
  { by, where, whole, boundaries }: MeasureQuery,
): Record<string, string>[] {
  return by.reduce<Record<string, string>[]>(
    (combinations, name) => {
      const dimension = dimensionOf(dataset, name);
      const leaders = where.findLast(({ field, op, not }) => field === name && op === 'is' && !not)?.values ?? [];
      const isWorthIt =
        whole && !boundaries && isMerged(dimension) && leaders.length * combinations.length <= MAX_APART;
      const keyOf = keyReader(dimension);
      // A condition can name a part of a group, or several groups. Only the groups' own keys are counted apart.
      const areKeys = leaders.every((value) => Object.hasOwn(dimension.values ?? {}, value) || keyOf(value) === value);
      const values = dimension.countedApart
        ? Object.keys(dimension.values ?? {})
        : isWorthIt && areKeys
          ? [...new Set(leaders)]
          : [];
      if (values.length === 0) return combinations;
      return combinations.flatMap((others) => values.map((value) => ({ ...others, [name]: String(value) })));
    },
    [{}],
  );
}

function filterOf(dataset: CloudflareDataset, where: Condition[], { filters }: Batch): object {
  const own = where.map((condition) => toFilter(dimensionOf(dataset, condition.field), condition));
  return { ...dataset.always, ...allOf([...filters, ...own]) };
}

function groupedPart(
  dataset: CloudflareDataset,
  query: MeasureQuery,
  batch: Batch,
  stretch: Stretch,
  fixed: Record<string, string>,
): Part {
  const { by, quantities, top } = query;
  const grouped = by.filter((name) => !Object.hasOwn(fixed, name)).map((name) => dimensionOf(dataset, name));
  const columns = [...grouped.map(({ column }) => column), ...(stretch.column ? [stretch.column] : [])];
  const isRanked = grouped.length > 0 && !stretch.column && !grouped.some(isMerged);
  const isSinglePage = batch.isAlone && windowSeconds(stretch.window) <= batch.widestSeconds;
  const depth =
    top === undefined ? (batch.isBulk ? MERGE_DEPTH : Infinity) : Math.max(top, isSinglePage ? 0 : MERGE_DEPTH);

  const keyReaders = by.map((name) => {
    const dimension = dimensionOf(dataset, name);
    const keyOf = keyReader(dimension);
    return (row: RawRow) => fixed[name] ?? keyOf(cellAt(row, `dimensions.${dimension.column}`));
  });
  const isAverage = (quantity: string): boolean => quantity.startsWith('avg.');
  return {
    selection: {
      dataset: dataset.table,
      window: stretch.window,
      fields: selectionSet([
        ...quantities,
        ...(quantities.some(isAverage) ? ['count'] : []),
        ...columns.map((column) => `dimensions.${column}`),
      ]),
      filter: filterOf(
        dataset,
        [...query.where, ...Object.entries(fixed).map(([name, value]) => is(name, value))],
        batch,
      ),
      orderBy: grouped.length > 0 ? `${quantities[0]?.replace('.', '_')}_DESC` : undefined,
      limit: isRanked && depth < MAX_ROWS ? depth : undefined,
    },
    interpret: (pages) =>
      pages.map(({ rows, full }): MeasurePage => ({
        cut: full ? (isRanked ? 'tail' : 'anywhere') : undefined,
        rows: rows.map((row) => ({
          keys: keyReaders.map((read) => read(row)),
          at: stretch.column ? timeAt(row, `dimensions.${stretch.column}`) : stretch.at,
          amounts: quantities.map(
            (quantity) => numberAt(row, quantity) * (isAverage(quantity) ? numberAt(row, 'count') : 1),
          ),
        })),
      })),
  };
}

function sampledPart(dataset: CloudflareDataset, log: string, query: MeasureQuery, batch: Batch): Part {
  const dimensions = query.by.map((name) => dimensionOf(dataset, name));
  const readers = dimensions.map((dimension) => ({ column: dimension.column, keyOf: keyReader(dimension) }));
  return {
    selection: {
      dataset: log,
      window: query.window,
      fields: selectionSet(['datetime', 'sampleInterval', ...dimensions.map(({ column }) => column)]),
      filter: filterOf(dataset, query.where, batch),
      orderBy: 'datetime_DESC',
    },
    interpret: (pages) =>
      pages.map(({ rows, full }) => ({
        cut: full ? 'anywhere' : undefined,
        rows: rows.map((row) => ({
          keys: readers.map(({ column, keyOf }) => keyOf(cellAt(row, column))),
          at: timeAt(row, 'datetime'),
          amounts: [numberAt(row, 'sampleInterval')],
        })),
      })),
  };
}
