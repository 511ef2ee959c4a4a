import { seededRandom } from '../../synthetic/random.ts';
import { floorTo, SECOND } from '../../synthetic/time.ts';
import { formatValue, type Labels, type Series } from '../query/promql/values.ts';
import { AHEAD_MS, KEPT_MS } from './background.ts';
import { HARMLESS } from './faults.ts';
import { operationMs, type Activity } from './story.ts';

const SCRAPE_MS = 30 * SECOND;
const BUCKETS = [0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, Infinity];
const DURATION = 'http_request_duration_seconds';

interface Request extends Record<'job' | 'route' | 'status' | 'client', string> {
  at: number;
  seconds: number;
}

const TARGETS = Object.entries({
  'game-api': 1,
  'auth-api': 1,
  'ranking-api': 1,
  'outbox-relay': 1,
  'score-worker': 2,
  [HARMLESS.downTarget]: 1,
}).flatMap(([job, replicas]) => Array.from({ length: replicas }, (_, at) => ({ job, instance: `${job}-${at + 1}` })));

export function buildMetrics(activities: Activity[], generatedAt: number): Series[] {
  const first = floorTo(generatedAt - KEPT_MS, SCRAPE_MS);
  const times = Array.from({ length: (KEPT_MS + AHEAD_MS) / SCRAPE_MS + 2 }, (_, at) => first + at * SCRAPE_MS);
  const requests = activities.flatMap(({ at, service: job, operation, fields }) => {
    if (!operation?.status) return [];
    const { name: route, status, steps } = operation;
    return { at, job, route, status: String(status), client: String(fields?.ip), seconds: operationMs(steps) / SECOND };
  });
  const routes = [...Map.groupBy(requests, ({ route }) => route).values()];
  return [
    ...routes.flatMap((own) => buildCounters(own, times)),
    ...TARGETS.flatMap((target) => buildGauges(target, times)),
  ];
}

/** Builds the counter series for one route. `requests` must be that route's requests, in order of time. */
function buildCounters(requests: Request[], times: number[]): Series[] {
  const { job = '', route = '' } = requests[0] ?? {};

  function counter(name: string, labels: Labels, amountOf: (request: Request) => number | boolean): Series {
    let [next, total] = [0, 0];
    const values = times.map((time) => {
      for (let due = requests[next]; due && due.at <= time; due = requests[++next]) total += Number(amountOf(due));
      return total;
    });
    return { labels: { __name__: name, job, instance: `${job}-1`, route, ...labels }, times, values };
  }

  const isThrottled = ({ status }: Request): boolean => status === '429';
  const statuses = new Set(requests.map(({ status }) => status));
  const clients = new Set(requests.filter(isThrottled).map(({ client }) => client));
  return [
    ...[...statuses].map((status) => counter('http_requests_total', { status }, (one) => one.status === status)),
    ...[...clients].map((client) =>
      counter('throttled_total', { client }, (one) => isThrottled(one) && one.client === client),
    ),
    ...BUCKETS.map((bound) =>
      counter(`${DURATION}_bucket`, { le: formatValue(bound) }, ({ seconds }) => seconds <= bound),
    ),
    counter(`${DURATION}_count`, {}, () => 1),
    counter(`${DURATION}_sum`, {}, ({ seconds }) => seconds),
  ];
}

function buildGauges(target: (typeof TARGETS)[number], times: number[]): Series[] {
  const gauge = (name: string, value: () => number): Series => ({
    labels: { __name__: name, ...target },
    times,
    values: times.map(value),
  });
  if (target.job === HARMLESS.downTarget) return [gauge('up', () => 0)];
  const random = seededRandom('memory', target.instance);
  const usual = 150e6 + random() * 200e6;
  return [gauge('up', () => 1), gauge('process_resident_memory_bytes', () => Math.round(usual + random() * 8e6))];
}
