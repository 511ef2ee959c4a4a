// Where a block or a rate limit applies, and what can keep it from meeting the requests there.
import { z } from 'zod';
import type { Condition } from '#libs/messages';
import type { Fields } from '../../../catalog/actions/definition.ts';
import { prefixOf, type Place } from '../../../catalog/actions/place.ts';
import { covers, excludes, ruleCondition } from '../../../catalog/expressions/condition.ts';
import { is } from '../../../catalog/forms/datasets/declaration.ts';
import { requireWithin } from '../../live-state.ts';
import type { Warning, ZoneView } from '../../procedure.ts';
import { notProxying } from '../../zone-warnings.ts';
import { unproxiedHosts } from '../dns/proxying.ts';
import { ruleNames } from '../rules/order.ts';

export const RULE_ACTIONS = { block: 'block', challenge: 'managed_challenge' };

const Skip = z.object({
  enabled: z.literal(true),
  action: z.literal('skip'),
  action_parameters: z.object({
    ruleset: z.string().optional(),
    phase: z.string().optional(),
    phases: z.array(z.string()).default([]),
  }),
});
type Skipped = z.infer<typeof Skip>['action_parameters'];

export function placeConditions({ hosts, path }: Place): Condition[] {
  const prefix = path && prefixOf(path);
  return [
    ...(hosts ? [is('host', ...hosts)] : []),
    ...(path ? [{ ...is('path', prefix ?? path), op: prefix ? 'startsWith' : 'is' } as const] : []),
  ];
}

/** Throws for a host of another zone, and warns of hosts whose requests do not pass Cloudflare. */
export async function unreachedPlace(view: ZoneView, { hosts = [] }: Place): Promise<Warning | false> {
  for (const host of hosts) requireWithin(host, view.zone);
  return notProxying(view.zone) ?? unproxiedHosts(view, hosts);
}

/** Warns of the custom rules that let some or all of the requests past. `skips` says whether a skip reaches the step. */
export function skippedBy(rules: Fields[], expression: string, skips: (skipped: Skipped) => boolean): Warning | false {
  const wanted = ruleCondition({ expression });
  const skipping = rules.filter((rule) => {
    const skipped = Skip.safeParse(rule).data?.action_parameters;
    return skipped && skips(skipped) && !excludes(ruleCondition(rule), wanted);
  });
  if (skipping.length === 0) return false;
  const whole = skipping.filter((rule) => covers(ruleCondition(rule), wanted));
  const names = ruleNames(whole.length > 0 ? whole : skipping, rules);
  return whole.length > 0
    ? {
        en: `This will stop nothing: the earlier skip rule ${names} lets all of these requests through. Change that rule in the Cloudflare dashboard.`,
        ko: `아무 요청도 막지 못합니다. 앞선 건너뛰기 규칙(${names})이 이 요청을 모두 통과시킵니다. Cloudflare 대시보드에서 그 규칙을 수정하세요.`,
      }
    : {
        en: `A request that also matches the earlier skip rule ${names} still gets through.`,
        ko: `앞선 건너뛰기 규칙(${names})에도 일치하는 요청은 계속 통과합니다.`,
      };
}
