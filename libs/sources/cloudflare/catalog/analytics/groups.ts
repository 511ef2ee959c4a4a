// Counts traffic by a dimension, such as requests by country, and merges the zones' counts into totals and rankings.
import { z } from 'zod';
import type { CloudflareApi } from '../api.ts';
import { sumBy } from '../kit/scan.ts';
import type { Page, Selection } from './query.ts';
import { scanAnalytics, type AnalyticsCoverage, type Question } from './scan.ts';

export const DEFAULT_TOP = 10;
const MAX_TOP = 1000;
/**
 * How many rows to read for each zone and time slice when their rankings are merged. With this many rows, the merged
 * ranking is seldom approximate.
 */
const MERGE_DEPTH = 1000;

export const topParam = { top: z.int().min(1).max(MAX_TOP).optional() };

/** The amounts for one value of a dimension. Cloudflare has already scaled them for sampling. */
export interface Group {
  key: string;
  count: number;
  bytes: number;
}

const GroupRow = z
  .object({
    count: z.number(),
    sum: z.object({ edgeResponseBytes: z.number() }).optional(),
    dimensions: z.record(z.string(), z.union([z.string(), z.number()])).default({}),
  })
  .transform(({ count, sum, dimensions }) => ({
    key: Object.values(dimensions).join(),
    count,
    bytes: sum?.edgeResponseBytes ?? 0,
  }));

export function countsBy(dataset: string, dimension: string, filter?: object): Selection<Group> {
  return { dataset, filter, fields: `count dimensions { ${dimension} }`, row: GroupRow };
}

/**
 * Selects the requests and bytes of visitors only, as the dashboard does. Workers subrequests, health checks and purges
 * are left out.
 */
export function visitorsBy(dimension: string | null, filter?: object): Selection<Group> {
  return {
    dataset: 'httpRequestsAdaptiveGroups',
    filter: { requestSource: 'eyeball', ...filter },
    fields: `count sum { edgeResponseBytes }${dimension === null ? '' : ` dimensions { ${dimension} }`}`,
    row: GroupRow,
  };
}

/** Merges the pages into one group for each key, with the highest count first. */
export function merge(pages: Page<Group>[]): Group[] {
  const rows = pages.flatMap((page) => page.rows);
  return [...Map.groupBy(rows, ({ key }) => key)]
    .map(([key, groups]) => ({ key, ...sumGroups(groups) }))
    .sort((a, b) => b.count - a.count || a.key.localeCompare(b.key));
}

/** Every zone that was read, with its merged groups. */
export function byZone(pages: Page<Group>[]): { zone: string; groups: Group[] }[] {
  return [...Map.groupBy(pages, ({ zone }) => zone)]
    .map(([zone, own]) => ({ zone, groups: merge(own) }))
    .sort((a, b) => a.zone.localeCompare(b.zone));
}

export function sumGroups(groups: Group[]): Omit<Group, 'key'> {
  return { count: sumBy(groups, ({ count }) => count), bytes: sumBy(groups, ({ bytes }) => bytes) };
}

export function percentOf(part: number, whole: number): number {
  return whole === 0 ? 0 : (part / whole) * 100;
}

/** Ranks a dimension's values by count. The dimension may have more values than Cloudflare returns. */
export async function scanTop(
  api: CloudflareApi,
  question: Question,
  top: number,
  selection: Selection<Group>,
  onFreePlan?: Selection<Group>,
): Promise<AnalyticsCoverage & { total: number; leaders: Group[] }> {
  const several = question.scope.zones.length > 1;
  const { pages, ...coverage } = await scanAnalytics(api, question, ({ free, split }) => {
    if (free && onFreePlan !== undefined) return onFreePlan;
    return { ...selection, orderBy: 'count_DESC', limit: several || split ? MERGE_DEPTH : top, withTotal: true };
  });
  if (!isExactTop(pages, top)) {
    api.run.incomplete({
      en: 'This ranking is approximate: it merges partial lists, so counts may be low and the order may differ. One zone over up to 30 days is usually exact.',
      ko: '일부만 받은 목록을 합친 근사 순위입니다. 수치가 실제보다 적거나 순서가 다를 수 있습니다. 존 하나를 30일 이내로 조회하면 대개 정확합니다.',
    });
  }
  const total = sumBy(pages, (page) => Math.max(page.total, sumGroups(page.rows).count));
  return { ...coverage, total, leaders: merge(pages).slice(0, top) };
}

/**
 * Whether a ranking that is merged from truncated pages is certainly right. A key that is missing from a full page may
 * have a count there as high as that page's last row. The ranking is exact when no top key is missing from a full page,
 * and such unseen counts could not lift any other key above a top key.
 */
export function isExactTop(pages: Page<Group>[], top: number): boolean {
  let hiddenFromUnseen = 0;
  const ruledOut = new Map<string, number>();
  for (const { rows } of pages.filter(({ full }) => full)) {
    const floor = rows.at(-1)?.count ?? 0;
    hiddenFromUnseen += floor;
    for (const { key } of rows) ruledOut.set(key, (ruledOut.get(key) ?? 0) + floor);
  }
  const hidden = ({ key }: Group): number => hiddenFromUnseen - (ruledOut.get(key) ?? 0);

  const groups = merge(pages);
  const lastPlace = groups[top - 1]?.count ?? 0;
  return (
    hiddenFromUnseen <= lastPlace &&
    groups.every((group, place) => (place < top ? hidden(group) === 0 : group.count + hidden(group) <= lastPlace))
  );
}
