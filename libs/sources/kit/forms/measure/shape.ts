// What kind of answer the figures make: none at all, a total, or a ranking.
import { isByScope, measureOf, type Plan } from './plan.ts';
import type { Measured } from './read.ts';

/** Whether the answer is the first group. If not, it is the total, and any groups are its detail. */
export function isRanking({ plan, total, groups }: Measured): boolean {
  const { order, top, compare, grain, count, having = [] } = plan.form;
  const isDetail = !!compare || !!grain || plan.lead === 'share' || isByScope(plan);
  return (
    !!groups && (!!order || !!top || !!count || having.length > 0 || !isDetail || total.figures[plan.lead] === null)
  );
}

/** Whether there is nothing to show but zeros and unknowns. A rate of zero is an answer. */
export function isEmpty({ plan, total, groups = [], points = [] }: Measured): boolean {
  const isBlank = ([name, value]: [string, number | null]): boolean => {
    const { per, of } = measureOf(plan.measures, name);
    return value === null || (value === 0 && !per && !of.kind);
  };
  return [total, ...groups, ...points].every(({ figures, before = {} }) =>
    [...Object.entries(figures), ...Object.entries(before)].every(isBlank),
  );
}

/** Whether the groups' figures add up to the total. The levels of intervals do not. */
export function hasShares({ measures, form }: Plan, name: string): boolean {
  const { adds = false, of } = measureOf(measures, name);
  return adds && (!of.kind || !!form.by?.length);
}
