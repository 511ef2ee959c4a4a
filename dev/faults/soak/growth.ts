// Decides from the samples of a soak run whether anything leaks.
import { runChecks, type Violations } from '../checks/checks.ts';
import type { Sample } from './sample.ts';

/** What a replica may keep for each request of the whole run. Compiled code and bounded caches still grow a little. */
const MAX_HELD_BYTES_PER_REQUEST = 500;
/**
 * How much resident memory may grow from one quarter of the run to the next. This catches leaks outside the heap, and
 * in the sandbox's processes.
 */
const MAX_RESIDENT_GROWTH = 1.1;
/** The longest that a key may live. The monthly token budget comes closest. */
const MAX_TTL_SECONDS = 70 * 24 * 3_600;
/** How many times more Redis bytes a request may cost in the second half of the run than in the first. */
const MAX_BYTES_GROWTH = 1.25;
/** The limit for any one family of keys. A change has up to five Slack messages, and one request in ten is a change. */
const MAX_KEYS_PER_REQUEST = 1.5;
/** The most requests that are in progress at once, at a rate that the services keep up with. */
const MAX_IN_PROGRESS = 100;

/** The keys that never expire, with the most members that each may have after so many requests. */
const BOUNDS: Record<string, (requests: number) => number> = {
  writable: () => 1,
  'api-keys': () => 10,
  'api-key-names': () => 10,
  deadlines: () => MAX_IN_PROGRESS,
  'plans:open': () => MAX_IN_PROGRESS,
  'changes:by-deadline': () => MAX_IN_PROGRESS,
  // Trimmed to 7 days whenever it is added to.
  changes: (requests) => requests,
};

type Check = (samples: Sample[], last: Sample) => Iterable<string>;

/**
 * The lowest value in each quarter of the run. Running requests and garbage come and go, but a leak raises this floor.
 */
export function quarterFloors(samples: Sample[], figure: (sample: Sample) => number | undefined): number[] {
  const quarters = Map.groupBy(samples, (_, index) => Math.floor((index * 4) / samples.length));
  return [...quarters.values()].map((quarter) => Math.min(...quarter.map((sample) => figure(sample) ?? Infinity)));
}

/**
 * The first quarter is warm-up and is ignored. A cache that fills raises the floor once, but a leak raises it each
 * time.
 */
function keepsGrowing([, second = 0, third = 0, fourth = 0]: number[], limitAfter: (floor: number) => number): boolean {
  return third > limitAfter(second) && fourth > limitAfter(third);
}

const redisBytes = ({ families }: Sample): number => Object.values(families).reduce((sum, { bytes }) => sum + bytes, 0);

export const GROWTH_CHECKS = {
  *'memory levels off'(samples, last) {
    const allowed = (MAX_HELD_BYTES_PER_REQUEST * last.requests) / 4 / 1e6;
    for (const name of Object.keys(last.held)) {
      const floors = quarterFloors(samples, ({ held }) => held[name]);
      if (keepsGrowing(floors, (floor) => floor + allowed)) yield `${name} held ${floors.join(', ')} MB`;
    }
    for (const name of Object.keys(last.megabytes)) {
      const floors = quarterFloors(samples, ({ megabytes }) => megabytes[name]);
      if (keepsGrowing(floors, (floor) => floor * MAX_RESIDENT_GROWTH)) yield `${name} took ${floors.join(', ')} MB`;
    }
  },

  *'every key has a TTL or a bound'(_, { families, requests }) {
    for (const [name, { ttlSeconds, persistent }] of Object.entries(families)) {
      if (ttlSeconds > MAX_TTL_SECONDS) yield `${name} is kept for ${ttlSeconds} seconds`;
      if (persistent > (BOUNDS[name]?.(requests) ?? 0)) yield `${name} holds ${persistent} that never expire`;
    }
  },

  // Nothing that is kept for a day expires during the run, so retention explains a fixed amount for each request.
  *'Redis grows only with the requests'(samples, last) {
    const middle = samples[Math.floor(samples.length / 2) - 1] ?? last;
    const early = redisBytes(middle) / middle.requests;
    const late = (redisBytes(last) - redisBytes(middle)) / (last.requests - middle.requests);
    if (late > early * MAX_BYTES_GROWTH) yield `a request cost ${Math.round(early)} bytes, then ${Math.round(late)}`;
    for (const [name, { keys }] of Object.entries(last.families)) {
      if (keys > last.requests * MAX_KEYS_PER_REQUEST) yield `${name} has ${keys} keys for ${last.requests} requests`;
    }
  },

  *'streams stay short'(_, { queues }) {
    for (const [topic, { messages }] of Object.entries(queues)) {
      if (messages > (topic === 'dead' ? 0 : MAX_IN_PROGRESS)) yield `${topic} holds ${messages}`;
    }
  },
} satisfies Record<string, Check>;

export function findGrowthViolations(samples: Sample[]): Violations {
  const last = samples.at(-1);
  if (!last) throw new Error('There are no samples to judge');
  return runChecks(GROWTH_CHECKS, samples, last);
}
