// The `action_parameters` that each family of rules accepts. Any other field is refused.
import { z } from 'zod';
import { integer, type Fields } from './definition.ts';

/** Makes a schema with optional fields, because an edit names only the fields that change. Null removes a field. */
function section(shape: Record<string, z.ZodType>): z.ZodType<Fields> {
  return z.strictObject(Object.fromEntries(Object.entries(shape).map(([name, field]) => [name, field.nullish()])));
}

const flag = z.boolean();
const text = z.string().max(4_096);
const names = z.array(z.string().max(256)).max(200);
const seconds = integer(0, 2 ** 31 - 1);
const status = integer(100, 999);
const TTL_MODES = ['respect_origin', 'override_origin', 'bypass_by_default'];
const varying = z.enum(['bypass', 'passthrough', 'normalize']);
const queryNames = z.union([section({ all: flag, list: names }), z.literal('*'), names]);

export const CacheParameters = section({
  cache: flag,
  edge_ttl: section({
    mode: z.enum(TTL_MODES),
    default: seconds,
    status_code_ttl: z
      .array(section({ status_code: status, status_code_range: section({ from: status, to: status }), value: z.int() }))
      .max(100),
  }),
  browser_ttl: section({ mode: z.enum([...TTL_MODES, 'bypass']), default: seconds }),
  cache_key: section({
    cache_by_device_type: flag,
    cache_deception_armor: flag,
    ignore_query_strings_order: flag,
    custom_key: section({
      query_string: section({ include: queryNames, exclude: queryNames }),
      header: section({
        include: names,
        check_presence: names,
        contains: z.record(z.string().max(256), names),
        exclude_origin: flag,
      }),
      cookie: section({ include: names, check_presence: names }),
      host: section({ resolved: flag }),
      user: section({ device_type: flag, geo: flag, lang: flag }),
    }),
  }),
  cache_reserve: section({ eligible: flag, minimum_file_size: z.int().min(0) }),
  serve_stale: section({ disable_stale_while_updating: flag }),
  additional_cacheable_ports: z.array(integer(1, 65_535)).max(100),
  origin_cache_control: flag,
  origin_error_page_passthru: flag,
  read_timeout: seconds,
  respect_strong_etags: flag,
  strip_etags: flag,
  strip_last_modified: flag,
  strip_set_cookie: flag,
  origin_range_requests: section({ mode: z.enum(['on', 'off', 'default']) }),
  shared_dictionary: section({ match_pattern: text }),
  vary: section({
    default: section({ action: varying }),
    headers: z.record(
      z.string().max(256),
      section({ action: varying, languages: names, media_types: names }).nullable(),
    ),
  }),
});

export const RedirectParameters = section({
  from_value: section({
    target_url: z.union([z.strictObject({ value: text.min(1) }), z.strictObject({ expression: text.min(1) })]),
    status_code: status.refine((code) => [301, 302, 303, 307, 308].includes(code), 'Expected a redirect status'),
    preserve_query_string: flag,
  }),
});

export const FirewallParameters = section({
  response: section({ status_code: status, content: z.string().max(10_000), content_type: text }),
  ruleset: z.literal('current'),
  phase: z.literal('current'),
  phases: names,
  products: names,
});
