// Checks a rule of a ruleset as Cloudflare does, with its error codes.
import { z } from 'zod';
import type { RuleDefinition } from '../account/rulesets.ts';
import type { Zone } from '../account/zones.ts';
import { parseInput, ApiError } from '../http/reply.ts';
import { rateLimitFault } from './rate-limit-validation.ts';

export const INVALID_RULE = 20_021;

const FIREWALL = ['block', 'challenge', 'js_challenge', 'managed_challenge', 'log'];

/** The phases that a zone can have rules in, and the actions that each takes. */
export const PHASE_ACTIONS = new Map([
  ['ddos_l7', ['execute']],
  ['http_config_settings', ['set_config']],
  ['http_custom_errors', ['serve_error']],
  ['http_log_custom_fields', ['log_custom_field']],
  ['http_ratelimit', FIREWALL],
  ['http_request_cache_settings', ['set_cache_settings']],
  ['http_request_dynamic_redirect', ['redirect']],
  ['http_request_firewall_custom', [...FIREWALL, 'skip']],
  ['http_request_firewall_managed', ['execute', 'skip']],
  ['http_request_late_transform', ['rewrite']],
  ['http_request_origin', ['route']],
  ['http_request_sanitize', ['execute']],
  ['http_request_sbfm', ['execute', 'skip']],
  ['http_request_transform', ['rewrite']],
  ['http_response_compression', ['compress_response']],
  ['http_response_firewall_managed', ['execute', 'skip']],
  ['http_response_headers_transform', ['rewrite']],
]);

const section = z.looseObject({});

function ttl(...modes: string[]): z.ZodType {
  return z
    .strictObject({
      mode: z.enum(['respect_origin', 'override_origin', 'bypass_by_default', ...modes]),
      default: z.int().min(0).optional(),
      status_code_ttl: z.array(section).optional(),
    })
    .refine(
      (value) => value.mode !== 'override_origin' || value.default !== undefined,
      'override_origin needs a default',
    );
}

const CacheSettings = z
  .strictObject({
    cache: z.boolean(),
    edge_ttl: ttl(),
    browser_ttl: ttl('bypass'),
    cache_key: z
      .strictObject({
        cache_by_device_type: z.boolean(),
        cache_deception_armor: z.boolean(),
        ignore_query_strings_order: z.boolean(),
        custom_key: section,
      })
      .partial(),
    cache_reserve: section,
    serve_stale: section,
    additional_cacheable_ports: z.array(z.int()),
    origin_cache_control: z.boolean(),
    origin_error_page_passthru: z.boolean(),
    read_timeout: z.int(),
    respect_strong_etags: z.boolean(),
    strip_etags: z.boolean(),
    strip_last_modified: z.boolean(),
    strip_set_cookie: z.boolean(),
    origin_range_requests: z.strictObject({ mode: z.enum(['on', 'off', 'default']) }),
    shared_dictionary: z.strictObject({ match_pattern: z.string() }),
    vary: z.strictObject({ default: section, headers: section.optional() }),
  })
  .partial();

const Redirect = z.strictObject({
  from_value: z.strictObject({
    target_url: z.union([z.strictObject({ value: z.string().min(1) }), z.strictObject({ expression: z.string() })]),
    status_code: z.literal([301, 302, 303, 307, 308]).optional(),
    preserve_query_string: z.boolean().optional(),
  }),
});

const PARAMETERS: Record<string, z.ZodType> = {
  set_cache_settings: CacheSettings,
  redirect: Redirect,
  rewrite: section,
  route: section,
  set_config: section,
  execute: z.looseObject({ id: z.string() }),
};

const Rule = z.strictObject({
  action: z.string(),
  expression: z.string().min(1).max(4096),
  description: z.string().optional(),
  enabled: z.boolean().optional(),
  ref: z.string().min(1).optional(),
  action_parameters: section.optional(),
  ratelimit: section.optional(),
  logging: z.object({ enabled: z.boolean() }).optional(),
  // These read-only fields are accepted, so that a client can send back a rule unchanged.
  id: z.string().optional(),
  version: z.string().optional(),
  last_updated: z.string().optional(),
});

const WORDS = new Set(
  `true false ssl and or xor not eq ne lt le gt ge in contains matches wildcard strict any all concat ends_with len lower
   lookup_json_string regex_replace remove_bytes starts_with substring to_string upper url_decode`.split(/\s+/),
);

const withoutTexts = (expression: string): string => expression.replaceAll(/\br"[^"]*"|"(?:[^"\\]|\\.)*"/g, '?');

/** Finds unknown words, unpaired quotes and brackets, and a dangling operator. It is not the full grammar. */
function expressionFault(expression: string, { plan }: Zone): string | undefined {
  const bare = withoutTexts(expression);
  if (/\btimestamp\.sec \S+ (?:\?|\d+\.)/.test(bare)) return 'expected a whole number';
  if (/\bip\.src (?:eq|==) [\w.:]+\//.test(bare)) return 'a range needs the operator in';
  if (/["']/.test(bare)) return 'could not find an ending quote';
  const count = (mark: string): number => bare.split(mark).length;
  if (count('(') !== count(')') || count('{') !== count('}')) return 'unbalanced brackets';
  if (/(^|\b(and|or|not|eq|ne|in|contains))\s*(\)|$)/.test(bare)) return 'expected a value';

  const words = bare.replaceAll(/\{[^}]*\}|\$[\w.]+|[\da-f]*:[\da-f:]+/gi, '').match(/\b[a-z_][\w.]*/gi) ?? [];
  const unknown = words.find((word) => !WORDS.has(word) && !/^(http|ip|cf|raw)\./.test(word));
  if (unknown !== undefined) return `unknown identifier ${unknown}`;
  const usesRegex = /\bmatches\b|~/.test(bare);
  return usesRegex && (plan === 'free' || plan === 'pro') ? 'the matches operator needs a Business plan' : undefined;
}

export function validRule(input: unknown, phase: string, zone: Zone): RuleDefinition & { id?: string } {
  const rule = parseInput(Rule, input, INVALID_RULE);
  if (!PHASE_ACTIONS.get(phase)?.includes(rule.action)) {
    throw new ApiError(400, 20_016, `action ${rule.action} is not allowed in the ${phase} phase`);
  }
  if (rule.action === 'log' && zone.plan !== 'enterprise') {
    throw new ApiError(400, INVALID_RULE, 'not entitled to use the log action');
  }
  const fault = expressionFault(rule.expression, zone);
  if (fault !== undefined) throw new ApiError(400, 20_127, `could not parse the expression: ${fault}`);
  const fields = withoutTexts(rule.expression).match(/\b(?:http|ip|cf|raw)\.[\w.]+/g) ?? [];
  const refusal =
    phase === 'http_ratelimit'
      ? rateLimitFault(rule, fields, zone.plan)
      : rule.ratelimit && `ratelimit is not allowed in the ${phase} phase`;
  if (refusal) throw new ApiError(400, INVALID_RULE, refusal);
  parseInput(PARAMETERS[rule.action] ?? z.unknown(), rule.action_parameters, INVALID_RULE);
  return rule.action === 'skip' ? { logging: { enabled: true }, ...rule } : rule;
}
