// Who asks a scenario's zone for what. A request is one page, one client and one agent, chosen independently. Within
// each, dimensions are related but not one to one: a path is on a few hosts, and a data centre serves a few countries.
import { asset, endpoint, webPage, type Resource } from '../analytics/resources.ts';
import { VISITORS, type Address, type Software } from '../analytics/visitors.ts';
import { logNormal, logUniform, totalWeight } from '../../synthetic/distributions.ts';
import { pick, seededRandom, type Random } from '../../synthetic/random.ts';
import type { Scenario, Slice } from './scenario.ts';

export interface Member {
  /** The member's share of the zone's requests. */
  weight: number;
  values: Slice;
}

export interface Page extends Member {
  values: { host: string; path: string; originIp: string };
  resource: Resource;
  /** Its response time, as a multiple of the zone's. */
  slowness: number;
}

export interface Population {
  pages: Page[];
  clients: (Member & { address: Address })[];
  agents: (Member & { software: Software })[];
}

const on = (host: string, resource: Resource): Resource => ({ ...resource, host });
const [SCRIPT, BANNER] = [asset('/js/app.js', 'js', 180_000), asset('/img/banner.png', 'png', 320_000)];
const [LOGIN, CART] = [endpoint('/login', 'GET', 'POST'), endpoint('/api/cart', 'GET', 'POST', 'PUT', 'DELETE')];
const CHECKOUT = endpoint('/api/checkout', 'POST', 'POST', 'OPTIONS');

const SITE: [weight: number, Resource][] = [
  [14, webPage('www.', '/')],
  [4, webPage('www.', '/news')],
  [3, webPage('www.', '/pricing')],
  [3, on('www.', LOGIN)],
  [5, on('www.', BANNER)],
  [3, webPage('', '/')],
  [2, webPage('', '/pricing')],
  [2, webPage('', '/sale')],
  [1, on('', asset('/robots.txt', 'txt', 400))],
  [4, webPage('app.', '/')],
  [2, on('app.', LOGIN)],
  [4, on('app.', CART)],
  [4, on('app.', CHECKOUT)],
  [5, on('app.', SCRIPT)],
  [8, endpoint('/api/products', 'GET')],
  [3, endpoint('/api/search', 'GET')],
  [5, CART],
  [6, CHECKOUT],
  [9, SCRIPT],
  [7, BANNER],
  [6, asset('/css/site.css', 'css', 36_000)],
  [4, asset('/img/logo.webp', 'webp', 14_000)],
  [3, asset('/fonts/body.woff2', 'woff2', 48_000)],
  [1, asset('/downloads/guide.pdf', 'pdf', 1_400_000)],
];

/** The weight of what a zone has as good as never seen before an incident. */
const UNSEEN = 1e-4;

/** AS numbers are from the ranges for documentation. Those from 65548 are hosting providers, in several countries. */
const COUNTRIES: [weight: number, country: string, colos: string, asns: string][] = [
  [17, 'KR', 'ICN ICN NRT KIX HKG', '64496 65536 65537'],
  [11, 'US', 'SJC IAD ORD', '64497 65538 65539 65548 65549'],
  [7, 'JP', 'NRT KIX', '64498 65540'],
  [5, 'DE', 'FRA AMS', '64499 65541 65548 65550'],
  [4, 'SG', 'SIN HKG', '64500 65542 65549 65550'],
  [3, 'GB', 'LHR AMS', '64501 65543'],
  [2, 'BR', 'GRU IAD', '64502 65544'],
  [2, 'IN', 'BOM SIN', '64503 65545'],
  [2, 'FR', 'CDG FRA LHR', '64504 65546'],
  [2, 'CA', 'ORD SJC', '64507 65547'],
];
const ADDRESSES_PER_NETWORK = 30;

const SCRIPTS = ['python-requests/2.31', 'okhttp/4.12.0', 'Scrapy/2.11'].map((agent): Software => ({
  agent,
  browser: 'Unknown',
  os: 'Unknown',
  device: 'desktop',
  botScore: 2,
  botCategory: '',
}));

function normalized<Each extends Member>(members: Each[]): Each[] {
  const total = totalWeight(members);
  return members.map((member) => ({ ...member, weight: member.weight / total }));
}

function drawPages(random: Random, { zone, life }: Scenario): Page[] {
  return Object.entries(life.origins).flatMap(([host, origins]) => {
    const popularity = logNormal(random, 0.6);
    return SITE.filter(([, resource]) => resource.host === host).flatMap(([usual, resource]) => {
      const weight = (usual * popularity * logNormal(random, 0.5)) / origins.length;
      const page = { weight, resource, slowness: logNormal(random, 0.4) };
      return origins.map((originIp) => ({ ...page, values: { host: host + zone, path: resource.path, originIp } }));
    });
  });
}

function drawClients(random: Random): Population['clients'] {
  let made = 0;
  return COUNTRIES.flatMap(([usual, country, colos, asns], place) => {
    const popularity = usual * logNormal(random, 0.9);
    return asns.split(' ').flatMap((asn, network) => {
      const size = popularity * (Number(asn) >= 65_548 ? logUniform(random, UNSEEN, 0.1) : logNormal(random, 0.5));
      const steepness = logUniform(random, 0.5, 1.4);
      const addresses = Array.from({ length: ADDRESSES_PER_NETWORK }, (_, rank) => {
        const ip = rank < 7 ? `198.51.100.${30 + made++}` : `2001:db8:${place + 1}:${network + 1}::${rank}`;
        const colo = pick(random, colos.split(' '));
        const values = { ip, asn, country, dataCentre: colo };
        return { weight: (rank + 1) ** -steepness, values, address: { ip, asn, country, colo } };
      });
      return normalized(addresses).map((client) => ({ ...client, weight: client.weight * size }));
    });
  });
}

function drawAgents(random: Random): Population['agents'] {
  const usual = [...Map.groupBy(VISITORS, ({ agent }) => agent).values()].map((users) => ({
    weight: users.length * logNormal(random, 0.5),
    software: users[0] as Software,
  }));
  const rare = SCRIPTS.map((software) => ({ weight: logUniform(random, UNSEEN, 2), software }));
  return [...usual, ...rare].map((agent) => ({ ...agent, values: { userAgent: agent.software.agent } }));
}

export function populationOf(scenario: Scenario): Population {
  const random = seededRandom('population', scenario.seed);
  return {
    pages: normalized(drawPages(random, scenario)),
    clients: normalized(drawClients(random)),
    agents: normalized(drawAgents(random)),
  };
}

/** Whether the values agree with the slice, in the dimensions that both have. */
export function fits(values: Slice, slice: Slice): boolean {
  for (const dimension of Object.keys(slice) as (keyof Slice)[]) {
    if (dimension in values && values[dimension] !== slice[dimension]) return false;
  }
  return true;
}
