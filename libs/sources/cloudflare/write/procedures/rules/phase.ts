// Reads a phase as it will be after a plan's earlier steps. A phase is the ordered list of a zone's rules of one
// family.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { isRecord } from '#libs/base';
import { defined, without, type Fields } from '../../../catalog/actions/definition.ts';
import { READ_ONLY_RULE_FIELDS, type RuleAction, type RuleArgs } from '../../../catalog/actions/rules.ts';
import { Id } from '../../../catalog/names.ts';
import type { LiveState } from '../../live-state.ts';
import type { Write, ZoneView } from '../../procedure.ts';
import { editedRule } from './edit.ts';

const RuleRow = z.looseObject({ id: Id, version: z.string().optional(), last_updated: z.string().optional() });
export type RuleRow = z.infer<typeof RuleRow>;
export const Ruleset = z.looseObject({ id: Id, rules: z.array(RuleRow).default([]) });
export type Ruleset = z.infer<typeof Ruleset>;

/** A phase as it is once the earlier steps have been applied. */
export interface Phase {
  ruleset: Ruleset | undefined;
  rules: { definition: Fields; row?: RuleRow }[];
}

/** The default fields that Cloudflare adds to a rule, keyed by the rule's action. */
const DEFAULTS: Record<string, Fields> = {
  skip: { logging: { enabled: true } },
  redirect: { action_parameters: { from_value: { status_code: 301, preserve_query_string: false } } },
};

/** Returns a rule without the fields that Cloudflare sets. `ref` is dropped too when it merely repeats the id. */
export function ruleDefinition(rule: Fields, id: unknown = rule.id): Fields {
  return {
    ...without(rule, [...READ_ONLY_RULE_FIELDS, ...(rule.ref === id ? ['ref'] : [])]),
    enabled: rule.enabled ?? true,
  };
}

export function newRule({ verbs }: RuleAction, fields: Fields): Fields {
  return ruleDefinition(editedRule({}, defined({ action: verbs.length === 1 ? verbs[0] : undefined, ...fields })));
}

export function doTheSame(one: Fields, other: Fields): boolean {
  const effect = (rule: Fields): unknown =>
    withDefaults(without(rule, ['description', 'ref']), DEFAULTS[String(rule.action)]);
  return isDeepStrictEqual(effect(one), effect(other));
}

function withDefaults(value: unknown, defaults: unknown): unknown {
  if (!isRecord(value) || !isRecord(defaults)) return value ?? defaults;
  const filled = Object.keys(defaults).map((name) => [name, withDefaults(value[name], defaults[name])]);
  return { ...value, ...Object.fromEntries(filled) };
}

/** Returns the index at which to insert a new rule, or undefined when the requested position does not exist. */
export function insertionIndex(position: RuleArgs['position'], rules: Phase['rules']): number | undefined {
  if (!position) return rules.length;
  if ('index' in position) return position.index <= rules.length + 1 ? position.index - 1 : undefined;
  const [id, offset] = 'before' in position ? [position.before, 0] : [position.after, 1];
  if (id === '') return offset * rules.length;
  const index = rules.findIndex(({ row }) => row?.id === id);
  return index === -1 ? undefined : index + offset;
}

/**
 * Reads the ruleset of the action's own phase. No other phase is read, so no argument can reach another phase's rules.
 */
export async function readRuleset(
  live: LiveState,
  zoneId: string,
  { phase }: Pick<RuleAction, 'phase'>,
): Promise<Ruleset | undefined> {
  return Ruleset.optional().parse(await live.get(`/zones/${zoneId}/rulesets/phases/${phase}/entrypoint`));
}

export const rulesPath = (zoneId: string, ruleset: Ruleset): string => `/zones/${zoneId}/rulesets/${ruleset.id}/rules`;

/** The write that adds a rule. The first rule of a phase creates the phase's ruleset. */
export function addingRule(
  zoneId: string,
  phase: string,
  ruleset: Ruleset | undefined,
  rule: Fields,
  position?: RuleArgs['position'],
): Write {
  return ruleset
    ? { method: 'post', path: rulesPath(zoneId, ruleset), body: defined({ ...rule, position }) }
    : {
        method: 'post',
        path: `/zones/${zoneId}/rulesets`,
        body: { name: 'default', kind: 'zone', phase, rules: [rule] },
      };
}

export async function readPhase(view: ZoneView, action: RuleAction): Promise<Phase> {
  return phaseAfter(view, action, await readRuleset(view.live, view.zone.id, action));
}

export function phaseAfter({ zone, earlier }: ZoneView, action: RuleAction, ruleset: Ruleset | undefined): Phase {
  const rules: Phase['rules'] = ruleset?.rules.map((row) => ({ row, definition: ruleDefinition(row) })) ?? [];
  for (const { ruleId, rule, position } of earlier(action).filter(({ zoneId }) => zoneId === zone.id)) {
    const edited = rules.find(({ row }) => ruleId && row?.id === ruleId);
    if (edited) edited.definition = ruleDefinition(editedRule(edited.definition, rule), ruleId);
    const added = ruleId ? undefined : newRule(action, rule);
    if (!added || rules.some(({ definition }) => doTheSame(definition, added))) continue;
    rules.splice(insertionIndex(position, rules) ?? rules.length, 0, { definition: added });
  }
  return { ruleset, rules };
}
