import pMap from 'p-map';
import { z } from 'zod';
import { formatCount, type Answer } from '#libs/answer';
import { counted, type Language, type Phrase } from '#libs/language';
import { defineRecipe } from '#libs/source';
import type { CloudflareApi, Zone } from '../catalog/api.ts';
import { lenient, parse, Text } from './reading/parse.ts';
import { scanZones, type Coverage, type ReadPart } from './reading/scan.ts';
import { resolveScope, scopeParams, type ScopeParams } from './reading/scope.ts';
import { flatten, LABEL, subjectOf, tablesOf, tally, yesNo, zoneColumn, type Columns } from './reading/wording.ts';

const Family = z.enum(['cache', 'redirect', 'transform', 'origin', 'config', 'waf', 'ratelimit', 'page']);
type Family = z.infer<typeof Family>;

/** Page Rules are older than rulesets, and live outside every phase. */
const FAMILIES: Record<Family, { name: Phrase; phases: string[] }> = {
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

/** Where else the same effect can come from, so that "no rules" does not read as "never happens". */
const ELSEWHERE: Partial<Record<Family, Phrase>> = {
  cache: {
    en: 'Page Rules can also affect caching, and are not listed here.',
    ko: '캐시에 영향을 줄 수 있는 페이지 규칙은 포함하지 않았습니다.',
  },
  redirect: {
    en: "Page Rules and the account's Bulk Redirects can also redirect, and are not listed here.",
    ko: '페이지 규칙과 계정의 대량 리다이렉트는 포함하지 않았습니다.',
  },
};

/** The list of rulesets and Page Rules, and a guess at how many rulesets a zone has. */
const CALLS_FOR_EVERY_FAMILY = 5;

const Fields = lenient(z.record(z.string(), z.unknown()));
const RulesetList = z.array(z.object({ id: z.string(), kind: z.string(), phase: z.string() }));
const Ruleset = z
  .object({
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

interface Rule {
  type: string;
  phase: string | null;
  /** Its place in its ruleset, from 1. */
  position: number;
  description: string | null;
  expression: string | null;
  action: string | null;
  enabled: boolean;
  parameters: Record<string, unknown>;
}

interface Rules {
  scope: Coverage;
  total: number;
  rules: (Rule & { zone: string })[];
}

async function readRuleset(
  api: CloudflareApi,
  zone: Zone,
  phase: string,
  path: string,
  options: object,
): Promise<Rule[]> {
  const ruleset = parse(Ruleset, await api.get(zone.account, `/zones/${zone.id}/rulesets/${path}`, options));
  const type = Family.options.find((family) => FAMILIES[family].phases.includes(phase)) ?? 'other';
  return (ruleset?.rules ?? []).map(({ action_parameters, ratelimit, ...rule }, index) => ({
    type,
    phase,
    position: index + 1,
    ...rule,
    parameters: { ...action_parameters, ...ratelimit },
  }));
}

async function readPageRules(api: CloudflareApi, zone: Zone, options: object): Promise<Rule[]> {
  const rules = parse(PageRules, (await api.get(zone.account, `/zones/${zone.id}/pagerules`, options)) ?? []);
  return rules
    .sort((a, b) => b.priority - a.priority)
    .map(({ status, targets, actions }, index) => ({
      type: 'page',
      phase: null,
      position: index + 1,
      description: null,
      expression: targets.map(({ constraint }) => constraint.value).join(', '),
      action: null,
      enabled: status === 'active',
      parameters: Object.fromEntries(actions.map(({ id, value }) => [id, value])),
    }));
}

async function readFamily(api: CloudflareApi, zone: Zone, family: Family, options: object): Promise<Rule[]> {
  if (family === 'page') return readPageRules(api, zone, options);
  const read = (phase: string): Promise<Rule[]> => readRuleset(api, zone, phase, `phases/${phase}/entrypoint`, options);
  return (await pMap(FAMILIES[family].phases, read)).flat();
}

async function readEveryFamily(api: CloudflareApi, zone: Zone, options: object, partOf: ReadPart): Promise<Rule[]> {
  const readRulesets = async (): Promise<Rule[]> => {
    const rulesets = parse(RulesetList, await api.list(zone.account, `/zones/${zone.id}/rulesets`, options));
    const own = rulesets.filter(({ kind }) => kind !== 'managed');
    const reads = own.map(({ id, phase }) => ({ phase, rules: readRuleset(api, zone, phase, id, options) }));
    // Each phase has a permission of its own. When all are denied the zone fails, rather than seem to have no rules.
    const lists = await Promise.all(reads.map(({ phase, rules }) => partOf({ en: phase, ko: phase }, () => rules)));
    if (lists.every((list) => list === null)) await reads[0]?.rules;
    return lists.flatMap((list) => list ?? []);
  };
  const [rules, pageRules] = await Promise.all([
    readRulesets(),
    partOf({ en: 'Page Rules', ko: '페이지 규칙' }, () => readPageRules(api, zone, options)),
  ]);
  return [...rules, ...(pageRules ?? [])];
}

async function scanRules(api: CloudflareApi, params: ScopeParams, family: Family | undefined): Promise<Rules> {
  const { scope, rows } = await scanZones(
    api,
    await resolveScope(api, params, { hosts: 'zone' }),
    (zone, options, partOf) =>
      family ? readFamily(api, zone, family, options) : readEveryFamily(api, zone, options, partOf),
    () => (family ? Math.max(FAMILIES[family].phases.length, 1) : CALLS_FOR_EVERY_FAMILY),
  );
  return { scope, total: rows.length, rules: rows };
}

function presentRules({ scope, total, rules }: Rules, language: Language, family: Family | undefined): Answer {
  const subject = subjectOf(scope);
  const name = family ? FAMILIES[family].name : { en: 'rule', ko: '규칙' };
  const disabled = rules.filter(({ enabled }) => !enabled).length;
  const headline =
    total === 0
      ? { en: `No ${name.en}s on ${subject.en}.`, ko: `${subject.ko}에는 ${name.ko}이 없습니다.` }
      : {
          en: `${counted(total, name.en)} on ${subject.en}${disabled > 0 ? `, ${formatCount(disabled)} disabled` : ''}.`,
          ko: `${subject.ko}의 ${name.ko}은 ${formatCount(total)}개입니다${disabled > 0 ? `(꺼진 규칙 ${formatCount(disabled)}개 포함)` : ''}.`,
        };
  const typeColumn: Columns<Rule> = family
    ? []
    : [[LABEL.type, ({ type, phase }) => (type === 'other' ? phase : type)]];
  const note = family ? ELSEWHERE[family]?.[language] : tally(rules.map(({ type }) => type));
  return {
    headline: headline[language],
    paragraphs: note ? [note] : [],
    tables: tablesOf(
      rules,
      [
        ...zoneColumn(scope),
        ...typeColumn,
        [LABEL.name, ({ description }) => description],
        [{ en: 'When', ko: '조건' }, ({ expression }) => expression],
        [LABEL.action, ({ action, parameters }) => [action, flatten(parameters)].filter(Boolean).join(' · ')],
        [{ en: 'Enabled', ko: '사용' }, ({ enabled }) => yesNo(enabled, language)],
      ],
      language,
    ),
  };
}

const RETURNS =
  '{total,rules:[{zone,type,phase,position,description,expression,action,enabled,parameters (action_parameters)}]}';

export const rulesList = defineRecipe({
  name: 'rules.list',
  topics: ['rules', 'waf'],
  summary: { en: `Rules, all or of one type: ${Family.options.join(', ')}`, ko: '규칙 목록(전체 또는 한 종류)' },
  example: { en: 'redirect rules for example.com', ko: 'example.com 리다이렉트 규칙' },
  returns: RETURNS,
  params: z.strictObject({ ...scopeParams, type: z.string().trim().toLowerCase().pipe(Family).optional() }),
  run: (api: CloudflareApi, { type, ...params }) => scanRules(api, params, type),
  present: (data, { language }, { type }) => presentRules(data, language, type),
});

export const cacheRules = defineRecipe({
  name: 'cache.rules',
  topics: ['cache'],
  summary: { en: 'Cache rules', ko: '캐시 규칙 목록' },
  example: { en: 'cache rules for example.com', ko: 'example.com 캐시 규칙' },
  returns: RETURNS,
  params: z.strictObject(scopeParams),
  run: (api: CloudflareApi, params) => scanRules(api, params, 'cache'),
  present: (data, { language }) => presentRules(data, language, 'cache'),
});
