// Converts an entry from either version of Cloudflare's audit log to one shape, and works out what was changed.
import { z } from 'zod';
import { isRecord, parseJson } from '#libs/base';
import { lenient, Text } from '../../../kit/parse.ts';
import { ZoneName } from '../../../kit/scope.ts';

/**
 * The fields to show for each type of resource. The log quotes whole bodies, and other fields may hold secrets or code.
 */
const SHOWN = new Map<string | null, string[]>([
  ['dns_record', ['type', 'name', 'content', 'priority', 'proxied', 'ttl']],
  ['zone_setting', ['value']],
  ['ruleset', ['description', 'expression', 'action', 'action_parameters', 'ratelimit', 'enabled']],
  ['purge', ['files', 'hosts', 'prefixes', 'tags', 'purge_everything']],
  ['zone', ['name', 'paused']],
]);

/** Maps the many spellings of a resource type to one name. Spellings vary with the log's version and the product. */
const RESOURCE_TYPES: [RegExp, string][] = [
  [/\bdns.?records?\b|^dns\.record/i, 'dns_record'],
  [/\brulesets?\b/i, 'ruleset'],
  [/^zone.?settings?$|\/zones\/\w+\/settings\b/i, 'zone_setting'],
  [/\bpurge(?:_cache)?$/i, 'purge'],
  [/^(?:r2.?)?buckets?$|\/r2\/buckets(?:\/[\w-]+)?$/i, 'bucket'],
  [/^\/zones(?:\/\w+)?$/, 'zone'],
];

/** Maps the action names in the log's first version to the names in its second version. */
const OLD_ACTIONS = new Map<string | null | undefined, string>([
  ['rec_add', 'create'],
  ['rec_set', 'update'],
  ['rec_del', 'delete'],
  ['change_setting', 'update'],
]);

export type State = Record<string, unknown>;

export interface Entry {
  id: string | null;
  at: string | null;
  /** Who made the change. If a token was used, this is the token's name, as its owner may not have been involved. */
  actor: string | null;
  actor_email: string | null;
  /** The name of the API token that was used. Only the log's second version has it. */
  token: string | null;
  action: string | null;
  description: string | null;
  result: string | null;
  resource: string | null;
  resource_id: string | null;
  /** The path that was called. */
  uri: string | null;
  /** The resource before and after the change, as the log quotes it. */
  before: unknown;
  after: unknown;
  zone: string | null;
  zone_id: string | null;
}

const Quoted = z.unknown().default(null);

export const Entry = z
  .object({
    id: Text,
    action: lenient(z.object({ time: Text, type: Text, description: Text, result: Text })),
    actor: lenient(z.object({ email: Text, token_name: Text, type: Text })),
    resource: lenient(z.object({ id: Text, product: Text, type: Text, request: Quoted, response: Quoted })),
    raw: lenient(z.object({ uri: Text })),
    zone: lenient(z.object({ id: Text, name: lenient(ZoneName) })),
  })
  .transform(({ id, action, actor, resource, raw, zone }): Entry => {
    const bodies = [resource?.request, resource?.response].filter(isRecord);
    // The later body overrides the earlier one. When a rule is added, the request must win, because the response is the
    // whole ruleset, whose description is not the rule's.
    if (raw?.uri?.endsWith('/rules')) bodies.reverse();
    return {
      id,
      at: action?.time ?? null,
      actor: actor?.token_name || actor?.email || actor?.type || null,
      actor_email: actor?.email || null,
      token: actor?.token_name || null,
      action: action?.type ?? null,
      description: action?.description ?? null,
      result: action?.result ?? null,
      resource: resourceType([resource?.type, resource?.product], raw?.uri),
      resource_id: resource?.id ?? null,
      uri: raw?.uri ?? null,
      before: null,
      after: Object.fromEntries(bodies.flatMap((body) => Object.entries(body))),
      zone: zone?.name ?? null,
      zone_id: zone?.id ?? null,
    };
  });

/** An entry of the log's first version. Only that version has a resource's earlier value. */
export const OldEntry = z
  .object({
    id: Text,
    when: Text,
    action: lenient(z.object({ type: Text, info: Text, result: lenient(z.boolean()) })),
    actor: lenient(z.object({ email: Text, type: Text })),
    resource: lenient(z.object({ id: Text, type: Text })),
    metadata: lenient(z.object({ zone_name: lenient(ZoneName), zone_tag: Text })),
    oldValue: Text,
    newValue: Text,
    oldValueJson: Quoted,
    newValueJson: Quoted,
  })
  .transform(({ id, when, action, actor, resource, metadata, ...values }): Entry => ({
    id,
    at: when,
    actor: actor?.email || actor?.type || null,
    actor_email: actor?.email || null,
    token: null,
    action: OLD_ACTIONS.get(action?.type) ?? action?.type ?? null,
    description: action?.info ?? null,
    result: typeof action?.result === 'boolean' ? (action.result ? 'success' : 'failure') : null,
    resource: resourceType([resource?.type]),
    resource_id: resource?.id ?? null,
    uri: null,
    before: values.oldValueJson ?? quotedIn(values.oldValue),
    after: values.newValueJson ?? quotedIn(values.newValue),
    zone: metadata?.zone_name ?? null,
    zone_id: metadata?.zone_tag ?? null,
  }));

export function resourceType(names: (string | null | undefined)[], uri?: string | null): string | null {
  const known = RESOURCE_TYPES.find(([pattern]) => [...names, uri].some((clue) => clue && pattern.test(clue)));
  return known?.[1] ?? names.find(Boolean) ?? null;
}

/** Parses a value that the log quotes. The text is either JSON for an object or array, or a setting's bare value. */
function quotedIn(text: string | null): unknown {
  if (!text) return null;
  const parsed = parseJson(text);
  return isRecord(parsed) || Array.isArray(parsed) ? parsed : { value: text };
}

const Names = z.object({ id: Text, type: Text, name: Text, description: Text, pattern: Text, script: Text });

export interface Detail {
  /** What was changed, such as "A www.example.com" or "min_tls_version". */
  target: string | null;
  before: State | null;
  after: State | null;
}

/**
 * Describes what an entry changed. `before` or `after` is null if Cloudflare does not give it. Both are null if nothing
 * was changed.
 */
export function entryDetail(entry: Entry): Detail {
  const { action, result, resource } = entry;
  const [before, after] = changedPart(entry);
  const target = targetName(entry, { ...before, ...after });
  const fields = result === 'failure' || action === 'view' ? [] : (SHOWN.get(resource) ?? []);
  return action === 'delete'
    ? { target, before: pick(before ?? after, fields), after: null }
    : { target, before: pick(before, fields), after: pick(after, fields) };
}

function targetName({ resource, resource_id, uri, zone, zone_id }: Entry, state: State): string | null {
  const { id, type, name, description, pattern, script } = Names.parse(state);
  if (resource === 'dns_record' && name) return type ? `${type} ${name}` : name;
  if (resource === 'zone_setting') return /\/settings\/(\w+)/.exec(uri ?? '')?.[1] ?? id ?? resource_id;
  if (pattern) return script ? `${pattern} → ${script}` : pattern;
  return description || name || (resource_id === zone_id ? zone : resource_id);
}

const Rules = z.object({ rules: z.array(z.looseObject({ id: z.string() })).default([]) });
type Rule = z.infer<typeof Rules>['rules'][number];

/** Returns the changed part, before and after. The log quotes a whole ruleset, so this picks out the changed rule. */
function changedPart({ resource, uri, before, after }: Entry): (State | undefined)[] {
  const sides = [before, after].map((side) => (isRecord(side) ? side : undefined));
  if (resource !== 'ruleset') return sides;
  const [earlier, later] = sides.map((side) => Rules.safeParse(side).data?.rules);
  const without = (these: Rule[], those: Rule[]): string[] =>
    these.filter((rule) => !those.some((other) => sameRule(rule, other))).map(({ id }) => id);
  const changed = earlier && later ? [...new Set([...without(earlier, later), ...without(later, earlier)])] : [];
  const id = /\/rules\/(\w+)/.exec(uri ?? '')?.[1] ?? (changed.length === 1 ? changed[0] : undefined);
  return id === undefined ? sides : [earlier, later].map((rules) => rules?.find((rule) => rule.id === id));
}

function sameRule(one: Rule, other: Rule): boolean {
  return one.id === other.id && one.version === other.version;
}

function pick(state: State | undefined, fields: string[]): State | null {
  const shown = Object.entries(state ?? {}).filter(([name]) => fields.includes(name));
  return shown.length === 0 ? null : Object.fromEntries(shown);
}
