// Reads a zone's rules for the recipes in `rules.ts`.
import pMap from 'p-map';
import { z } from 'zod';
import type { Phrase } from '#libs/base';
import type { CloudflareApi, Zone } from '../api.ts';
import { lenient, parse, Text } from '../kit/parse.ts';
import type { ReadOptional } from '../kit/scan.ts';

export const Family = z.enum(['cache', 'redirect', 'transform', 'origin', 'config', 'waf', 'ratelimit', 'page']);
export type Family = z.infer<typeof Family>;

/** The name and phases of each family of rules. Page Rules are older than rulesets, and belong to no phase. */
export const FAMILIES: Record<Family, { name: Phrase; phases: string[] }> = {
  cache: { name: { en: 'cache rule', ko: '캐시 규칙' }, phases: ['http_request_cache_settings'] },
  redirect: { name: { en: 'redirect rule', ko: '리다이렉트 규칙' }, phases: ['http_request_dynamic_redirect'] },
  transform: {
    name: { en: 'transform rule', ko: '변환 규칙' },
    phases: ['http_request_transform', 'http_request_late_transform', 'http_response_headers_transform'],
  },
  origin: { name: { en: 'origin rule', ko: '오리진 규칙' }, phases: ['http_request_origin'] },
  config: { name: { en: 'configuration rule', ko: '구성 규칙' }, phases: ['http_config_settings'] },
  waf: {
    name: { en: 'WAF rule', ko: 'WAF 규칙' },
    phases: ['http_request_firewall_custom', 'http_request_firewall_managed'],
  },
  ratelimit: { name: { en: 'rate limiting rule', ko: '속도 제한 규칙' }, phases: ['http_ratelimit'] },
  page: { name: { en: 'Page Rule', ko: '페이지 규칙' }, phases: [] },
};

/**
 * In these phases an `execute` rule runs a custom ruleset. In other phases it runs a ruleset that Cloudflare manages.
 */
const CUSTOM_PHASES = new Set(['http_request_firewall_custom', 'http_ratelimit']);

const NOT_EXECUTED: Phrase = {
  en: "Custom rulesets that no rule of the zone executes are left out. They do nothing, unless one of the account's rules executes them.",
  ko: '존의 어느 규칙도 실행하지 않는 사용자 지정 규칙 세트는 제외했습니다. 계정 수준 규칙이 실행하지 않는 한 동작하지 않습니다.',
};

const Fields = lenient(z.record(z.string(), z.unknown()));
const RulesetList = z.array(z.object({ id: z.string(), kind: z.string(), phase: z.string() }));
const Ruleset = z
  .object({
    kind: Text,
    name: Text,
    rules: z
      .array(
        z.object({
          description: Text,
          expression: Text,
          action: Text,
          enabled: z.boolean().catch(true),
          action_parameters: Fields,
          ratelimit: Fields,
        }),
      )
      .nullish(),
  })
  .nullable();
const PageRules = z.array(
  z.object({
    status: z.string(),
    priority: z.number().catch(0),
    targets: z.array(z.object({ constraint: z.object({ value: z.string() }) })),
    actions: z.array(z.object({ id: z.string(), value: z.unknown().default(true) })),
  }),
);

export interface Rule {
  type: string;
  phase: string | null;
  /** The name of the custom ruleset that holds the rule, or null if the rule is one of the zone's own rules. */
  ruleset: string | null;
  /** The rule's position in its ruleset, counted from 1. */
  position: number;
  description: string | null;
  expression: string | null;
  action: string | null;
  enabled: boolean;
  parameters: Record<string, unknown>;
}

/** A zone, with the API and the options for reading its rules. */
interface Reading {
  api: CloudflareApi;
  zone: Zone;
  options: object;
  readOptional: ReadOptional;
}

async function readRuleset({ api, zone, options }: Reading, phase: string, path: string): Promise<Rule[]> {
  const ruleset = parse(Ruleset, await api.get(zone.account, `/zones/${zone.id}/rulesets/${path}`, options));
  const type = Family.options.find((family) => FAMILIES[family].phases.includes(phase)) ?? 'other';
  return (ruleset?.rules ?? []).map(({ action_parameters, ratelimit, ...rule }, index) => ({
    type,
    phase,
    ruleset: ruleset?.kind === 'custom' ? ruleset.name : null,
    position: index + 1,
    ...rule,
    parameters: { ...action_parameters, ...ratelimit },
  }));
}

/** A phase's rules in the order in which they run. A custom ruleset acts only through a rule that executes it. */
async function readPhase(reading: Reading, phase: string, path: string): Promise<Rule[]> {
  const expand = async (rule: Rule): Promise<Rule[]> => {
    const { id } = rule.parameters;
    if (rule.action !== 'execute' || !CUSTOM_PHASES.has(phase) || typeof id !== 'string') return [rule];
    const part = { en: 'a custom ruleset', ko: '사용자 지정 규칙 세트' };
    const executed = (await reading.readOptional(part, () => readRuleset(reading, phase, id))) ?? [];
    return [rule, ...executed.map((inner) => ({ ...inner, enabled: inner.enabled && rule.enabled }))];
  };
  return (await pMap(await readRuleset(reading, phase, path), expand)).flat();
}

async function readPageRules({ api, zone, options }: Reading): Promise<Rule[]> {
  const rules = parse(PageRules, (await api.get(zone.account, `/zones/${zone.id}/pagerules`, options)) ?? []);
  return rules
    .sort((a, b) => b.priority - a.priority)
    .map(({ status, targets, actions }, index) => ({
      type: 'page',
      phase: null,
      ruleset: null,
      position: index + 1,
      description: null,
      expression: targets.map(({ constraint }) => constraint.value).join(', '),
      action: null,
      enabled: status === 'active',
      parameters: Object.fromEntries(actions.map(({ id, value }) => [id, value])),
    }));
}

export async function readFamily(reading: Reading, family: Family): Promise<Rule[]> {
  if (family === 'page') return readPageRules(reading);
  return (
    await pMap(FAMILIES[family].phases, (phase) => readPhase(reading, phase, `phases/${phase}/entrypoint`))
  ).flat();
}

export async function readEveryFamily(reading: Reading): Promise<Rule[]> {
  const { api, zone, options, readOptional } = reading;
  const readRulesets = async (): Promise<Rule[]> => {
    const rulesets = parse(RulesetList, await api.list(zone.account, `/zones/${zone.id}/rulesets`, options));
    const entryPoints = rulesets.filter(({ kind }) => kind === 'zone');
    const reads = entryPoints.map(({ id, phase }) => ({ phase, rules: readPhase(reading, phase, id) }));
    // Each phase needs its own permission. If every phase is denied, the zone fails rather than seeming to have no
    // rules.
    const lists = await Promise.all(
      reads.map(({ phase, rules }) => readOptional({ en: phase, ko: phase }, () => rules)),
    );
    if (lists.every((list) => list === null)) await reads[0]?.rules;
    const rules = lists.flatMap((list) => list ?? []);
    const isExecuted = (id: string): boolean => rules.some(({ parameters }) => parameters.id === id);
    if (rulesets.some(({ id, kind }) => kind === 'custom' && !isExecuted(id))) api.run.notice(NOT_EXECUTED);
    return rules;
  };
  const [rules, pageRules] = await Promise.all([
    readRulesets(),
    readOptional({ en: 'Page Rules', ko: '페이지 규칙' }, () => readPageRules(reading)),
  ]);
  return [...rules, ...(pageRules ?? [])];
}
