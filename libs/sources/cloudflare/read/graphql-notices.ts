// Records what a GraphQL query covered, and notes what its result may be missing.
import { isRecord } from '#libs/base';
import { isoFromSeconds, type Run } from '#libs/sources/kit';
import { markUnsettled } from '../catalog/caveats.ts';
import type { Dataset, GraphqlRead } from '../catalog/rules/index.ts';
import { NOTICES } from './http/notices.ts';

/**
 * The highest limit that counts as a ranking. A query with a higher limit is assumed to want every row, so reaching its
 * limit makes the answer incomplete.
 */
const MAX_TOP_ROWS = 999;
const RANKING = /^(?:count|(?:sum|avg|max|min|uniq|quantiles|ratio)_\w+)_(?:ASC|DESC)$|^date\w*_DESC$/;

/** Records the windows that a query really covered. */
export function recordWindows(run: Run, { datasets }: GraphqlRead): void {
  const now = Date.parse(run.asOf);
  for (const span of datasets.flatMap(({ spans }) => spans)) {
    run.window({
      from: toWholeSecond(span.from),
      to: toWholeSecond(span.from < now ? Math.min(span.to, now) : span.from),
    });
  }
}

export function noteUnsettled(run: Run, { datasets }: GraphqlRead): void {
  for (const span of datasets.flatMap(({ spans }) => spans)) markUnsettled(run, span);
}

/**
 * Adds notes for truncated rows and absent zones. Otherwise a program could unknowingly sum truncated rows, or count an
 * absent zone as zero.
 */
export function noteMissingRows(run: Run, { datasets, zoneIds }: GraphqlRead, data: unknown): void {
  for (const dataset of datasets) {
    const { name, limit, path } = dataset;
    const lists = valuesAt(data, path);
    if (limit && lists.some((rows) => Array.isArray(rows) && rows.length >= limit)) {
      if (isRanking(dataset, limit)) run.notice(NOTICES.topRows(name, limit));
      else run.incomplete(NOTICES.limitFilled(name, limit));
    }
  }
  const scopes = new Set(datasets.map(({ path }) => path.slice(0, -1).join('.')));
  const answered = [...scopes].flatMap((scope) => valuesAt(data, scope.split('.')).flat()).length;
  if (scopes.size > 0 && answered < zoneIds.length) run.incomplete(NOTICES.zonesMissing(zoneIds.length - answered));
}

function isRanking({ orderBy = '' }: Dataset, limit: number): boolean {
  return limit <= MAX_TOP_ROWS && RANKING.test(orderBy);
}

function valuesAt(data: unknown, path: string[]): unknown[] {
  return path.reduce<unknown[]>(
    (values, key) => values.flat().map((value) => (isRecord(value) ? value[key] : undefined)),
    [data],
  );
}

const toWholeSecond = (epochMs: number): string => isoFromSeconds(Math.floor(epochMs / 1_000));
