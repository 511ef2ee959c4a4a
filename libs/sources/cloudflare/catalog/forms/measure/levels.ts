// R2 storage. Cloudflare measures each bucket and storage class now and then, and offers only the maximum of any
// group of measurements. So the measurements are read one by one, and the latest of each are added up here.
import { isoFromMillis, type MeasureQuery, type MeasureRow } from '#libs/sources/kit';
import { DAY_SECONDS, windowSeconds } from '../../analytics/window.ts';
import type { CloudflareDataset } from '../datasets/declaration.ts';
import { dimensionOf, keyReader, toFilter } from './conditions.ts';
import { DAY_MS } from './rounding.ts';
import { allOf, cellAt, numberAt, selectionSet, timeAt, type RawRow, type Table } from './table.ts';

const AMOUNTS: Record<string, string[]> = {
  size: ['max.payloadSize', 'max.metadataSize'],
  objects: ['max.objectCount'],
};
const SERIES = ['dimensions.bucketName', 'dimensions.storageClass'];
/** Hourly measurements of a hundred buckets fit in a page of this many days. */
const SLICE_DAYS = 4;

export function levelTable(dataset: CloudflareDataset): Table {
  return {
    parts(query) {
      const { window, boundaries, quantities, where } = query;
      const needsHistory = !!boundaries || quantities.some((quantity) => quantity.startsWith('growth.'));
      const lastDay = isoFromMillis(Math.max(Date.parse(window.from), Date.parse(window.to) - DAY_MS));
      const read = needsHistory ? window : { ...window, from: lastDay };
      const time = windowSeconds(read) > DAY_SECONDS ? 'datetimeHour' : 'datetime';
      const selection = {
        dataset: dataset.table,
        window: read,
        widestSeconds: SLICE_DAYS * DAY_SECONDS,
        fields: selectionSet([...Object.values(AMOUNTS).flat(), ...SERIES, `dimensions.${time}`]),
        filter: allOf(where.map((condition) => toFilter(dimensionOf(dataset, condition.field), condition))),
        orderBy: `${time}_DESC`,
      };
      return [
        {
          selection,
          interpret(pages) {
            const samples = pages.flatMap(({ rows }) =>
              rows.map((row) => ({ row, at: timeAt(row, `dimensions.${time}`) })),
            );
            const isCut = pages.some(({ full }) => full);
            return [{ rows: levelRows(dataset, query, samples), cut: isCut ? 'anywhere' : undefined }];
          },
        },
      ];
    },
  };
}

/** One row for each bucket, storage class and interval. An interval's growth starts where the one before it ended. */
function levelRows(
  dataset: CloudflareDataset,
  query: MeasureQuery,
  samples: { row: RawRow; at: number }[],
): MeasureRow[] {
  const { window, boundaries = [-Infinity, Infinity], by, quantities } = query;
  const dimensions = by.map((name) => dimensionOf(dataset, name));
  const series = Map.groupBy(
    samples.toSorted((a, b) => a.at - b.at),
    ({ row }) => SERIES.map((path) => cellAt(row, path)).join(' '),
  );
  return [...series.values()].flatMap((all) => {
    let previous = all[0];
    return [...Map.groupBy(all, ({ at }) => boundaries.findLastIndex((start) => start <= at))].flatMap(
      ([index, own]) => {
        const [first, last] = [previous, own.at(-1)];
        previous = last;
        if (!first || !last) return [];
        // A bucket that has not been measured for a day has been emptied or deleted.
        const isGone =
          last.at < Math.min(boundaries[index + 1] ?? Infinity, Date.parse(window.to)) - DAY_MS - 3_600_000;
        const amounts = quantities.map((quantity) => {
          const [kind, name = ''] = quantity.split('.');
          const level = ({ row }: typeof last): number =>
            (AMOUNTS[name] ?? []).reduce((sum, path) => sum + numberAt(row, path), 0);
          return (isGone ? 0 : level(last)) - (kind === 'growth' ? level(first) : 0);
        });
        const keys = dimensions.map((dimension) =>
          keyReader(dimension)(cellAt(last.row, `dimensions.${dimension.column}`)),
        );
        return { keys, at: last.at, amounts };
      },
    );
  });
}
