// What differs between cache, redirect and WAF rules.
import type { Phrase } from '#libs/base';
import { updateCacheRules, updateRedirects, updateWafRules, type RuleAction } from '../../../catalog/actions/rules.ts';
import { dnsName } from '../../../catalog/names.ts';
import { isBelowEnterprise, type ZoneFacts } from '../../live-state.ts';
import { impossibleChange, type Warning, type ZoneView } from '../../procedure.ts';
import { notProxying } from '../../zone-warnings.ts';
import { unproxiedHosts } from '../dns/proxying.ts';
import { namedHosts, ruleCondition } from '../../../catalog/expressions/condition.ts';
import {
  CACHE_ORDER,
  FIREWALL_ORDER,
  neverFires,
  REDIRECT_ORDER,
  silences,
  type Order,
  type RuleChange,
} from './order.ts';
import { cacheWarnings, firewallWarnings, redirectWarnings, type RuleWarnings } from './warnings.ts';

export interface Family {
  action: RuleAction;
  noun: Phrase;
  order: Order;
  warnings: RuleWarnings;
  /** How many rules each pricing plan allows. The limit for Enterprise depends on the contract. */
  quota: Record<string, number>;
}

export const WAF_QUOTA: Family['quota'] = { free: 5, pro: 20, business: 100 };

export const FAMILIES: Family[] = [
  {
    action: updateCacheRules,
    noun: { en: 'cache rule', ko: '캐시 규칙' },
    order: CACHE_ORDER,
    warnings: cacheWarnings,
    quota: { free: 10, pro: 25, business: 50 },
  },
  {
    action: updateRedirects,
    noun: { en: 'redirect rule', ko: '리다이렉트 규칙' },
    order: REDIRECT_ORDER,
    warnings: redirectWarnings,
    quota: { free: 10, pro: 25, business: 50 },
  },
  {
    action: updateWafRules,
    noun: { en: 'WAF rule', ko: 'WAF 규칙' },
    order: FIREWALL_ORDER,
    warnings: firewallWarnings,
    quota: WAF_QUOTA,
  },
];

/**
 * Throws when the zone's pricing plan does not allow the rule. The dry run checks this too, but one step at a time, so
 * it would pass several new rules when only one fits.
 */
export function requireTierAllows(
  { noun, quota }: Family,
  zone: ZoneFacts,
  { before, after, rules }: RuleChange,
): void {
  const most = quota[zone.plan ?? ''] ?? Infinity;
  if (!before && rules.length > most) {
    throw impossibleChange(
      `The plan of ${zone.name} holds ${most} ${noun.en}s, and this would be number ${rules.length}. Edit an existing rule, or remove one in the Cloudflare dashboard.`,
      `${zone.name} 존의 플랜에는 ${noun.ko}을 ${most}개까지 둘 수 있는데 이 규칙은 ${rules.length}번째입니다. 기존 규칙을 수정하거나 Cloudflare 대시보드에서 하나를 제거해 주세요.`,
    );
  }
  if (after.action === 'log' && before?.action !== 'log' && isBelowEnterprise(zone)) {
    throw impossibleChange(
      `The action log needs the Enterprise plan, which ${zone.name} does not have.`,
      `log 동작은 Enterprise 플랜에서만 쓸 수 있는데 ${zone.name} 존은 해당 플랜이 아닙니다.`,
    );
  }
}

/** Lists warnings for the effects of adding or editing a rule that the diff does not show. */
export async function effectWarnings(
  family: Family,
  view: ZoneView,
  change: RuleChange,
): Promise<(Warning | false | undefined)[]> {
  const { order, warnings } = family;
  const hosts = namedHosts(ruleCondition(change.after)).flatMap((host) => dnsName(host) ?? []);
  const overruled = neverFires(order, change);
  return [
    // If the rule can never fire, warnings about its effects are left out, unless they are high risk.
    ...warnings(change).filter((warning) => !overruled || (warning && warning.highRisk)),
    overruled ?? silences(order, change),
    notProxying(view.zone) ?? (change.after.enabled === true && (await unproxiedHosts(view, hosts))),
  ];
}
