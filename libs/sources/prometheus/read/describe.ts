import { listNames } from '#libs/sources/kit';
import type { PrometheusApi } from '../catalog/api.ts';

const METRIC_CHARS = 420;
/**
 * Matches the metrics that every exporter reports about itself. They are left out, because models already know them.
 */
const BUILT_IN = /^(?:go|process|prometheus|promhttp|scrape|net_conntrack)_|_created$/;

export async function describe(api: PrometheusApi): Promise<string[]> {
  const recent = { hours: 6 };
  const [metrics, labels, jobs] = await Promise.all([
    api.metrics(recent),
    api.labels(recent),
    api.values('job', recent),
  ]);
  const labelNames = labels.values.filter((name) => name !== '__name__');
  return [
    listNames('Prometheus metrics', outline(metrics.values), METRIC_CHARS),
    listNames('Labels', labelNames, 130),
    listNames('job', jobs.values, 70),
  ];
}

/**
 * Shortens a list of metric names. Each histogram is named once. The largest groups with a common prefix are replaced
 * by a wildcard, such as `node_*`, until the list fits.
 */
function outline(metrics: string[]): string[] {
  const known = new Set(metrics);
  const isHistogramPart = (name: string): boolean =>
    !name.endsWith('_bucket') && known.has(`${name.replace(/_(?:sum|count)$/, '')}_bucket`);
  const own = metrics.filter((name) => !BUILT_IN.test(name) && !isHistogramPart(name));
  const families = Map.groupBy(own, (name) => name.split('_')[0]);
  const countChars = (names: string[]): number => names.join(' ').length + 1;

  let chars = countChars(own);
  for (const [prefix, names] of [...families].sort(([, a], [, b]) => b.length - a.length)) {
    if (chars <= METRIC_CHARS || names.length === 1) break;
    const family = [`${prefix}_*`];
    families.set(prefix, family);
    chars -= countChars(names) - countChars(family);
  }
  return [...families.values()].flat();
}
