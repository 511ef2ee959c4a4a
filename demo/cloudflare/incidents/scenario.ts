// A scenario is a zone's traffic as plain data: its normal life, and what departs from it. draw.ts draws one at random,
// and traffic.ts turns one into rows. Times are in milliseconds since the epoch, on whole minutes.
import type { TrafficRow } from '../analytics/traffic-row.ts';

export type Symptom = 'errors' | 'surge' | 'drop' | 'latency' | 'cache' | 'blocks';

/** The dimensions have the names of the fields of opsgate's traffic dataset. */
export type Dimension = 'host' | 'path' | 'status' | 'originIp' | 'dataCentre' | 'country' | 'asn' | 'ip' | 'userAgent';

/** The requests that have all of these values. An empty slice is the whole zone. */
export type Slice = Partial<Record<Dimension, string>>;

/** The column of a row that holds each dimension. */
export const SLICE_COLUMNS = {
  host: 'clientRequestHTTPHost',
  path: 'clientRequestPath',
  status: 'edgeResponseStatus',
  originIp: 'originIP',
  dataCentre: 'coloCode',
  country: 'clientCountryName',
  asn: 'clientAsn',
  ip: 'clientIP',
  userAgent: 'userAgent',
} as const satisfies Record<Dimension, keyof TrafficRow>;

export interface Life {
  /** The mean over a day. */
  requestsPerMinute: number;
  /** How many requests a row stands for. It grows in a minute that would have too many rows. */
  sampleInterval: number;
  /** The busiest hour of the day, in UTC. */
  peakHour: number;
  /** How far the peak is above the mean, and the trough below it, as a share of the mean. */
  rhythmDepth: number;
  /** The relative spread of the volume from day to day. */
  drift: number;
  /** The relative spread of the volume from minute to minute, beyond that of independent requests. */
  noise: number;
  /** The share of the requests to the origin that fail. */
  errorRate: number;
  /** The share of all requests that a rule acts on. Most come from scanners, and are stopped. */
  probeRate: number;
  /** The mean response time of the origin, without its rare stalls. */
  originMs: number;
  /** The standard deviation of the logarithm of that time. */
  originSpread: number;
  /** A request shows in the API up to this long after it was made, so the last minutes are incomplete. */
  arrivalMs: number;
  /** The addresses of the origins of each host, by what precedes the zone's name. */
  origins: Record<string, string[]>;
}

/** What happens to the requests of a slice. A `share` is of those to which it can happen. */
export type Effect =
  /** Requests to the origin fail, each with one of the statuses. With `originIp`, they went there instead. */
  | { kind: 'fail'; share: number; statuses: number[]; originIp?: string }
  /** More requests come: `times` the zone's usual number. The firewall's service `blockedBy` stops them all. */
  | { kind: 'add'; times: number; blockedBy?: string }
  | { kind: 'remove'; share: number }
  | { kind: 'slow'; times: number }
  /** What the cache would have answered goes to the origin. */
  | { kind: 'uncache'; share: number; cacheStatus: string }
  /** A custom rule blocks ordinary visitors. */
  | { kind: 'block'; share: number };

export interface Episode {
  effect: Effect;
  /** A `status` here is the status that added requests get. */
  slice: Slice;
  onset: number;
  /** How long after the onset the effect reaches its full size. */
  rampMs: number;
  end?: number;
  /** Whether it happens at the same time on every other day too, which makes it normal. */
  daily?: boolean;
}

export interface Truth {
  symptom: Symptom;
  onset: number;
  /** Absent while the incident goes on. */
  end?: number;
  /** The narrowest slice that holds the whole change, in the fewest dimensions. */
  slice: Slice;
  /** Values that follow from the slice, such as an address's country. To name them too is not wrong. */
  implied: Slice;
  /** For errors: whether the origin sent them, or the edge did because the origin gave no answer. */
  side?: 'origin' | 'edge';
}

export type Lookalike = 'nightly batch' | 'daily peak' | 'many errors' | 'one failed request' | 'late data';

export interface Scenario {
  seed: number | string;
  /** The name of the zone. */
  zone: string;
  life: Life;
  episodes: Episode[];
  /** Limits on the rows of earlier minutes, oldest first. They keep a question about a month cheap. */
  thinning: { before: number; rowsPerMinute: number }[];
  /** The time of a single request that failed. */
  failedAt?: number;
  /** What only looks wrong. */
  lookalike?: Lookalike;
  /** The incident. A quiet zone has none. */
  truth?: Truth;
}
