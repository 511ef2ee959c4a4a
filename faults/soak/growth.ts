import { percentile } from '../../bench/measure.ts';
import type { Breaches } from '../verdict/checks.ts';
import type { Sample } from './sample.ts';

/** From the third quarter of the run to the last. A heap breathes by about this much. */
const MAX_MEMORY_GROWTH = 1.1;
/** A month's token budget is kept longest. */
const MAX_TTL_SECONDS = 70 * 24 * 3_600;
/** The second half of the run against the first, for each request. */
const MAX_BYTES_GROWTH = 1.25;
/** No family has more: a change has up to five messages in Slack, and one in ten requests is a change. */
const MAX_KEYS_PER_REQUEST = 1.5;
/** Work in hand, at a rate that the services keep up with. */
const MAX_IN_HAND = 100;

/** The keys that never expire, with the most members that each may have after so many requests. */
const BOUNDS: Record<string, (requests: number) => number> = {
  writable: () => 1,
  'api-keys': () => 10,
  'api-key-names': () => 10,
  deadlines: () => MAX_IN_HAND,
  'plans:open': () => MAX_IN_HAND,
  'changes:by-deadline': () => MAX_IN_HAND,
  // Trimmed to 7 days whenever it is added to.
  changes: (requests) => requests,
};

type Check = (samples: Sample[], last: Sample) => Iterable<string>;

/** The median of a replica's memory in each quarter of the run. */
export function quartersOf(samples: Sample[], replica: string): number[] {
  const quarters = Map.groupBy(samples, (_, index) => Math.floor((index * 4) / samples.length));
  return [...quarters.values()].map((quarter) =>
    percentile(
      quarter.map(({ megabytes }) => megabytes[replica] ?? 0),
      0.5,
    ),
  );
}

const bytesOf = ({ families }: Sample): number => Object.values(families).reduce((sum, { bytes }) => sum + bytes, 0);

export const GROWTH_CHECKS = {
  *'memory levels off'(samples, last) {
    for (const replica of Object.keys(last.megabytes)) {
      const [, , third = 0, fourth = Infinity] = quartersOf(samples, replica);
      if (fourth > third * MAX_MEMORY_GROWTH) yield `${replica} went from ${third} to ${fourth} MB`;
    }
  },

  *'every key has a TTL or a bound'(_, { families, requests }) {
    for (const [name, { ttlSeconds, lasting }] of Object.entries(families)) {
      if (ttlSeconds > MAX_TTL_SECONDS) yield `${name} is kept for ${ttlSeconds} seconds`;
      if (lasting > (BOUNDS[name]?.(requests) ?? 0)) yield `${name} holds ${lasting} that never expire`;
    }
  },

  // Nothing that is kept for a day expires during the run, so retention explains a fixed amount for each request.
  *'Redis grows only with the requests'(samples, last) {
    const middle = samples[Math.floor(samples.length / 2) - 1] ?? last;
    const early = bytesOf(middle) / middle.requests;
    const late = (bytesOf(last) - bytesOf(middle)) / (last.requests - middle.requests);
    if (late > early * MAX_BYTES_GROWTH) yield `a request cost ${Math.round(early)} bytes, then ${Math.round(late)}`;
    for (const [name, { keys }] of Object.entries(last.families)) {
      if (keys > last.requests * MAX_KEYS_PER_REQUEST) yield `${name} has ${keys} keys for ${last.requests} requests`;
    }
  },

  *'streams stay short'(_, { queues }) {
    for (const [topic, { messages }] of Object.entries(queues)) {
      if (messages > (topic === 'dead' ? 0 : MAX_IN_HAND)) yield `${topic} holds ${messages}`;
    }
  },
} satisfies Record<string, Check>;

export function growthBreaches(samples: Sample[]): Breaches {
  const last = samples.at(-1);
  if (!last) throw new Error('There are no samples to judge');
  const found = Object.entries<Check>(GROWTH_CHECKS).map(([name, check]) => [name, [...check(samples, last)]] as const);
  return Object.fromEntries(found.filter(([, breaches]) => breaches.length > 0));
}
