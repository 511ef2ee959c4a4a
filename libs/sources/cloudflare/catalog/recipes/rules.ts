import pMap from 'p-map';
import { z } from 'zod';
import { counted, type Language, type Phrase } from '#libs/base';
import { formatCount, type Answer, type Form } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { inFamilies, phaseOf, TRANSFORM, WAF, type FamilyName } from '../forms/products/rules/families.ts';
import { CALLS_FOR_EVERY_FAMILY, ELSEWHERE } from '../forms/products/rules/fetch.ts';
import { readPageRules, sayPageRule } from '../forms/products/rules/page-rules.ts';
import { readEveryPhase, readPhase, type Reading, type Rule } from '../forms/products/rules/read.ts';
import { sayRule } from '../forms/products/rules/say.ts';
import { scanZones } from '../kit/scan.ts';
import { resolveScope, scopeOf, scopeParams, type Coverage, type ScopeParams } from '../kit/scope.ts';
import { LABEL, subjectName, tally, toTables, yesNo, zoneColumn, type Columns } from '../kit/wording.ts';

const RuleType = z.enum(['cache', 'redirect', 'transform', 'origin', 'config', 'waf', 'ratelimit', 'page']);
type RuleType = z.infer<typeof RuleType>;

/** The name of each type of rule, and its families. Page Rules are older than rulesets, and belong to no family. */
const RULE_TYPES: Record<RuleType, { name: Phrase; families: FamilyName[] }> = {
  cache: { name: { en: 'cache rule', ko: '캐시 규칙' }, families: ['cache'] },
  redirect: { name: { en: 'redirect rule', ko: '리다이렉트 규칙' }, families: ['redirect'] },
  transform: { name: { en: 'transform rule', ko: '변환 규칙' }, families: TRANSFORM },
  origin: { name: { en: 'origin rule', ko: '오리진 규칙' }, families: ['origin'] },
  config: { name: { en: 'configuration rule', ko: '구성 규칙' }, families: ['configuration'] },
  waf: { name: { en: 'WAF rule', ko: 'WAF 규칙' }, families: WAF },
  ratelimit: { name: { en: 'rate limiting rule', ko: '속도 제한 규칙' }, families: ['rateLimit'] },
  page: { name: { en: 'Page Rule', ko: '페이지 규칙' }, families: [] },
};

/** A rule in the recipes' data. */
type Row = Omit<Rule, 'id' | 'family' | 'modified_on'> & { type: string };

interface Rules {
  scope: Coverage;
  total: number;
  rules: (Row & { zone: string })[];
}

function toRow({ id: _id, modified_on: _modified, family, ...rule }: Rule): Row {
  return { type: RuleType.options.find((type) => RULE_TYPES[type].families.includes(family)) ?? 'other', ...rule };
}

async function readPageRows(reading: Reading): Promise<Row[]> {
  const blank = { type: 'page', phase: null, ruleset: null, description: null, action: null };
  return (await readPageRules(reading)).map(({ position, pattern, enabled, parameters }) => ({
    ...blank,
    position,
    expression: pattern,
    enabled,
    parameters,
  }));
}

async function readRows(reading: Reading, type: RuleType | undefined): Promise<Row[]> {
  if (type === 'page') return readPageRows(reading);
  if (type) {
    const phases = RULE_TYPES[type].families.flatMap((family) => phaseOf(family) ?? []);
    return (await pMap(phases, (phase) => readPhase(reading, phase))).flat().map(toRow);
  }
  const [rules, pageRows] = await Promise.all([
    readEveryPhase(reading),
    reading.readOptional({ en: 'Page Rules', ko: '페이지 규칙' }, () => readPageRows(reading)),
  ]);
  return [...rules.map(toRow), ...(pageRows ?? [])];
}

async function scanRules(api: CloudflareApi, params: ScopeParams, type: RuleType | undefined): Promise<Rules> {
  const { scope, rows } = await scanZones(
    api,
    await resolveScope(api, params, { hosts: 'zone' }),
    (zone, options, readOptional) => readRows({ api, zone, options, readOptional }, type),
    () => (type ? Math.max(RULE_TYPES[type].families.length, 1) : CALLS_FOR_EVERY_FAMILY),
  );
  return { scope, total: rows.length, rules: rows };
}

function sayRow(row: Row, language: Language): string {
  return row.type === 'page'
    ? sayPageRule({ ...row, pattern: row.expression ?? '' }, language)
    : sayRule(row, language);
}

function presentRules({ scope, total, rules }: Rules, language: Language, family: RuleType | undefined): Answer {
  const subject = subjectName(scope);
  const name = family ? RULE_TYPES[family].name : { en: 'rule', ko: '규칙' };
  const disabled = rules.filter(({ enabled }) => !enabled).length;
  const headline =
    total === 0
      ? { en: `No ${name.en}s on ${subject.en}.`, ko: `${subject.ko}에는 ${name.ko}이 없습니다.` }
      : {
          en: `${counted(total, name.en)} on ${subject.en}${disabled > 0 ? `, ${formatCount(disabled)} disabled` : ''}.`,
          ko: `${subject.ko}의 ${name.ko}은 ${formatCount(total)}개입니다${disabled > 0 ? `(꺼진 규칙 ${formatCount(disabled)}개 포함)` : ''}.`,
        };
  const typeColumn: Columns<Row> = family ? [] : [[LABEL.type, ({ type, phase }) => (type === 'other' ? phase : type)]];
  const note = family ? ELSEWHERE[family]?.[language] : tally(rules.map(({ type }) => type));
  return {
    headline: headline[language],
    paragraphs: note ? [note] : [],
    tables: toTables(
      rules,
      [
        ...zoneColumn(scope),
        ...typeColumn,
        [LABEL.name, ({ ruleset, description }) => (ruleset ? `${ruleset} › ${description ?? ''}` : description)],
        [{ en: 'Effect', ko: '내용' }, (row) => sayRow(row, language)],
        [{ en: 'Enabled', ko: '사용' }, ({ enabled }) => yesNo(enabled, language)],
      ],
      language,
    ),
  };
}

function formOf(params: ScopeParams, type: RuleType | undefined): Form {
  if (type === 'page') return { of: 'pageRules', ...scopeOf(params) };
  return { of: 'rules', ...scopeOf(params), ...(type && { where: [inFamilies(...RULE_TYPES[type].families)] }) };
}

const RETURNS =
  '{total,rules:[{zone,type,phase,ruleset (custom)|null,position,description,expression,action,enabled,parameters (action_parameters)}]}';

export const rulesList = defineRecipe({
  name: 'rules.list',
  topics: ['rules', 'waf'],
  summary: { en: `Rules, all or of one type: ${RuleType.options.join(', ')}`, ko: '규칙 목록(전체 또는 한 종류)' },
  example: { en: 'redirect rules for example.com', ko: 'example.com 리다이렉트 규칙' },
  returns: RETURNS,
  params: z.strictObject({ ...scopeParams, type: z.string().trim().toLowerCase().pipe(RuleType).optional() }),
  form: ({ type, ...params }) => formOf(params, type),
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
  form: (params) => formOf(params, 'cache'),
  run: (api: CloudflareApi, params) => scanRules(api, params, 'cache'),
  present: (data, { language }) => presentRules(data, language, 'cache'),
});
