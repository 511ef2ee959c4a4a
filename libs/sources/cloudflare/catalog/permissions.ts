// The token permissions that opsgate needs. `init` lists them, `doctor` tries them, and errors name them.
/** One row of Cloudflare's token form. */
export interface Permission {
  /** The permission's name in the API and in its errors. */
  name: string;
  /** The choices in the row's three drop-down lists, as the dashboard words them. */
  row: [scope: 'Zone' | 'Account', group: string, level: 'Read' | 'Edit' | 'Purge'];
  /** The permission's key in a link that fills in the form. Cloudflare documents only some of these keys. */
  key?: string;
  /** A read that is refused without this permission: a route, or the analytics of a zone or account. */
  sample?: `Z${string}` | `A${string}` | 'zone analytics' | 'account analytics';
}

export interface ReadPermission extends Permission {
  sample: NonNullable<Permission['sample']>;
  /** The subject that people cannot ask about without this permission. */
  subject: string;
  /** Set when many accounts do without the product. A token that lacks the permission then gets only a warning. */
  optional?: true;
}

export interface WritePermission extends Permission {
  actions: string[];
  /** A rule that needs this permission. Doctor proves the permission by adding the rule in a dry run. */
  dryRunRule?: DryRunRule;
}

export interface DryRunRule {
  phase: string;
  rule: { action: string; action_parameters?: object };
}

type Area = Pick<Permission, 'key'> & {
  api: string;
  scope: Permission['row'][0];
  group?: string;
  sample: ReadPermission['sample'];
};

const phase = (name: string): `Z${string}` => `Z/rulesets/phases/${name}/entrypoint`;

const ZONE: Area = { api: 'Zone', scope: 'Zone', key: 'zone', sample: 'Z' };
const DNS: Area = { api: 'DNS', scope: 'Zone', key: 'dns', sample: 'Z/dns_records?per_page=5' };
const SETTINGS: Area = { api: 'Zone Settings', scope: 'Zone', key: 'zone_settings', sample: 'Z/settings/ssl' };
const CACHE: Area = {
  api: 'Cache Settings',
  scope: 'Zone',
  group: 'Cache Rules',
  sample: phase('http_request_cache_settings'),
};
const REDIRECTS: Area = {
  api: 'Dynamic URL Redirects',
  scope: 'Zone',
  group: 'Single Redirect',
  sample: phase('http_request_dynamic_redirect'),
};
const WAF: Area = { api: 'Zone WAF', scope: 'Zone', sample: phase('http_request_firewall_custom') };
const R2: Area = { api: 'Workers R2 Storage', scope: 'Account', key: 'workers_r2', sample: 'A/r2/buckets?per_page=1' };

function reading(subject: string, { api, scope, group = api, ...rest }: Area): ReadPermission {
  return { name: `${api} Read`, row: [scope, group, 'Read'], subject, ...rest };
}

function optional(subject: string, area: Area): ReadPermission {
  return { ...reading(subject, area), optional: true };
}

/** Builds an area's write permission. Editing includes reading, so the area's sample read tests this permission too. */
function editing({ api, scope, group = api, ...rest }: Area, ...actions: string[]): WritePermission {
  return { name: `${api} Write`, row: [scope, group, 'Edit'], actions, ...rest };
}

/** The permissions that forms and recipes need `CLOUDFLARE_READ_TOKEN` to have. */
export const READ_PERMISSIONS: ReadPermission[] = [
  reading('zones', ZONE),
  reading('DNS records', DNS),
  reading('settings and the SSL mode', SETTINGS),
  reading('certificates', {
    api: 'SSL and Certificates',
    scope: 'Zone',
    key: 'ssl_and_certificates',
    sample: 'Z/ssl/certificate_packs',
  }),
  reading('traffic, cache and firewall figures', {
    api: 'Analytics',
    scope: 'Zone',
    key: 'analytics',
    sample: 'zone analytics',
  }),
  reading('Page Rules', { api: 'Page Rules', scope: 'Zone', key: 'page_rules', sample: 'Z/pagerules' }),
  reading('cache rules', CACHE),
  reading('redirect rules', REDIRECTS),
  reading('transform rules', {
    api: 'Zone Transform Rules',
    scope: 'Zone',
    group: 'Transform Rules',
    sample: phase('http_request_transform'),
  }),
  reading('origin rules', {
    api: 'Origin',
    scope: 'Zone',
    group: 'Origin Rules',
    sample: phase('http_request_origin'),
  }),
  reading('configuration rules', {
    api: 'Config Settings',
    scope: 'Zone',
    group: 'Config Rules',
    sample: phase('http_config_settings'),
  }),
  reading('WAF and rate limiting rules', WAF),
  reading("Cloudflare's audit log", {
    api: 'Account Settings',
    scope: 'Account',
    key: 'account_settings',
    sample: 'A/logs/audit?limit=1&since={from}&before={to}',
  }),
  reading('R2 usage and Gateway traffic', {
    api: 'Account Analytics',
    scope: 'Account',
    key: 'account_analytics',
    sample: 'account analytics',
  }),
  reading('R2 buckets', R2),
  optional('IP access rules', {
    api: 'Firewall Services',
    scope: 'Zone',
    key: 'firewall_services',
    sample: 'Z/firewall/access_rules/rules',
  }),
  optional('Worker routes', {
    api: 'Workers Routes',
    scope: 'Zone',
    key: 'workers_routes',
    sample: 'Z/workers/routes',
  }),
  optional('Email Routing', { api: 'Email Routing Rules', scope: 'Zone', sample: 'Z/email/routing/rules' }),
  optional('IP lists', { api: 'Account Filter Lists', scope: 'Account', sample: 'A/rules/lists' }),
  optional('Workers and their deployments', {
    api: 'Workers Scripts',
    scope: 'Account',
    key: 'workers_scripts',
    sample: 'A/workers/scripts',
  }),
  optional('Pages projects and their deployments', {
    api: 'Pages',
    scope: 'Account',
    group: 'Cloudflare Pages',
    key: 'page',
    sample: 'A/pages/projects',
  }),
  optional('tunnels', { api: 'Cloudflare Tunnel', scope: 'Account', sample: 'A/cfd_tunnel' }),
  optional('load balancer pools', {
    api: 'Load Balancing: Monitors and Pools',
    scope: 'Account',
    sample: 'A/load_balancers/pools',
  }),
  optional('load balancers', { api: 'Load Balancers', scope: 'Zone', sample: 'Z/load_balancers' }),
  optional('Bot Fight Mode', { api: 'Bot Management', scope: 'Zone', sample: 'Z/bot_management' }),
  optional('domain registrations', { api: 'Registrar Domains', scope: 'Account', sample: 'A/registrar/registrations' }),
  optional('Access applications', { api: 'Access: Apps and Policies', scope: 'Account', sample: 'A/access/apps' }),
  optional('shadow MCP', { api: 'MCP Portals', scope: 'Account', sample: 'A/access/ai-controls/mcp/portals' }),
  optional('shadow MCP', { api: 'Zero Trust', scope: 'Account', key: 'teams', sample: 'A/gateway/lists' }),
];

/** The permissions that the actions need `CLOUDFLARE_WRITE_TOKEN` to have. */
export const WRITE_PERMISSIONS: WritePermission[] = [
  editing(ZONE, 'zone:create'),
  editing(DNS, 'dns:createRecord', 'dns:updateRecord'),
  {
    ...editing(CACHE, 'cache:updateRules'),
    dryRunRule: {
      phase: 'http_request_cache_settings',
      rule: { action: 'set_cache_settings', action_parameters: { cache: false } },
    },
  },
  {
    name: 'Cache Purge',
    row: ['Zone', 'Cache Purge', 'Purge'],
    key: 'cache',
    actions: ['cache:purgeUrls', 'cache:purgeScoped'],
  },
  editing(R2, 'r2:createBucket', 'r2:setCustomDomain'),
  editing(SETTINGS, 'ssl:setMode', 'zone:setSetting', 'zone:underAttack', 'zone:developmentMode'),
  {
    ...editing(REDIRECTS, 'rules:updateRedirects'),
    dryRunRule: {
      phase: 'http_request_dynamic_redirect',
      rule: {
        action: 'redirect',
        action_parameters: { from_value: { target_url: { value: 'https://example.com/' }, status_code: 302 } },
      },
    },
  },
  {
    ...editing(WAF, 'waf:updateRules', 'waf:block', 'waf:rateLimit'),
    dryRunRule: { phase: 'http_request_firewall_custom', rule: { action: 'block' } },
  },
];

export const dashboardRow = ({ row }: Permission): string => row.join(' > ');

/** Returns the permissions that the allowed actions need. Each permission lists the allowed actions that need it. */
export function permissionsFor(allowed: string[]): WritePermission[] {
  return WRITE_PERMISSIONS.flatMap((permission) => {
    const actions = permission.actions.filter((name) => allowed.includes(name));
    return actions.length > 0 ? { ...permission, actions } : [];
  });
}

export function permissionFor(action: string): string {
  const [permission] = permissionsFor([action]);
  if (!permission) throw new Error(`No permission is listed for ${action}`);
  return permission.name;
}

/**
 * The dashboard pages where tokens are created and edited. Only a person's token can read Page Rules. Only an account's
 * token has a rate limit of its own.
 */
export const TOKEN_PAGES = {
  person: 'https://dash.cloudflare.com/profile/api-tokens',
  account: 'https://dash.cloudflare.com/?to=/:account/api-tokens',
};
export type TokenOwner = keyof typeof TOKEN_PAGES;

/** Builds a link to the dashboard's token form. The link fills in each permission that has a key. */
export function tokenLink(name: string, permissions: Permission[], owner: TokenOwner = 'person'): string {
  const keys = permissions.flatMap(({ key, row }) => (key ? { key, type: row[2].toLowerCase() } : []));
  const resources = owner === 'person' && { accountId: '*', zoneId: 'all' };
  const query = new URLSearchParams({ permissionGroupKeys: JSON.stringify(keys), ...resources, name });
  return `${TOKEN_PAGES[owner]}${owner === 'person' ? '?' : '&'}${query.toString()}`;
}
