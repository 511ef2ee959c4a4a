import type { TokenScope } from '../account/tokens.ts';
import type { Zone } from '../account/zones.ts';
import { MCP_PORTAL, MCP_SERVERS } from '../analytics/gateway.ts';
import { equals, filtered, page } from '../http/listing.ts';
import { found, success, type Reply } from '../http/reply.ts';
import { accountRoute, zoneRoute, type ApiCall, type Route } from '../http/route.ts';
import { seededId, seededUuid } from '../../synthetic/random.ts';
import { PLANTED_SECRET } from './secrets.ts';

type Item = { id: string; name?: string; status?: string } & Record<string, unknown>;

const PAGES = { min: 1, max: 1000, usual: 20 };
const CREATED = '2024-03-11T08:30:00.000000Z';
const STOPPED = '2026-08-17T02:10:00.000000Z';
const DATES = { created_on: CREATED, modified_on: CREATED };

const POOLS = ['seoul', 'tokyo'].map((name, index) => ({
  id: seededId('pool', name),
  name,
  enabled: true,
  healthy: index === 0,
  minimum_origins: 1,
  monitor: seededId('monitor'),
  origins: [{ name: `${name}-1`, address: `192.0.2.${21 + index}`, enabled: true, weight: 1 }],
  ...DATES,
}));

const MONITORS = [
  {
    id: seededId('monitor'),
    type: 'https',
    method: 'GET',
    path: '/health',
    expected_codes: '200',
    interval: 60,
    header: { Authorization: [PLANTED_SECRET] },
  },
];

const TUNNELS = Object.entries({
  office: 'healthy',
  'build-farm': 'degraded',
  'old-datacenter': 'down',
  trial: 'down',
}).map(([name, status]) => ({
  id: seededUuid('tunnel', name),
  name,
  status,
  tun_type: 'cfd_tunnel',
  created_at: CREATED,
  deleted_at: name === 'trial' ? STOPPED : null,
  conns_active_at: status === 'down' ? null : CREATED,
  conns_inactive_at: status === 'down' ? STOPPED : null,
  // Cloudflare has deprecated this field, and gives connections only at a route of their own.
  connections: [],
}));
const CONNECTIONS: Record<string, string[]> = { healthy: ['icn01', 'icn05', 'nrt01', 'nrt05'], degraded: ['icn01'] };

const INGRESS: Record<string, string[]> = { office: ['grafana', 'admin'], 'build-farm': ['*.ci'] };

const LISTS = [
  { name: 'office-networks', type: 'IP', values: ['198.51.100.0/24', '2001:db8:5::/48'] },
  { name: 'blocked-domains', type: 'DOMAIN', values: ['malware.test', 'phishing.test', 'tracker.test'] },
].map(({ values, ...list }) => ({
  ...list,
  id: seededUuid('list', list.name),
  count: values.length,
  items: values.map((value) => ({ value, created_at: CREATED })),
  created_at: CREATED,
}));

const ACCESS_APPS = ['admin', 'grafana'].map((name) => ({
  id: seededUuid('app', name),
  name,
  type: 'self_hosted',
  domain: `${name}.example.com`,
  session_duration: '24h',
  policies: [{ name: 'Staff', decision: 'allow', include: [{ email_domain: { domain: 'example.com' } }] }],
}));

const SERVERS = Object.entries(MCP_SERVERS).map(([id, hostname]) => ({ id, name: id, hostname, auth_type: 'oauth' }));
const PORTALS = [{ id: 'staff', name: 'Staff portal', hostname: MCP_PORTAL, servers: SERVERS }];

function findItem<T extends Item>(items: T[], { params }: ApiCall): T {
  const item = items.find(({ id, name }) => id === params.id || name === params.id);
  return found(item, 1002, 'Not found');
}

function collection(path: string, scope: TokenScope, items: Item[]): Route[] {
  const filters = {
    name: equals<Item>(({ name }) => name),
    status: equals<Item>(({ status }) => status),
    is_deleted: equals<Item>(({ deleted_at }) => Boolean(deleted_at)),
  };
  return [
    accountRoute('GET', path, scope, ({ query }) => page(filtered(items, query, filters), query, PAGES)),
    accountRoute('GET', `${path}/:id`, scope, (call) => success(findItem(items, call))),
  ];
}

function poolHealth(call: ApiCall): Reply {
  const { id, healthy, origins } = findItem(POOLS, call);
  const result = healthy
    ? { healthy, rtt: '12.1ms', failure_reason: 'No failures', response_code: 200 }
    : { healthy, failure_reason: 'TCP connection failed' };
  const seen = { healthy, origins: origins.map(({ address }) => ({ [address]: result })) };
  return success({ pool_id: id, pop_health: { 'Seoul, KR': seen, 'Tokyo, JP': seen } });
}

function connectors(call: ApiCall): Reply {
  const { id, status } = findItem(TUNNELS, call);
  const conns = CONNECTIONS[status]?.map((colo_name) => ({
    colo_name,
    origin_ip: '198.51.100.23',
    opened_at: CREATED,
  }));
  return success(conns ? [{ id: seededUuid('connector', id), version: '2026.8.0', arch: 'linux_amd64', conns }] : []);
}

/** Only a tunnel that is managed in the dashboard has its configuration at Cloudflare. */
function tunnelConfiguration(call: ApiCall): Reply {
  const { id, name } = findItem(TUNNELS, call);
  const hosts = INGRESS[name]?.map((host, index) => ({
    hostname: `${host}.example.com`,
    service: `http://localhost:${3000 + index}`,
  }));
  const config = hosts ? { ingress: [...hosts, { service: 'http_status:404' }] } : null;
  return success({ tunnel_id: id, version: hosts ? 1 : 0, source: hosts ? 'cloudflare' : 'local', config });
}

function privateNetworks({ query }: ApiCall): Reply {
  const routes = [{ id: seededUuid('network'), network: '10.20.0.0/16', tunnel_id: seededUuid('tunnel', 'office') }];
  return page(filtered(routes, query, { tunnel_id: equals(({ tunnel_id }) => tunnel_id) }), query, PAGES);
}

function balancersOf({ id, name, role }: Zone): Item[] {
  const pools = POOLS.map((pool) => pool.id);
  const steering = { default_pools: pools, fallback_pool: pools[0], steering_policy: '', session_affinity: 'cookie' };
  const balancer = { id: seededId(id, 'balancer'), name: `lb.${name}`, enabled: true, proxied: true, ...DATES };
  return role === 'com' ? [{ ...balancer, ...steering }] : [];
}

function poolReferences(call: ApiCall): Reply {
  const monitor = { reference_type: 'referral', resource_type: 'monitor', resource_id: findItem(POOLS, call).monitor };
  const balancers = call.account.zones.flatMap(balancersOf).map(({ id, name }) => ({
    reference_type: 'referrer',
    resource_type: 'load_balancer',
    resource_id: id,
    resource_name: name,
  }));
  return success([...balancers, monitor]);
}

/** Products that can be read here but not changed. */
export const productRoutes: Route[] = [
  ...collection('/load_balancers/pools', 'load-balancers:read', POOLS),
  ...collection('/load_balancers/monitors', 'load-balancers:read', MONITORS),
  ...collection('/cfd_tunnel', 'zero-trust:read', TUNNELS),
  ...collection('/gateway/lists', 'zero-trust:read', LISTS),
  ...collection('/access/apps', 'zero-trust:read', ACCESS_APPS),
  ...collection('/access/ai-controls/mcp/portals', 'zero-trust:read', PORTALS),
  ...collection('/access/ai-controls/mcp/servers', 'zero-trust:read', SERVERS),
  accountRoute('GET', '/load_balancers/pools/:id/health', 'load-balancers:read', poolHealth),
  accountRoute('GET', '/cfd_tunnel/:id/connections', 'zero-trust:read', connectors),
  accountRoute('GET', '/gateway/lists/:id/items', 'zero-trust:read', (call) =>
    page(findItem(LISTS, call).items, call.query, PAGES),
  ),
  accountRoute('GET', '/load_balancers/pools/:id/references', 'load-balancers:read', poolReferences),
  accountRoute('GET', '/cfd_tunnel/:id/configurations', 'zero-trust:read', tunnelConfiguration),
  accountRoute('GET', '/teamnet/routes', 'zero-trust:read', privateNetworks),
  zoneRoute('GET', '/load_balancers', 'load-balancers:read', (zone) => success(balancersOf(zone))),
];
