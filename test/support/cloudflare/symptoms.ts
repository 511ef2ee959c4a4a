// Measures a symptom straight from the demo's rows, for the tests of its incidents.
import { SLICE_COLUMNS } from '#demo';

/** How much one request adds to each symptom. */
const AMOUNTS = {
  errors: (row) => Number(row.edgeResponseStatus >= 500),
  surge: () => 1,
  drop: () => -1,
  latency: (row) => row.originResponseDurationMs,
  cache: (row) => -Number(row.cacheStatus === 'hit'),
  blocks: (row) => Number(row.securityAction === 'block'),
};

/** How much of a symptom the rows have, inside a slice and outside it. More is worse. */
export function amounts(rows, { symptom, slice, implied }) {
  const values = Object.entries({ ...slice, ...implied });
  const sums = { inside: 0, outside: 0 };
  for (const row of rows) {
    const isInside = values.every(([dimension, value]) => String(row[SLICE_COLUMNS[dimension]]) === value);
    sums[isInside ? 'inside' : 'outside'] += row.count * AMOUNTS[symptom](row);
  }
  return sums;
}
