import { z } from 'zod';
import { counted, type Language, type Phrase } from '#libs/base';
import { formatCount, type Answer } from '#libs/messages';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { scanZones } from '../kit/scan.ts';
import { resolveScope, scopeParams, type Coverage, type ScopeParams } from '../kit/scope.ts';
import { flatten, LABEL, subjectName, tally, toTables, yesNo, zoneColumn, type Columns } from '../kit/wording.ts';
import { FAMILIES, Family, readEveryFamily, readFamily, type Rule } from './rulesets.ts';

/**
 * Notes on other features that have the same effect as a family of rules. They keep a reader from taking "no rules" to
 * mean that the effect never happens.
 */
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

/**
 * The estimated calls to read all of a zone's rules: the ruleset list, Page Rules, and a guessed number of rulesets.
 */
const CALLS_FOR_EVERY_FAMILY = 5;

interface Rules {
  scope: Coverage;
  total: number;
  rules: (Rule & { zone: string })[];
}

async function scanRules(api: CloudflareApi, params: ScopeParams, family: Family | undefined): Promise<Rules> {
  const { scope, rows } = await scanZones(
    api,
    await resolveScope(api, params, { hosts: 'zone' }),
    (zone, options, readOptional) =>
      family
        ? readFamily({ api, zone, options, readOptional }, family)
        : readEveryFamily({ api, zone, options, readOptional }),
    () => (family ? Math.max(FAMILIES[family].phases.length, 1) : CALLS_FOR_EVERY_FAMILY),
  );
  return { scope, total: rows.length, rules: rows };
}

function presentRules({ scope, total, rules }: Rules, language: Language, family: Family | undefined): Answer {
  const subject = subjectName(scope);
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
    tables: toTables(
      rules,
      [
        ...zoneColumn(scope),
        ...typeColumn,
        [LABEL.name, ({ ruleset, description }) => (ruleset ? `${ruleset} › ${description ?? ''}` : description)],
        [{ en: 'When', ko: '조건' }, ({ expression }) => expression],
        [LABEL.action, ({ action, parameters }) => [action, flatten(parameters)].filter(Boolean).join(' · ')],
        [{ en: 'Enabled', ko: '사용' }, ({ enabled }) => yesNo(enabled, language)],
      ],
      language,
    ),
  };
}

const RETURNS =
  '{total,rules:[{zone,type,phase,ruleset (custom)|null,position,description,expression,action,enabled,parameters (action_parameters)}]}';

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
