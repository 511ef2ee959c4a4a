// The hourly and daily totals of a zone's traffic. Only they count unique visitors, and the daily ones reach back far
// longer than single requests do. They cannot be filtered, but a row has breakdowns by a few dimensions.
import { isDeepStrictEqual } from 'node:util';
import type { Window } from '#libs/base';
import type { Condition } from '#libs/messages';
import { isoFromMillis, type MeasureQuery, type MeasureRow } from '#libs/sources/kit';
import { DAY_SECONDS } from '../../analytics/window.ts';
import { BYTES, CACHE_HIT, CACHED_BODY, PAGE_VIEW, THREATS, UNIQUES } from '../datasets/traffic-measures.ts';
import { traffic } from '../datasets/traffic.ts';
import { dimensionOf, keyReader, toTest } from './conditions.ts';
import { cellAt, numberAt, rowsAt, selectionSet, timeAt, type Part, type RawRow, type Table } from './table.ts';
import { stretchesOf } from './times.ts';

type Paths = Record<string, string>;

/** The totals that a row has: for each set of conditions, where each quantity is. */
const TOTALS: [Condition[], Paths][] = [
  [
    [],
    {
      count: 'sum.requests',
      [BYTES]: 'sum.bytes',
      'sum.edgeRequestBytes': 'sum.edgeRequestBytes',
      [UNIQUES]: UNIQUES,
      [THREATS]: THREATS,
    },
  ],
  [[CACHE_HIT], { count: 'sum.cachedRequests' }],
  [[CACHED_BODY], { [BYTES]: 'sum.cachedBytes' }],
  [PAGE_VIEW, { count: 'sum.pageViews' }],
];

/** A query for any of these selects them all. Queries for several measures are then alike, and are sent once. */
const SUMS = TOTALS.flatMap(([, paths]) => Object.values(paths)).filter((path) => path !== UNIQUES);

const REQUESTS = { count: 'requests' };
/** The breakdowns, by the column that they stand in for. */
const BREAKDOWNS: Record<string, { list: string; key?: string; paths: Paths }> = {
  clientCountryName: { list: 'sum.countryMap', paths: { ...REQUESTS, [BYTES]: 'bytes' } },
  edgeResponseContentTypeName: { list: 'sum.contentTypeMap', paths: { ...REQUESTS, [BYTES]: 'bytes' } },
  edgeResponseStatus: { list: 'sum.responseStatusMap', paths: REQUESTS },
  clientSSLProtocol: { list: 'sum.clientSSLMap', paths: REQUESTS },
  clientRequestHTTPProtocol: { list: 'sum.clientHTTPVersionMap', key: 'clientHTTPProtocol', paths: REQUESTS },
};

interface Layout {
  fields: string[];
  rowsOf(row: RawRow): MeasureRow[];
}

/** Finds a query's amounts in a row of totals. Returns undefined if they are not there. */
export function layoutOf({
  where,
  by,
  quantities,
}: Pick<MeasureQuery, 'where' | 'by' | 'quantities'>): Layout | undefined {
  const pathsIn = (paths: Paths = {}): string[] | undefined =>
    quantities.every((quantity) => paths[quantity]) ? quantities.map((quantity) => paths[quantity] ?? '') : undefined;
  const totals = by.length === 0 && pathsIn(TOTALS.find(([conditions]) => isDeepStrictEqual(conditions, where))?.[1]);
  if (totals) {
    return {
      fields: totals.every((path) => SUMS.includes(path)) ? SUMS : totals,
      rowsOf: (row) => [{ keys: [], amounts: totals.map((path) => numberAt(row, path)) }],
    };
  }

  const [column = '', ...others] = new Set(
    [...where.map(({ field }) => field), ...by].map((name) => dimensionOf(traffic, name).column),
  );
  const { list = '', key = column, paths } = BREAKDOWNS[column] ?? {};
  const amounts = others.length === 0 && pathsIn(paths);
  if (!amounts) return undefined;
  const tests = where.map((condition) => toTest(dimensionOf(traffic, condition.field), condition));
  const keyReaders = by.map((name) => keyReader(dimensionOf(traffic, name)));
  return {
    fields: [key, ...amounts].map((field) => `${list}.${field}`),
    rowsOf: (row) =>
      rowsAt(row, list)
        .filter((item) => tests.every((test) => test(cellAt(item, key))))
        .map((item) => ({
          keys: keyReaders.map((keyOf) => keyOf(cellAt(item, key))),
          amounts: amounts.map((path) => numberAt(item, path)),
        })),
  };
}

export type Rollup = 'hourly' | 'daily';

export function rollupTable(rollup: Rollup, options: Pick<Table, 'fit' | 'timezone'>): Table {
  const daily = rollup === 'daily';
  const minutes = daily ? 1440 : 60;
  return {
    ...options,
    finestMinutes: minutes,
    parts(query) {
      const layout = layoutOf(query);
      if (!layout) throw new Error('The totals were chosen for a query that they cannot answer');
      return stretchesOf(query, { [daily ? 'date' : 'datetime']: minutes }).map(({ window, column, at }): Part => ({
        selection: {
          dataset: daily ? 'httpRequests1dGroups' : 'httpRequests1hGroups',
          daily,
          window: daily ? toEndOfDay(window) : window,
          fields: selectionSet([...layout.fields, ...(column ? [`dimensions.${column}`] : [])]),
        },
        interpret: (pages) =>
          pages.map(({ rows, full }) => ({
            cut: full ? 'anywhere' : undefined,
            rows: rows.flatMap((row) =>
              layout.rowsOf(row).map((each) => ({ ...each, at: column ? timeAt(row, `dimensions.${column}`) : at })),
            ),
          })),
      }));
    },
  };
}

/** A window that ends now takes in the running day. */
function toEndOfDay({ from, to }: Window): Window {
  const day = DAY_SECONDS * 1000;
  return { from, to: isoFromMillis(Math.ceil(Date.parse(to) / day) * day) };
}
