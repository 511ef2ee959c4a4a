import { z } from 'zod';
import type { Fields } from '../../../catalog/actions/definition.ts';
import type { Warning } from '../../procedure.ts';
import { excludes, ruleCondition } from '../../../catalog/expressions/condition.ts';
import { namesPaths } from '../../../catalog/expressions/expression.ts';
import { ruleNames, type RuleChange } from './order.ts';

export type RuleWarnings = (change: RuleChange) => (Warning | false)[];

const Caching = z.object({
  expression: z.string(),
  action_parameters: z.union([
    z.object({ cache: z.literal(true) }),
    z.object({ cache: z.undefined().optional(), edge_ttl: z.object({ mode: z.literal('override_origin') }) }),
  ]),
});

export const cacheWarnings: RuleWarnings = ({ after }) => {
  const caching = after.enabled ? Caching.safeParse(after).data : undefined;
  return [
    caching !== undefined &&
      !namesPaths(caching.expression) && {
        en: "This caches everything that it matches, as it names no path or file type. One visitor's private page could be served to anyone.",
        ko: '경로나 파일 형식을 한정하지 않아 일치하는 모든 응답이 캐시됩니다. 한 방문자의 개인 페이지가 다른 사람에게 노출될 수 있습니다.',
        highRisk: true,
      },
  ];
};

export const redirectWarnings: RuleWarnings = ({ after: { enabled, expression } }) => [
  enabled === true &&
    !namesPaths(String(expression)) && {
      en: 'This names no path, so it redirects every page that it matches.',
      ko: '경로를 한정하지 않아 일치하는 모든 페이지가 리다이렉트됩니다.',
    },
];

const stops = (rule: Fields | undefined): boolean =>
  rule?.enabled === true && rule.action !== 'log' && rule.action !== 'skip';

/**
 * Warns that a change lowers protection. For a skip rule, the warning names any earlier rules that can still stop the
 * same requests, since a stopped request never reaches the skip rule.
 */
function loweredProtection({ after, rules }: RuleChange): Warning {
  const ahead = rules
    .slice(0, rules.indexOf(after))
    .filter((rule) => stops(rule) && !excludes(ruleCondition(rule), ruleCondition(after)));
  if (after.action !== 'skip' || !after.enabled || ahead.length === 0) {
    return {
      en: 'This lowers protection: the requests that it matches get through to the site.',
      ko: '보호 수준이 낮아집니다. 이 규칙에 일치하는 요청이 사이트까지 통과합니다.',
    };
  }
  const names = ruleNames(ahead, rules);
  return {
    en: `This lowers protection only against what comes after it. Rules run in order, so ${names} can still block or challenge the same requests. To exempt them, add it in first position.`,
    ko: `이 규칙 뒤에 오는 보호만 건너뜁니다. 규칙은 순서대로 실행되므로 같은 요청이 앞선 규칙(${names})에서 여전히 차단되거나 챌린지를 받을 수 있습니다. 예외로 두려면 첫 번째 위치에 추가해 주세요.`,
  };
}

export const firewallWarnings: RuleWarnings = ({ before, after, rules }) => [
  ((after.enabled === true && after.action === 'skip') || (stops(before) && !stops(after))) &&
    loweredProtection({ after, rules }),
  stops(after) && {
    en: 'Every request that it matches is blocked or challenged at once, real visitors included.',
    ko: '일치하는 모든 요청이 실제 방문자를 포함해 즉시 차단되거나 챌린지를 받습니다.',
  },
];
