import type { TokenScope } from '../account/tokens.ts';
import { MCP_PORTAL, MCP_SERVERS } from '../analytics/gateway.ts';
import { WORKERS } from '../analytics/workers.ts';
import { equals, filtered, page } from '../http/listing.ts';
import { found, success } from '../http/reply.ts';
import { accountRoute, zoneRoute, type ApiCall, type Route } from '../http/route.ts';
import { seededId, seededUuid } from '../../synthetic/random.ts';
import { PLANTED_SECRET } from './secrets.ts';

type Item = { id: string; name?: string; status?: string } & Record<string, unknown>;

const PAGES = { min: 1, max: 1000, usual: 20 };
const CREATED = '2024-03-11T08:30:00.000000Z';
const DATES = { created_on: CREATED, modified_on: CREATED };

const POOLS = ['seoul', 'tokyo'].map((name, index) => ({
  id: seededId('pool', name),
  name,
  enabled: true,
  healthy: index === 0,
  minimum_origins: 1,
  origins: [{ name: `${name}-1`, address: `192.0.2.${21 + index}`, enabled: true, weight: 1 }],
  ...DATES,
}));

const TUNNELS = Object.entries({ office: 'healthy', 'build-farm': 'degraded', 'old-datacenter': 'down' }).map(
  ([name, status]) => ({
    id: seededUuid('tunnel', name),
    name,
    status,
    tun_type: 'cfd_tunnel',
    created_at: CREATED,
    deleted_at: null,
    connections: status === 'down' ? [] : [{ colo_name: 'icn01', origin_ip: '198.51.100.23', opened_at: CREATED }],
  }),
);

const PROJECTS = ['docs-site', 'marketing'].map((name) => ({
  id: seededUuid('project', name),
  name,
  subdomain: `${name}.pages.example`,
  production_branch: 'main',
  created_on: CREATED,
  latest_deployment: {
    id: seededUuid('deployment', name),
    latest_stage: { name: 'deploy', status: 'success' },
    ...DATES,
  },
  deployment_configs: { production: { env_vars: { API_KEY: { type: 'plain_text', value: PLANTED_SECRET } } } },
}));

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
}));

const SERVERS = Object.entries(MCP_SERVERS).map(([id, hostname]) => ({ id, name: id, hostname, auth_type: 'oauth' }));
const PORTALS = [{ id: 'staff', name: 'Staff portal', hostname: MCP_PORTAL, servers: SERVERS }];

function findItem<T extends Item>(items: T[], { params }: ApiCall): T {
  const item = items.find(({ id, name }) => id === params.id || name === params.id);
  return found(item, 1002, 'Not found');
}

function collection(path: string, scope: TokenScope, items: Item[]): Route[] {
  const filters = { name: equals<Item>(({ name }) => name), status: equals<Item>(({ status }) => status) };
  return [
    accountRoute('GET', path, scope, ({ query }) => page(filtered(items, query, filters), query, PAGES)),
    accountRoute('GET', `${path}/:id`, scope, (call) => success(findItem(items, call))),
  ];
}

/** Products that can be read here but not changed. */
export const productRoutes: Route[] = [
  ...collection('/load_balancers/pools', 'load-balancers:read', POOLS),
  ...collection('/cfd_tunnel', 'zero-trust:read', TUNNELS),
  ...collection('/gateway/lists', 'zero-trust:read', LISTS),
  ...collection('/access/apps', 'zero-trust:read', ACCESS_APPS),
  ...collection('/access/ai-controls/mcp/portals', 'zero-trust:read', PORTALS),
  ...collection('/access/ai-controls/mcp/servers', 'zero-trust:read', SERVERS),
  ...collection('/pages/projects', 'workers:read', PROJECTS),
  accountRoute('GET', '/gateway/lists/:id/items', 'zero-trust:read', (call) =>
    page(findItem(LISTS, call).items, call.query, PAGES),
  ),
  accountRoute('GET', '/pages/projects/:id/deployments', 'workers:read', (call) =>
    page([findItem(PROJECTS, call).latest_deployment], call.query, PAGES),
  ),
  accountRoute('GET', '/workers/scripts', 'workers:read', () =>
    success(WORKERS.map((id) => ({ id, etag: seededId(id), handlers: ['fetch'], usage_model: 'standard', ...DATES }))),
  ),
  zoneRoute('GET', '/workers/routes', 'workers:read', ({ id, name, role }) =>
    success(role === 'com' ? [{ id: seededId(id, 'route'), pattern: `api.${name}/*`, script: WORKERS[0] }] : []),
  ),
  zoneRoute('GET', '/load_balancers', 'load-balancers:read', ({ id, name, role }) => {
    const pools = POOLS.map((pool) => pool.id);
    const balancer = { id: seededId(id, 'balancer'), name: `lb.${name}`, enabled: true, proxied: true, ...DATES };
    return success(role === 'com' ? [{ ...balancer, default_pools: pools, fallback_pool: pools[0] }] : []);
  }),
];
