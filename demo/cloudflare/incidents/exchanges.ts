// Draws single requests of a scenario's zone, and lets episodes change how they are answered.
import { RESOURCES, stoppedEarlier } from '../analytics/resources.ts';
import { FROM_ORIGIN, type Exchange } from '../analytics/traffic-row.ts';
import { SCANNERS, VISITORS } from '../analytics/visitors.ts';
import { chooser, logNormal, logUniform } from '../../synthetic/distributions.ts';
import { between, pick, weighted, type Random } from '../../synthetic/random.ts';
import { fits, type Member, type Population } from './population.ts';
import type { Episode, Life, Scenario, Slice } from './scenario.ts';

/** The state of the origin in one minute. */
export type Health = Pick<Life, 'errorRate' | 'originMs' | 'originSpread'>;
export type DrawExchange = (random: Random, health: Health) => Exchange;

const ANSWERS = weighted([86, 200], [3, 302], [2, 400], [2, 401], [6, 404], [1, 429]);
const FAILURES = weighted([5, 500], [2, 502], [1, 503], [1, 504], [1, 520], [1, 522]);
const PROBES = RESOURCES.filter(({ security, status }) => security ?? status);
/** The share of the origin's answers that take many times as long as the others. */
const STALL_RATE = 0.003;
/** Cloudflare waits no longer than this for an origin. */
const MAX_ORIGIN_MS = 100_000;

/** Makes a function that draws the ordinary requests of a slice. */
export function visitsOf(population: Population, slice: Slice): DrawExchange {
  const among = <Each extends Member>(members: Each[]): ((random: Random) => Each) =>
    chooser(members.filter(({ values }) => fits(values, slice)));
  const [page, client, agent] = [among(population.pages), among(population.clients), among(population.agents)];
  return (random, { errorRate, originMs, originSpread }) => {
    const { values, resource, slowness } = page(random);
    const stall = random() < STALL_RATE ? logUniform(random, 4, 40) : 1;
    const exchange: Exchange = {
      host: values.host,
      resource,
      address: client(random).address,
      software: agent(random).software,
      originIp: values.originIp,
      cacheStatus: pick(random, resource.cacheStatuses),
      status: 200,
      originMs: Math.min(MAX_ORIGIN_MS, Math.ceil(originMs * slowness * stall * logNormal(random, originSpread))),
      security: undefined,
    };
    if (slice.status) return { ...exchange, cacheStatus: 'dynamic', status: Number(slice.status) };
    if (FROM_ORIGIN.has(exchange.cacheStatus))
      exchange.status = pick(random, random() < errorRate ? FAILURES : ANSWERS);
    return exchange;
  };
}

/** Draws a request that one of the zone's rules acts on. */
export function probe(random: Random, { zone, life }: Scenario, { originMs }: Health): Exchange {
  const resource = stoppedEarlier(pick(random, PROBES), between(random, 0, 59));
  const { host, security, status = 200 } = resource;
  const visitor = pick(random, security ? SCANNERS : VISITORS);
  return {
    host: host + zone,
    resource,
    address: visitor,
    software: visitor,
    originIp: pick(random, life.origins[host] ?? ['']),
    cacheStatus: pick(random, resource.cacheStatuses),
    status,
    originMs: Math.ceil(originMs),
    security,
  };
}

export function blockedStatus(source: string): number {
  return source === 'ratelimit' ? 429 : 403;
}

export function blocked(exchange: Exchange, source: string): Exchange {
  return { ...exchange, cacheStatus: 'none', status: blockedStatus(source), security: { action: 'block', source } };
}

function valuesOf({ host, resource, originIp, address, software }: Exchange): Slice {
  const { ip, asn, country, colo } = address;
  return { host, path: resource.path, originIp, ip, asn, country, dataCentre: colo, userAgent: software.agent };
}

/** Returns the exchange as an episode leaves it, or undefined if the request never came. */
export function affected(
  exchange: Exchange,
  { effect, slice }: Episode,
  strength: number,
  random: Random,
): Exchange | undefined {
  if (effect.kind === 'add' || !fits(valuesOf(exchange), slice)) return exchange;
  if (effect.kind === 'slow') {
    const originMs = Math.round(exchange.originMs * (1 + (effect.times - 1) * strength));
    return { ...exchange, originMs: Math.min(MAX_ORIGIN_MS, originMs) };
  }
  if (random() >= effect.share * strength) return exchange;
  if (effect.kind === 'remove') return undefined;
  if (exchange.cacheStatus === 'none') return exchange;
  switch (effect.kind) {
    case 'fail':
      if (!FROM_ORIGIN.has(exchange.cacheStatus)) return exchange;
      return { ...exchange, status: pick(random, effect.statuses), originIp: effect.originIp ?? exchange.originIp };
    case 'uncache':
      return exchange.resource.cacheStatuses.includes('hit')
        ? { ...exchange, cacheStatus: effect.cacheStatus }
        : exchange;
    case 'block':
      return blocked(exchange, 'firewallCustom');
  }
}
