import { z } from 'zod';
import type { Phrase } from '#libs/base';
import { ForbiddenCall, malformed, REASONS } from '../forbidden.ts';
import { Id } from '../names.ts';
import {
  defineAction,
  without,
  type ActionDefinition,
  type Fields,
  type Lookup,
  type RequestedChange,
  type WriteCall,
  type WriteRoute,
} from './definition.ts';
import { CacheParameters, FirewallParameters, RedirectParameters } from './rule-parameters.ts';

/** Fields that Cloudflare sets. They are dropped, because a program may send back a rule that it read. */
export const READ_ONLY_RULE_FIELDS = ['id', 'version', 'last_updated', 'categories'];

export const RATE_LIMIT_PHASE = 'http_ratelimit';
export const MAX_EXPRESSION_LENGTH = 4_096;

/** Matches the reads that a write to a phase affects. A ruleset's id does not show its phase. */
export const rulesetReads = (zoneId: string, phase: string): string =>
  `/zones/${zoneId}/rulesets(?:/phases/${phase}/.*|/(?!phases/).*)?`;

const Position = z.union([
  z.strictObject({ index: z.int().min(1) }),
  z.strictObject({ before: z.union([Id, z.literal('')]) }),
  z.strictObject({ after: z.union([Id, z.literal('')]) }),
]);

export interface RuleArgs {
  zoneId: string;
  /** The id of the rule to edit. Without an id, a new rule is added. */
  ruleId?: string | undefined;
  rule: Fields;
  position?: z.infer<typeof Position> | undefined;
}

export interface RuleAction extends ActionDefinition<RuleArgs> {
  phase: string;
  /** The values that a rule's `action` field may have. */
  verbs: [string, ...string[]];
}

interface Family extends Pick<RuleAction, 'name' | 'optIn' | 'phase' | 'verbs'> {
  summary: Phrase;
  parameters: z.ZodType;
}

function ruleAction({ parameters, ...family }: Family): RuleAction {
  const { phase, verbs } = family;
  const rule = z.strictObject({
    description: z.string().max(500),
    expression: z.string().trim().min(1).max(MAX_EXPRESSION_LENGTH),
    action: z.enum(verbs),
    action_parameters: parameters,
    enabled: z.boolean(),
    logging: z.strictObject({ enabled: z.boolean() }),
    ref: z.string().min(1).max(128),
  });
  const args = z
    .strictObject({ zoneId: Id, ruleId: Id.optional(), rule: rule.partial(), position: Position.optional() })
    .refine(({ ruleId, position }) => !(ruleId && position), 'Only a new rule takes a position');
  const action = defineAction<RuleArgs>({
    ...family,
    args,
    footprint: ({ zoneId, ruleId, rule: fields }) => ({
      target: `rule ${zoneId} ${phase} ${ruleId ?? JSON.stringify(fields)}`,
      affects: [rulesetReads(zoneId, phase)],
      result: { phase, kind: 'zone' },
    }),
  });
  return { ...action, phase, verbs };
}

export const updateCacheRules = ruleAction({
  name: 'cache:updateRules',
  summary: { en: 'Add or edit one cache rule', ko: '캐시 규칙 하나 추가 또는 수정' },
  optIn: false,
  phase: 'http_request_cache_settings',
  verbs: ['set_cache_settings'],
  parameters: CacheParameters,
});

export const updateRedirects = ruleAction({
  name: 'rules:updateRedirects',
  summary: { en: 'Add or edit one redirect rule', ko: '리다이렉트 규칙 하나 추가 또는 수정' },
  optIn: true,
  phase: 'http_request_dynamic_redirect',
  verbs: ['redirect'],
  parameters: RedirectParameters,
});

export const updateWafRules = ruleAction({
  name: 'waf:updateRules',
  summary: { en: 'Add or edit one custom WAF rule', ko: 'WAF 사용자 지정 규칙 하나 추가 또는 수정' },
  optIn: true,
  phase: 'http_request_firewall_custom',
  verbs: ['block', 'challenge', 'js_challenge', 'managed_challenge', 'log', 'skip'],
  parameters: FirewallParameters,
});

const RULE_ACTIONS = [updateCacheRules, updateRedirects, updateWafRules];

function actionForPhase(phase: unknown): RuleAction {
  const action = RULE_ACTIONS.find((one) => one.phase === phase);
  if (!action) throw new ForbiddenCall(phase === RATE_LIMIT_PHASE ? REASONS.rateLimit : REASONS.phase);
  return action;
}

function ruleArgs(zoneId: string | undefined, { position, ...rule }: Fields, ruleId?: string): Fields {
  return { zoneId, ruleId, rule: without(rule, READ_ONLY_RULE_FIELDS), position };
}

const EntryPoint = z.object({ kind: z.literal('zone'), phase: z.string() });
const NewRuleset = z.strictObject({
  name: z.string().optional(),
  description: z.string().optional(),
  kind: z.literal('zone').optional(),
  phase: z.string(),
  rules: z.tuple([z.record(z.string(), z.unknown())], 'Send one call for each rule'),
});

/**
 * Recognizes a write to a ruleset. It reads the ruleset to learn the phase, because every phase shares these paths and
 * a ruleset's id does not show its phase.
 */
async function inRuleset(
  { ids: [zoneId, rulesetId, ruleId], body }: WriteCall,
  lookup: Lookup,
): Promise<RequestedChange> {
  const { account } = await lookup.zoneById(zoneId);
  const ruleset = EntryPoint.safeParse(await lookup.get(account, `/zones/${zoneId}/rulesets/${rulesetId}`)).data;
  return { action: actionForPhase(ruleset?.phase), account, args: ruleArgs(zoneId, body, ruleId) };
}

/** Recognizes a write that names a phase. Whether the phase has a ruleset yet is checked when the step is applied. */
async function inPhase({ ids: [zoneId, phase, ruleId], body }: WriteCall, lookup: Lookup): Promise<RequestedChange> {
  const action = actionForPhase(phase);
  return { action, account: (await lookup.zoneById(zoneId)).account, args: ruleArgs(zoneId, body, ruleId) };
}

async function firstRule({ ids: [zoneId = ''], ...call }: WriteCall, lookup: Lookup): Promise<RequestedChange> {
  const { phase } = actionForPhase(call.body.phase);
  const ruleset = NewRuleset.safeParse(call.body);
  if (!ruleset.success) throw malformed(z.prettifyError(ruleset.error));
  return inPhase({ ...call, ids: [zoneId, phase], body: ruleset.data.rules[0] }, lookup);
}

const replaceAll = (): Promise<RequestedChange> => Promise.reject(new ForbiddenCall(REASONS.ruleset));

export const ruleRoutes: WriteRoute[] = [
  { method: 'POST', path: 'Z/rulesets', recognize: firstRule },
  { method: 'POST', path: 'Z/rulesets/{id}/rules', recognize: inRuleset },
  { method: 'PATCH', path: 'Z/rulesets/{id}/rules/{id}', recognize: inRuleset },
  { method: 'POST', path: 'Z/rulesets/phases/{phase}/entrypoint/rules', recognize: inPhase },
  { method: 'PATCH', path: 'Z/rulesets/phases/{phase}/entrypoint/rules/{id}', recognize: inPhase },
  { method: 'PUT', path: 'Z/rulesets/{id}', recognize: replaceAll },
  { method: 'PUT', path: 'Z/rulesets/phases/{phase}/entrypoint', recognize: replaceAll },
];
