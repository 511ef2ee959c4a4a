// Counts several kinds of one zone's events at once, for code that needs the figures and not an answer.
import type { Window } from '#libs/base';
import type { Condition } from '#libs/messages';
import { planMeasure, readMeasure } from '#libs/sources/kit';
import type { CloudflareApi, Zone } from '../../api.ts';
import { total, type CloudflareDataset } from '../datasets/declaration.ts';
import { detailedTable } from './detailed.ts';
import { openStore } from './store.ts';

export interface CountRequest<Kind extends string> {
  dataset: CloudflareDataset;
  /** The conditions of each count, by name. */
  kinds: Record<Kind, Condition[]>;
  windows: [Window] | [Window, Window];
}

/** The counts of the first window, and those of the second if there is one. */
export type Counts<Kind extends string> = Record<'now' | 'before', Record<Kind, number>>;

/** Every count of both windows goes in one query. */
export async function countEvents<Kind extends string>(
  api: CloudflareApi,
  zone: Zone,
  { dataset, kinds, windows }: CountRequest<Kind>,
): Promise<Counts<Kind>> {
  const names = Object.keys(kinds) as Kind[];
  const measures = names.map(
    (name) => [name, { en: name, ko: name, ...total('count', 'count', ...kinds[name]) }] as const,
  );
  const counted = { ...dataset, measures: Object.fromEntries(measures) };
  const plan = { ...planMeasure(counted, { of: dataset.name, show: names }, api.run, windows[0]), windows };
  const store = openStore(api, dataset, detailedTable(dataset), { zones: [zone], host: null });
  const { figures, before = {} } = (await readMeasure(api.run, plan, store)).total;
  const counts = (read: typeof figures): Record<Kind, number> =>
    Object.fromEntries(names.map((name) => [name, read[name] ?? 0])) as Record<Kind, number>;
  return { now: counts(figures), before: counts(before) };
}
