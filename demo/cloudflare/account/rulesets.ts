import { seededId } from '../../synthetic/random.ts';
import type { ZoneFacts } from './zones.ts';

export interface RuleDefinition {
  action: string;
  expression: string;
  description?: string;
  enabled?: boolean;
  ref?: string;
  action_parameters?: Record<string, unknown>;
  ratelimit?: Record<string, unknown>;
  logging?: { enabled: boolean };
}

export interface Rule extends RuleDefinition {
  id: string;
  version: string;
  last_updated: string;
}

export interface Ruleset {
  id: string;
  name: string;
  description: string;
  kind: 'zone' | 'managed';
  phase: string;
  version: string;
  last_updated: string;
  rules: Rule[];
}

export interface PageRule {
  id: string;
  targets: { target: 'url'; constraint: { operator: 'matches'; value: string } }[];
  actions: { id: string; value?: unknown }[];
  priority: number;
  status: 'active' | 'disabled';
  created_on: string;
  modified_on: string;
}

export function createRule(id: string, at: string, definition: RuleDefinition): Rule {
  const { ref = id, enabled = true } = definition;
  return { ...definition, id, ref, enabled, version: '1', last_updated: at };
}

/** Returns the id of a generated rule. Firewall events use the same id to refer to the rule. */
export function seededRuleId(zone: ZoneFacts, description: string): string {
  return seededId(zone.id, 'rule', description);
}

function rule(description: string, expression: string, action: string, parameters?: object): RuleDefinition {
  return { description, expression, action, ...(parameters && { action_parameters: { ...parameters } }) };
}

const under = (path: string): string => `starts_with(http.request.uri.path, "${path}")`;

function cacheRules(): RuleDefinition[] {
  const cache = (description: string, expression: string, parameters: object): RuleDefinition =>
    rule(description, expression, 'set_cache_settings', parameters);
  const keepFor = (seconds: number): object => ({
    cache: true,
    edge_ttl: { mode: 'override_origin', default: seconds },
  });
  return [
    cache('static-assets', '(http.request.uri.path.extension in {"css" "js"})', {
      ...keepFor(14_400),
      browser_ttl: { mode: 'respect_origin' },
      serve_stale: { disable_stale_while_updating: false },
    }),
    cache('bypass-api', under('/api/'), { cache: false }),
    cache('images', under('/img/'), { ...keepFor(604_800), cache_key: { ignore_query_strings_order: true } }),
    { ...cache('pricing-page', '(http.request.uri.path eq "/pricing")', keepFor(600)), enabled: false },
  ];
}

function entryPoints({ name, role, index }: ZoneFacts): Record<string, RuleDefinition[] | false> {
  const showcase = role === 'com' || role === 'org';
  const redirect = (description: string, path: string, target: string): RuleDefinition =>
    rule(description, `(http.request.uri.path eq "${path}")`, 'redirect', {
      from_value: { status_code: 301, target_url: { value: target }, preserve_query_string: true },
    });
  return {
    http_request_cache_settings: showcase
      ? cacheRules()
      : role !== 'net' && index % 3 === 0 && cacheRules().slice(0, 2),
    http_request_dynamic_redirect: (showcase || index % 5 === 2) && [
      redirect('old-blog', '/blog', `https://www.${name}/news`),
      redirect('event-page', '/event', `http://www.${name}/event`),
    ],
    http_request_transform: showcase && [
      rule('docs-index', under('/docs'), 'rewrite', { uri: { path: { value: '/' } } }),
    ],
    http_request_late_transform: role === 'com' && [
      rule('tag-requests', 'true', 'rewrite', { headers: { 'x-edge': { operation: 'set', value: 'cloudflare' } } }),
    ],
    http_response_headers_transform: showcase && [
      rule('hide-server', 'true', 'rewrite', { headers: { 'x-powered-by': { operation: 'remove' } } }),
    ],
    http_request_origin: showcase && [
      rule('api-port', `(http.host eq "api.${name}")`, 'route', { origin: { port: 8443 } }),
    ],
    http_config_settings: showcase && [rule('strict-admin', under('/admin'), 'set_config', { security_level: 'high' })],
    http_request_firewall_custom: [
      rule('block-admin-probes', '(http.request.uri.path in {"/wp-login.php" "/.env"})', 'block'),
      rule('challenge-login', '(http.request.uri.path eq "/login")', 'managed_challenge'),
    ],
    http_ratelimit: role === 'com' && [
      {
        ...rule('limit-search', under('/api/search'), 'block'),
        ratelimit: { characteristics: ['ip.src', 'cf.colo.id'], period: 60, requests_per_period: 100 },
      },
    ],
    http_request_firewall_managed: showcase && [
      rule('run-managed-rules', 'true', 'execute', { id: seededId('Cloudflare Managed Ruleset') }),
    ],
  };
}

const MANAGED = {
  'Cloudflare Normalization Ruleset': 'http_request_sanitize',
  'Cloudflare Managed Ruleset': 'http_request_firewall_managed',
  'DDoS L7 ruleset': 'ddos_l7',
};

export function seedRulesets(zone: ZoneFacts): Ruleset[] {
  const ruleset = (facts: Pick<Ruleset, 'id' | 'name' | 'kind' | 'phase'>, rules: RuleDefinition[]): Ruleset => ({
    ...facts,
    description: '',
    version: '1',
    last_updated: zone.createdOn,
    rules: rules.map((each) => createRule(seededRuleId(zone, each.description ?? ''), zone.createdOn, each)),
  });
  const managed = Object.entries(MANAGED).map(([name, phase]) =>
    ruleset({ id: seededId(name), name, kind: 'managed', phase }, [rule(name, 'true', 'block')]),
  );
  const own = Object.entries(zone.role === 'new' ? {} : entryPoints(zone)).flatMap(([phase, rules]) =>
    rules ? [ruleset({ id: seededId(zone.id, phase), name: 'default', kind: 'zone', phase }, rules)] : [],
  );
  return [...managed, ...own];
}

export function seedPageRules({ id, name, role, index, createdOn }: ZoneFacts): PageRule[] {
  if (role === 'new' || index % 10 > 1) return [];
  const pageRule = (priority: number, value: string, actions: PageRule['actions']): PageRule => ({
    id: seededId(id, 'page rule', priority),
    targets: [{ target: 'url', constraint: { operator: 'matches', value } }],
    actions,
    priority,
    status: 'active',
    created_on: createdOn,
    modified_on: createdOn,
  });
  return [
    pageRule(2, `*${name}/downloads/*`, [{ id: 'cache_level', value: 'cache_everything' }]),
    pageRule(1, `${name}/help`, [{ id: 'forwarding_url', value: { url: `https://${name}/docs`, status_code: 302 } }]),
  ];
}
