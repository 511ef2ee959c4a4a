import stringify from 'safe-stable-stringify';
import type { Labels } from './store.ts';

export const ERROR = '__error__';
export const ERROR_DETAILS = '__error_details__';

export interface Grouping {
  mode: 'by' | 'without';
  labels: string[];
}

/** Turns a label set into a map key. Equal label sets give the same key, whatever the order of their labels. */
export const labelsKey = (labels: Labels): string => stringify(labels);

/** Returns a label's value, or '' if the label is absent. Inherited names such as `constructor` count as absent. */
export const labelIn = (labels: Labels, name: string): string => (Object.hasOwn(labels, name) && labels[name]) || '';

export const filterLabels = (labels: Labels, keep: (name: string, value: string) => boolean): Labels =>
  Object.fromEntries(Object.entries(labels).filter(([name, value]) => keep(name, value)));

export const regroup = (labels: Labels, grouping: Grouping): Labels =>
  filterLabels(labels, (name) => grouping.labels.includes(name) === (grouping.mode === 'by'));

/** Groups the items that have the same labels, and sorts the groups by their labels. */
export function groupByLabels<T>(items: Iterable<T>, labelsOf: (item: T) => Labels): { labels: Labels; items: T[] }[] {
  const groups = new Map<string, { labels: Labels; items: T[] }>();
  for (const item of items) {
    const labels = labelsOf(item);
    const key = labelsKey(labels);
    const group = groups.get(key) ?? { labels, items: [] };
    group.items.push(item);
    groups.set(key, group);
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
}
