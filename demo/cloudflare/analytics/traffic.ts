import { originAddresses } from '../account/records.ts';
import { isFeatured, type Zone } from '../account/zones.ts';
import { between, pick, weighted, type Random } from '../../synthetic/random.ts';
import { SECOND } from '../../synthetic/time.ts';
import { defendedRows } from './defences.ts';
import { RESOURCES, stoppedEarlier } from './resources.ts';
import { timeline, type Sample, type Stream, type Window } from './timeline.ts';
import { FROM_ORIGIN, trafficRow, type TrafficRow } from './traffic-row.ts';
import { SCANNERS, VISITORS } from './visitors.ts';

export type Traffic = (window: Window) => Readonly<TrafficRow>[];

type Site = Stream & { origins: ReturnType<typeof originAddresses> };

const STATUSES = weighted(
  [78, 200],
  [3, 302],
  [2, 400],
  [2, 401],
  [7, 404],
  [1, 429],
  [3, 500],
  [2, 502],
  [1, 503],
  [1, 522],
);

function describe(sample: Sample, random: Random, { name, origins }: Site): TrafficRow {
  const resource = stoppedEarlier(pick(random, RESOURCES), sample.time / SECOND);
  const { security } = resource;
  const visitor = pick(random, security ? SCANNERS : VISITORS);
  const cacheStatus = pick(random, resource.cacheStatuses);
  const fromOrigin = FROM_ORIGIN.has(cacheStatus);
  const exchange = {
    host: resource.host + name,
    resource,
    address: visitor,
    software: visitor,
    originIp: resource.host === 'api.' ? origins.api : origins.web,
    cacheStatus,
    status: resource.status ?? (fromOrigin ? pick(random, STATUSES) : 200),
    originMs: fromOrigin ? between(random, 40, 600) : 0,
    security,
  };
  return trafficRow(sample, exchange, random);
}

const read = timeline('traffic', describe);
const replaced = new WeakMap<Zone, Traffic>();

/** Gives a zone other traffic than its ordinary one. Its firewall events and rollups follow. */
export function replaceTraffic(zone: Zone, traffic: Traffic): void {
  replaced.set(zone, traffic);
}

/** Returns a zone's sampled requests, oldest first. Visitors' requests have the `requestSource` `eyeball`. */
export function trafficRows(zone: Zone, window: Window): Readonly<TrafficRow>[] {
  const { id, name, requestsPerHour: eventsPerHour } = zone;
  const site = { id, name, eventsPerHour, samplesPerHour: isFeatured(zone) ? 120 : 12, origins: originAddresses(zone) };
  return defendedRows(zone, window, replaced.get(zone) ?? ((wider) => read(site, wider)));
}
