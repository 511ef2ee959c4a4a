import { randomOf } from '../../cloudflare/random.ts';
import { floorTo, SECOND } from '../../cloudflare/time.ts';
import type { Labels, Series } from '../promql/values.ts';
import { AHEAD_MS, KEPT_MS } from './background.ts';
import { HARMLESS } from './faults.ts';
import { durationOf, type Activity } from './story.ts';

const SCRAPE_MS = 30 * SECOND;
const BUCKETS = ['0.025', '0.05', '0.1', '0.25', '0.5', '1', '2.5', '5', '+Inf'];
const DURATION = 'http_request_duration_seconds';

export const TARGETS = Object.entries({
  'game-api': 1,
  'auth-api': 1,
  'ranking-api': 1,
  'outbox-relay': 1,
  'score-worker': 2,
  [HARMLESS.downTarget]: 1,
}).flatMap(([job, replicas]) => Array.from({ length: replicas }, (_, at) => ({ job, instance: `${job}-${at + 1}` })));

export function metricsOf(activities: Activity[], toldAt: number): Series[] {
  const first = floorTo(toldAt - KEPT_MS, SCRAPE_MS);
  const times = Array.from({ length: (KEPT_MS + AHEAD_MS) / SCRAPE_MS + 2 }, (_, at) => first + at * SCRAPE_MS);
  const counters = new Map<string, Series>();

  function add(at: number, labels: Labels, amount: number): void {
    const key = Object.values(labels).join();
    const series = counters.get(key) ?? { labels, times, values: times.map(() => 0) };
    const scrape = Math.ceil((at - first) / SCRAPE_MS);
    series.values[scrape] = (series.values[scrape] ?? 0) + amount;
    counters.set(key, series);
  }

  for (const { at, service: job, operation, fields } of activities) {
    if (!operation?.status) continue;
    const own = { job, instance: `${job}-1`, route: operation.name };
    const seconds = durationOf(operation.steps) / SECOND;
    add(at, { __name__: 'http_requests_total', ...own, status: String(operation.status) }, 1);
    add(at, { __name__: `${DURATION}_count`, ...own }, 1);
    add(at, { __name__: `${DURATION}_sum`, ...own }, seconds);
    for (const le of BUCKETS) add(at, { __name__: `${DURATION}_bucket`, ...own, le }, seconds > Number(le) ? 0 : 1);
    if (operation.status === 429) add(at, { __name__: 'throttled_total', ...own, client: String(fields?.ip) }, 1);
  }
  for (const series of counters.values()) {
    let total = 0;
    series.values = series.values.map((amount) => (total += amount));
  }
  return [...counters.values(), ...TARGETS.flatMap((target) => gaugesOf(target, times))];
}

function gaugesOf(target: (typeof TARGETS)[number], times: number[]): Series[] {
  const gauge = (name: string, value: () => number): Series => ({
    labels: { __name__: name, ...target },
    times,
    values: times.map(value),
  });
  if (target.job === HARMLESS.downTarget) return [gauge('up', () => 0)];
  const random = randomOf('memory', target.instance);
  const usual = 150e6 + random() * 200e6;
  return [gauge('up', () => 1), gauge('process_resident_memory_bytes', () => Math.round(usual + random() * 8e6))];
}
