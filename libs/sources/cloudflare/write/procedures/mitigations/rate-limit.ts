// A rate limit: a rule of its own that counts each address's requests to a path. What a zone's plan cannot do is
// refused, with the nearest thing that it can. The rate and the place are never adjusted.
import { counted } from '#libs/base';
import type { Fields } from '../../../catalog/actions/definition.ts';
import { limitRate, type RateLimitArgs } from '../../../catalog/actions/firewall.ts';
import { sayRate, sayRateLimit } from '../../../catalog/actions/firewall-titles.ts';
import { RATE_LIMIT_PHASE, updateWafRules } from '../../../catalog/actions/rules.ts';
import { placeTests } from '../../../catalog/expressions/clauses.ts';
import { excludes, ruleCondition } from '../../../catalog/expressions/condition.ts';
import type { ZoneFacts } from '../../live-state.ts';
import { defineProcedure, impossibleChange, type Warning } from '../../procedure.ts';
import { locateRule } from '../rules/locate.ts';
import { ruleNames } from '../rules/order.ts';
import { addingRule, phaseAfter, readRuleset, ruleDefinition } from '../rules/phase.ts';
import { placeConditions, RULE_ACTIONS, skippedBy, unreachedPlace } from './place.ts';

const PHASE = { phase: RATE_LIMIT_PHASE };
/** The only lengths of time that Cloudflare counts over, in seconds. */
const PERIODS = [10, 15, 20, 30, 40, 45, 60, 90, 120, 180, 240, 300, 480, 600, 900, 1200, 1800, 2400, 3600, 65_535];

/** The limits of Enterprise depend on the contract, and are left to the dry run. */
const PLANS: Record<string, { rules: number; longestPeriod: number }> = {
  free: { rules: 1, longestPeriod: 10 },
  pro: { rules: 2, longestPeriod: 60 },
  business: { rules: 5, longestPeriod: 600 },
};

function toRule({ mode, requests, perSeconds, ...place }: RateLimitArgs): Fields {
  return {
    description: `opsgate: rate limit ${place.path}`,
    action: RULE_ACTIONS[mode],
    expression: placeTests(place).join(' and '),
    ratelimit: {
      characteristics: ['cf.colo.id', 'ip.src'],
      period: perSeconds,
      requests_per_period: requests,
      // Every plan allows a block that is as long as its period. A challenge has no duration.
      mitigation_timeout: mode === 'block' ? perSeconds : 0,
    },
    enabled: true,
  };
}

/** Cloudflare may reorder the characteristics, and fills in the options that were left out. */
function effectOf({ action, expression, enabled, ratelimit }: Fields): string {
  const { characteristics, period, requests_per_period: requests, ...options } = (ratelimit ?? {}) as Fields;
  const counts = [
    [characteristics].flat().map(String).sort(),
    options.counting_expression || '',
    !!options.requests_to_origin,
  ];
  return JSON.stringify([action, expression, enabled, period, requests, counts]);
}

const doesAs =
  (rule: Fields) =>
  (other: Fields): boolean =>
    effectOf(other) === effectOf(rule);

function requirePlanAllows({ name, plan }: ZoneFacts, { hosts, requests, perSeconds }: RateLimitArgs): void {
  const periods = PERIODS.filter((period) => period <= (PLANS[plan ?? '']?.longestPeriod ?? Infinity));
  if (!periods.includes(perSeconds)) {
    const nearest = periods.findLast((period) => period < perSeconds) ?? Math.min(...periods);
    const { en, ko } = sayRate(Math.max(1, Math.round((requests * nearest) / perSeconds)), nearest);
    throw impossibleChange(
      `The plan of ${name} cannot count requests over ${counted(perSeconds, 'second')}, only over ${periods.join(', ')} seconds. The nearest rate is ${en}. Ask again with that if it will do.`,
      `${name} 존의 플랜은 요청을 ${perSeconds}초 단위로 셀 수 없고 ${periods.join(', ')}초 단위로만 셉니다. 가장 가까운 한도는 ${ko}입니다. 괜찮다면 이 값으로 다시 요청해 주세요.`,
    );
  }
  if (plan !== 'free' || !hosts) return;
  throw impossibleChange(
    `On the Free plan a rate limit cannot tell hosts apart, so it would apply to that path on every host of ${name}. If that will do, ask again with "on ${name}".`,
    `Free 플랜의 레이트 리밋은 호스트를 구분하지 못해 ${name} 존의 모든 호스트에서 그 경로에 적용됩니다. 괜찮다면 ${name} 존 전체로 다시 요청해 주세요.`,
  );
}

function requireRoom({ name, plan }: ZoneFacts, others: Fields[]): void {
  const most = PLANS[plan ?? '']?.rules ?? Infinity;
  if (others.length < most) return;
  const names = ruleNames(others, others);
  throw impossibleChange(
    `The plan of ${name} holds ${counted(most, 'rate limiting rule')}, and has no room beside ${names}. Undo one or remove it in the Cloudflare dashboard, or block the addresses instead.`,
    `${name} 존의 플랜에는 레이트 리밋 규칙을 ${most}개까지 둘 수 있는데 이미 가득 찼습니다: ${names}. 하나를 되돌리거나 Cloudflare 대시보드에서 제거하세요. 주소를 차단하는 방법도 있습니다.`,
  );
}

function consequence({ mode, perSeconds }: RateLimitArgs): Warning {
  const fate =
    mode === 'block'
      ? { en: `blocked there for ${perSeconds} seconds`, ko: `${perSeconds}초 동안 그 경로에서 차단됩니다` }
      : { en: 'challenged', ko: '챌린지를 받습니다' };
  return {
    en: `An address that goes over the rate is ${fate.en}. People who share an address, as in an office, count together.`,
    ko: `한도를 넘은 주소는 ${fate.ko}. 사무실처럼 주소를 함께 쓰는 사람들은 합산됩니다.`,
  };
}

function overlapping(rule: Fields, others: Fields[]): Warning | false {
  const met = others.filter((other) => other.enabled && !excludes(ruleCondition(other), ruleCondition(rule)));
  const names = ruleNames(met, others);
  return (
    met.length > 0 && {
      en: `This replaces nothing. The rate limit ${names} stays, and can stop the same requests first.`,
      ko: `기존 규칙을 대체하지 않습니다. 레이트 리밋 ${names} 규칙도 그대로 남아 같은 요청을 먼저 막을 수 있습니다.`,
    }
  );
}

export const rateLimit = defineProcedure({
  action: limitRate,
  holds: (args) => `${args.zoneId} ${effectOf(toRule(args))}`,
  reach: (args) => ({ zoneId: args.zoneId, where: placeConditions(args), stopsBy: 'rule' }),

  async examine(live, args, earlier) {
    const { zoneId } = args;
    const [zone, ruleset, custom] = await Promise.all([
      live.zone(zoneId),
      readRuleset(live, zoneId, PHASE),
      readRuleset(live, zoneId, updateWafRules),
    ]);
    const view = { live, zone, earlier };
    const heading = { title: sayRateLimit(zone.name, args), zone: zone.name };

    const after = toRule(args);
    const present = ruleset?.rules.map((row) => ruleDefinition(row)) ?? [];
    const planned = earlier(limitRate)
      .filter((step) => step.zoneId === zoneId)
      .map(toRule);
    const rules = [...present, ...planned.filter((rule) => !present.some(doesAs(rule)))];
    if (rules.some(doesAs(after))) return { ...heading, inPlace: after, result: ruleset };

    requirePlanAllows(zone, args);
    requireRoom(zone, rules);
    const customRules = phaseAfter(view, updateWafRules, custom).rules.map(({ definition }) => definition);
    return {
      ...heading,
      before: null,
      after,
      warnings: [
        consequence(args),
        await unreachedPlace(view, args),
        skippedBy(customRules, String(after.expression), ({ phases }) => phases.includes(RATE_LIMIT_PHASE)),
        overlapping(after, rules),
      ],
      write: addingRule(zoneId, RATE_LIMIT_PHASE, ruleset, after),
      state: { description: after.description, expression: after.expression },
      others: ruleset?.rules.map(({ id }) => id) ?? [],
    };
  },

  locate: locateRule(PHASE),
});
