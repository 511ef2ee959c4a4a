// Reads a zone's rules: those of its rulesets, and its IP access rules.
import pMap from 'p-map';
import { z } from 'zod';
import type { Phrase } from '#libs/base';
import type { CloudflareApi, Zone } from '../../../api.ts';
import { lenient, parse, Text } from '../../../kit/parse.ts';
import type { ReadOptional } from '../../../kit/scan.ts';
import { familyOf, mayHold, type FamilyName } from './families.ts';

export interface Rule {
  id: string | null;
  family: FamilyName;
  phase: string | null;
  /** The name of the custom ruleset that holds the rule, or null if the rule is one of the zone's own rules. */
  ruleset: string | null;
  /** The rule's position in its ruleset, counted from 1. IP access rules have no order. */
  position: number | null;
  description: string | null;
  expression: string | null;
  action: string | null;
  enabled: boolean;
  modified_on: string | null;
  /** The action's parameters, with the thresholds of a rate limiting rule. */
  parameters: Record<string, unknown>;
}

/** A zone, with the API and the options for reading its rules. */
export interface Reading {
  api: CloudflareApi;
  zone: Zone;
  options: object;
  readOptional: ReadOptional;
}

/** In these families an `execute` rule runs a custom ruleset. In others it runs a ruleset that Cloudflare manages. */
const RUNS_CUSTOM_RULESETS = new Set<FamilyName>(['custom', 'rateLimit']);

const NOT_EXECUTED: Phrase = {
  en: "Custom rulesets that no rule of the zone executes are left out. They do nothing, unless one of the account's rules executes them.",
  ko: '존의 어느 규칙도 실행하지 않는 사용자 지정 규칙 세트는 제외했습니다. 계정 수준 규칙이 실행하지 않는 한 동작하지 않습니다.',
};

const Fields = lenient(z.record(z.string(), z.unknown()));
const RulesetList = z.array(z.object({ id: z.string(), kind: z.string(), phase: z.string() }));
const RulesetRule = z.object({
  id: Text,
  description: Text,
  expression: Text,
  action: Text,
  enabled: z.boolean().catch(true),
  last_updated: Text,
  action_parameters: Fields,
  ratelimit: Fields,
});
const Ruleset = z.object({ kind: Text, name: Text, rules: z.array(RulesetRule).nullish() }).nullable();

async function readRuleset({ api, zone, options }: Reading, phase: string, path: string): Promise<Rule[]> {
  const ruleset = parse(Ruleset, await api.get(zone.account, `/zones/${zone.id}/rulesets/${path}`, options));
  return (ruleset?.rules ?? []).map(({ action_parameters, ratelimit, last_updated, ...rule }, index) => ({
    ...rule,
    family: familyOf(phase),
    phase,
    ruleset: ruleset?.kind === 'custom' ? ruleset.name : null,
    position: index + 1,
    modified_on: last_updated,
    parameters: { ...action_parameters, ...ratelimit },
  }));
}

/** A phase's rules in the order in which they run. A custom ruleset acts only through a rule that executes it. */
export async function readPhase(reading: Reading, phase: string, path = `phases/${phase}/entrypoint`): Promise<Rule[]> {
  const expand = async (rule: Rule): Promise<Rule[]> => {
    const { id } = rule.parameters;
    if (rule.action !== 'execute' || !RUNS_CUSTOM_RULESETS.has(rule.family) || typeof id !== 'string') return [rule];
    const part = { en: 'a custom ruleset', ko: '사용자 지정 규칙 세트' };
    const executed = (await reading.readOptional(part, () => readRuleset(reading, phase, id))) ?? [];
    return [rule, ...executed.map((inner) => ({ ...inner, enabled: inner.enabled && rule.enabled }))];
  };
  return (await pMap(await readRuleset(reading, phase, path), expand)).flat();
}

/** With `actions`, the phases that cannot hold such a rule are not read. */
export async function readEveryPhase(reading: Reading, actions?: string[]): Promise<Rule[]> {
  const { api, zone, options } = reading;
  const rulesets = parse(RulesetList, await api.list(zone.account, `/zones/${zone.id}/rulesets`, options));
  const entryPoints = rulesets.filter(({ kind, phase }) => kind === 'zone' && mayHold(phase, actions));
  const rules = await joinParts(
    reading,
    entryPoints.map(({ id, phase }) => [{ en: phase, ko: phase }, readPhase(reading, phase, id)]),
  );
  const isExecuted = (id: string): boolean => rules.some(({ parameters }) => parameters.id === id);
  if (rulesets.some(({ id, kind, phase }) => kind === 'custom' && mayHold(phase, actions) && !isExecuted(id)))
    api.run.notice(NOT_EXECUTED);
  return rules;
}

/**
 * Joins reads that each need a permission of their own. One that fails is named under the answer. If all fail, the zone
 * fails rather than seeming to have no rules.
 */
export async function joinParts({ readOptional }: Reading, parts: [Phrase, Promise<Rule[]>][]): Promise<Rule[]> {
  const lists = await Promise.all(parts.map(([name, rules]) => readOptional(name, () => rules)));
  if (lists.every((list) => list === null)) await parts[0]?.[1];
  return lists.flatMap((list) => list ?? []);
}

const AccessRule = z.object({
  id: Text,
  mode: z.string(),
  notes: Text,
  modified_on: Text,
  configuration: z.object({ target: z.string(), value: z.string() }),
});

export async function readAccessRules({ api, zone, options }: Reading): Promise<Rule[]> {
  const rows = await api.list(zone.account, `/zones/${zone.id}/firewall/access_rules/rules`, options);
  return parse(z.array(AccessRule), rows).map(({ id, mode, notes, modified_on, configuration }) => ({
    id,
    family: 'ipAccess',
    phase: null,
    ruleset: null,
    position: null,
    description: notes || null,
    expression: accessExpression(configuration),
    action: mode === 'whitelist' ? 'allow' : mode,
    enabled: true,
    modified_on,
    parameters: {},
  }));
}

/** Writes an IP access rule's target as an expression, so that it is said and searched like any other rule. */
function accessExpression({ target, value }: { target: string; value: string }): string {
  if (target === 'country') return `ip.src.country eq "${value}"`;
  if (target === 'asn') return `ip.src.asnum eq ${value.replace(/^AS/i, '')}`;
  return target.startsWith('ip') ? `ip.src in {${value}}` : `${target} ${value}`;
}
