import { z } from 'zod';
import { createRule, type Rule, type Ruleset } from '../account/rulesets.ts';
import type { Plan, Zone } from '../account/zones.ts';
import { recordDefences } from '../analytics/defences.ts';
import { cursorPage, equals, filtered } from '../http/listing.ts';
import { parseInput, found, ApiError, success, type Reply } from '../http/reply.ts';
import { zoneRoute, type ApiCall, type Route } from '../http/route.ts';
import { timestamp } from '../../synthetic/time.ts';
import { logChange } from './audit.ts';
import { INVALID_RULE, PHASE_ACTIONS, validRule } from './rule-validation.ts';

type Quota = Record<Plan, number>;

const USUAL_QUOTA: Quota = { free: 10, pro: 25, business: 50, enterprise: 300 };
const QUOTAS: Record<string, Quota> = {
  http_request_firewall_custom: { free: 5, pro: 20, business: 100, enterprise: 1000 },
  http_ratelimit: { free: 1, pro: 2, business: 5, enterprise: 100 },
};
const NO_CONTENT = { status: 204 };

const Contents = z.object({ description: z.string().optional(), rules: z.array(z.unknown()).default([]) });
const NewRuleset = z.object({ name: z.string().min(1), kind: z.literal('zone'), phase: z.string() });
const Position = z.union([
  z.strictObject({ index: z.int().min(1) }),
  z.strictObject({ before: z.string() }),
  z.strictObject({ after: z.string() }),
]);
const Placed = z.looseObject({ position: Position.optional() });

/** Whether the call is a dry run. Only ruleset writes honour `dry_run`. Any other route ignores it and writes. */
export function isDryRun({ method, path, query }: Pick<ApiCall, 'method' | 'path' | 'query'>): boolean {
  return method !== 'GET' && /^\/zones\/[^/]+\/rulesets(?:\/|$)/.test(path) && query.dry_run === 'true';
}

/** Makes the write, unless the call is a dry run. Callers validate first, so a dry run fails as a real write would. */
function commit(call: ApiCall, write: () => Reply): Reply {
  parseInput(z.enum(['true', 'false']).optional(), call.query.dry_run, INVALID_RULE);
  return isDryRun(call) ? success(null) : write();
}

/** Builds the reply for a ruleset. An empty ruleset is sent with no `rules` field. */
function show({ rules, ...ruleset }: Ruleset): Reply {
  return success(rules.length === 0 ? ruleset : { ...ruleset, rules });
}

function entryPoint(zone: Zone, phase?: string): Ruleset | undefined {
  return zone.rulesets.find((ruleset) => ruleset.kind === 'zone' && ruleset.phase === phase);
}

function findRuleset(zone: Zone, { method, params }: ApiCall): Ruleset {
  const match = zone.rulesets.find(({ id }) => id === params.id);
  const ruleset = found(match, 10_001, `could not find ruleset ${params.id}`);
  if (method !== 'GET' && ruleset.kind === 'managed') throw new ApiError(403, 10_000, 'managed rulesets are read only');
  return ruleset;
}

function findRule({ rules }: Ruleset, { params }: ApiCall): Rule {
  const match = rules.find(({ id }) => id === params.rule);
  return found(match, 10_002, `could not find rule ${params.rule}`);
}

function blank({ account }: ApiCall, name: string, phase = ''): Ruleset {
  if (!PHASE_ACTIONS.has(phase)) throw new ApiError(400, INVALID_RULE, `phase "${phase}" is not a zone phase`);
  return {
    id: account.nextId(),
    name,
    description: '',
    kind: 'zone',
    phase,
    version: '0',
    last_updated: '',
    rules: [],
  };
}

/** Builds a rule from a request body. If it replaces an earlier rule, only that rule's `id` and `ref` are kept. */
function define(zone: Zone, call: ApiCall, ruleset: Ruleset, body: unknown, replaced?: Rule): Rule {
  const definition = validRule(body, ruleset.phase, zone);
  const earlier = replaced ?? ruleset.rules.find(({ id }) => id === definition.id);
  const id = earlier?.id ?? call.account.nextId();
  const rule = createRule(id, timestamp(call.now), { ref: earlier?.ref, ...definition });
  return { ...rule, version: String(Number(earlier?.version ?? 0) + 1) };
}

/** Throws if the phase would have more rules than the plan allows, counting the zone's other rulesets in that phase. */
function checkQuota({ plan, rulesets }: Zone, ruleset: Ruleset, rules: Rule[]): void {
  const { phase } = ruleset;
  const others = rulesets.filter((other) => other !== ruleset && other.phase === phase && other.kind !== 'managed');
  const count = rules.length + others.flatMap((other) => other.rules).length;
  const most = (QUOTAS[phase] ?? USUAL_QUOTA)[plan];
  if (count <= most) return;
  throw new ApiError(
    400,
    50_001,
    `exceeded the maximum number of rules in the phase ${phase}: ${count} out of ${most}`,
  );
}

function save(zone: Zone, call: ApiCall, ruleset: Ruleset, changes: Pick<Ruleset, 'rules'> & Partial<Ruleset>): Reply {
  const { rules } = changes;
  checkQuota(zone, ruleset, rules);
  if (new Set(rules.map(({ ref, id }) => ref ?? id)).size < rules.length) {
    throw new ApiError(400, 20_023, 'two rules have the same reference');
  }
  return commit(call, () => {
    const before = zone.rulesets.includes(ruleset) ? { ...ruleset } : undefined;
    if (before === undefined) zone.rulesets.push(ruleset);
    const version = String(Number(ruleset.version) + 1);
    const after = Object.assign(ruleset, changes, { version, last_updated: timestamp(call.now) });
    logChange(call, { product: 'rulesets', resourceType: 'ruleset', resourceId: ruleset.id, zone, before, after });
    recordDefences(zone, call.now);
    return show(ruleset);
  });
}

function replaceAll(zone: Zone, call: ApiCall, ruleset: Ruleset): Reply {
  const { description = ruleset.description, rules } = parseInput(Contents, call.body, INVALID_RULE);
  return save(zone, call, ruleset, { description, rules: rules.map((rule) => define(zone, call, ruleset, rule)) });
}

function create(zone: Zone, call: ApiCall): Reply {
  const { name, phase } = parseInput(NewRuleset, call.body, INVALID_RULE);
  if (entryPoint(zone, phase))
    throw new ApiError(400, 20_217, `exceeded maximum number of zone rulesets for phase ${phase}`);
  return replaceAll(zone, call, blank(call, name, phase));
}

function indexOf(others: Rule[], position: z.infer<typeof Position>): number {
  if ('index' in position) {
    if (position.index <= others.length + 1) return position.index - 1;
    throw new ApiError(400, INVALID_RULE, 'position is out of range');
  }
  const neighbour = 'before' in position ? position.before : position.after;
  if (neighbour === '') return 'before' in position ? 0 : others.length;
  const index = others.findIndex(({ id }) => id === neighbour);
  if (index === -1) throw new ApiError(400, INVALID_RULE, `could not find rule ${neighbour}`);
  return 'before' in position ? index : index + 1;
}

function putRule(zone: Zone, call: ApiCall): Reply {
  const ruleset = findRuleset(zone, call);
  const earlier = call.method === 'PATCH' ? findRule(ruleset, call) : undefined;
  const { position, ...body } = parseInput(Placed, call.body, INVALID_RULE);
  const onlyMoves = earlier && position && Object.keys(body).length === 0;
  const rule = onlyMoves ? earlier : define(zone, call, ruleset, body, earlier);

  const others = ruleset.rules.filter((other) => other !== earlier);
  const usualIndex = earlier ? ruleset.rules.indexOf(earlier) : others.length;
  return save(zone, call, ruleset, {
    rules: others.toSpliced(position ? indexOf(others, position) : usualIndex, 0, rule),
  });
}

function list({ rulesets }: Zone, { query }: ApiCall): Reply {
  const { shown, cursor } = cursorPage(rulesets, query, { min: 1, max: 50, usual: 50 }, ({ id }) => id);
  const summaries = shown.map((ruleset) => ({ ...ruleset, rules: undefined }));
  return success(summaries, cursor === undefined ? undefined : { cursor, cursors: { after: cursor } });
}

export const rulesetRoutes: Route[] = [
  zoneRoute('GET', '/rulesets', 'rules:read', list),
  zoneRoute('POST', '/rulesets', 'rules:write', create),
  zoneRoute('GET', '/rulesets/:id', 'rules:read', (zone, call) => show(findRuleset(zone, call))),
  zoneRoute('PUT', '/rulesets/:id', 'rules:write', (zone, call) => replaceAll(zone, call, findRuleset(zone, call))),
  zoneRoute('DELETE', '/rulesets/:id', 'rules:write', (zone, call) => {
    const before = findRuleset(zone, call);
    return commit(call, () => {
      zone.rulesets.splice(zone.rulesets.indexOf(before), 1);
      logChange(call, { product: 'rulesets', resourceType: 'ruleset', resourceId: before.id, zone, before });
      recordDefences(zone, call.now);
      return NO_CONTENT;
    });
  }),
  zoneRoute('GET', '/rulesets/phases/:phase/entrypoint', 'rules:read', (zone, { params: { phase } }) =>
    show(found(entryPoint(zone, phase), 10_003, `could not find entrypoint ruleset in the ${phase} phase`)),
  ),
  zoneRoute('PUT', '/rulesets/phases/:phase/entrypoint', 'rules:write', (zone, call) =>
    replaceAll(zone, call, entryPoint(zone, call.params.phase) ?? blank(call, 'default', call.params.phase)),
  ),
  zoneRoute('POST', '/rulesets/:id/rules', 'rules:write', putRule),
  zoneRoute('PATCH', '/rulesets/:id/rules/:rule', 'rules:write', putRule),
  zoneRoute('DELETE', '/rulesets/:id/rules/:rule', 'rules:write', (zone, call) => {
    const ruleset = findRuleset(zone, call);
    const removed = findRule(ruleset, call);
    return save(zone, call, ruleset, { rules: ruleset.rules.filter((rule) => rule !== removed) });
  }),
  zoneRoute('GET', '/pagerules', 'rules:read', ({ pageRules }, { query }) =>
    success(filtered(pageRules, query, { status: equals(({ status }) => status) })),
  ),
];
