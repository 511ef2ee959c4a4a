import { isRecord } from '#libs/base';
import type { Fields } from '../../../catalog/actions/definition.ts';
import type { Warning } from '../../procedure.ts';
import { covers, excludes, ruleCondition } from './condition.ts';

const MAX_NAMED = 5;

const MATCHES_NOTHING: Warning = {
  en: 'This rule can never fire: no request can meet its expression. Look for an "and" that should be an "or", or a path without its first "/".',
  ko: '이 규칙은 실행될 수 없습니다. 조건식을 만족하는 요청이 없습니다. "or"여야 할 "and"나 "/"로 시작하지 않는 경로가 있는지 확인해 주세요.',
};

export interface RuleChange {
  /** Absent when the rule is added. */
  before?: Fields;
  after: Fields;
  /** The phase once it is changed, in order and with `after` in it. */
  rules: Fields[];
}

/** How the rules of a phase settle a request that several of them match. */
export interface Order {
  winner: 'first' | 'last';
  /** Whether `other` has no effect on a request for which `rule` wins. */
  overrules: (rule: Fields, other: Fields) => boolean;
}

const actionParameters = ({ action_parameters: parameters }: Fields): Fields =>
  isRecord(parameters) ? parameters : {};

export const REDIRECT_ORDER: Order = { winner: 'first', overrules: () => true };

/** A visitor who passes a challenge goes on to the next rule. */
export const FIREWALL_ORDER: Order = {
  winner: 'first',
  overrules(rule) {
    const { ruleset, phase } = actionParameters(rule);
    return rule.action === 'block' || (rule.action === 'skip' && (ruleset ?? phase) === 'current');
  },
};

/** Every cache rule that matches applies, and each setting takes its last value. */
export const CACHE_ORDER: Order = {
  winner: 'last',
  overrules: (rule, other) =>
    actionParameters(rule).cache === false ||
    Object.keys(actionParameters(other)).every((name) => name in actionParameters(rule)),
};

export const ruleLabel = ({ description }: Fields): string => (description ? ` ${JSON.stringify(description)}` : '');

/** By description, or else by place in the phase. */
export function ruleNames(some: Fields[], rules: Fields[]): string {
  const names = some.slice(0, MAX_NAMED).map((rule) => ruleLabel(rule).trim() || `#${rules.indexOf(rule) + 1}`);
  return names.join(', ') + (some.length > MAX_NAMED ? ` (+${some.length - MAX_NAMED})` : '');
}

/** Whether it can matter which of two rules comes first. */
export function competes({ overrules }: Order, one: Fields, other: Fields): boolean {
  if (!one.enabled || !other.enabled || (one.action === other.action && one.action === 'block')) return false;
  return (overrules(one, other) || overrules(other, one)) && !excludes(ruleCondition(one), ruleCondition(other));
}

function ranked({ winner }: Order, { after, rules }: RuleChange): { above: Fields[]; below: Fields[] } {
  const enabled = (winner === 'first' ? rules : rules.toReversed()).filter((rule) => rule.enabled);
  const index = enabled.indexOf(after);
  return index === -1 ? { above: [], below: [] } : { above: enabled.slice(0, index), below: enabled.slice(index + 1) };
}

/** The changed rule matches nothing, or is overruled for all that it matches, by one rule or by several together. */
export function neverFires(order: Order, change: RuleChange): Warning | undefined {
  const { after, rules } = change;
  const condition = ruleCondition(after);
  if (after.enabled && excludes(condition, condition)) return MATCHES_NOTHING;
  const rivals = ranked(order, change).above.filter(
    (rule) => order.overrules(rule, after) && !excludes(ruleCondition(rule), condition),
  );
  const alone = rivals.find((rule) => covers(ruleCondition(rule), condition));
  if (!alone && (rivals.length === 0 || !covers({ kind: 'or', parts: rivals.map(ruleCondition) }, condition)))
    return undefined;
  const names = ruleNames(alone ? [alone] : rivals, rules);
  return order.winner === 'first'
    ? {
        en: `This rule can never fire: every request that it matches is taken first by ${names}. Edit that rule, or put this one before it.`,
        ko: `이 규칙은 실행될 수 없습니다. 일치하는 모든 요청을 앞선 규칙(${names})이 먼저 처리합니다. 그 규칙을 수정하거나 이 규칙을 그 앞에 두세요.`,
      }
    : {
        en: `This rule can never take effect: for every request that it matches, it is overridden by the later ${names}. Edit that rule, or put this one after it.`,
        ko: `이 규칙은 적용될 수 없습니다. 일치하는 모든 요청에서 뒤에 오는 규칙(${names})이 설정을 덮어씁니다. 그 규칙을 수정하거나 이 규칙을 그 뒤에 두세요.`,
      };
}

/** The later rules that the change cuts off. Where the last rule wins, overriding the others is what a rule is for. */
export function silences(order: Order, change: RuleChange): Warning | false {
  const { before, after, rules } = change;
  const silencedBy = (rule: Fields | undefined, other: Fields): boolean =>
    rule?.enabled === true && order.overrules(rule, other) && covers(ruleCondition(rule), ruleCondition(other));
  const silenced = ranked(order, change).below.filter(
    (other) => silencedBy(after, other) && !silencedBy(before, other),
  );
  const names = ruleNames(silenced, rules);
  return (
    order.winner === 'first' &&
    silenced.length > 0 && {
      en: `After this, ${names} can never fire: this rule comes first and takes the same requests.`,
      ko: `이 규칙이 같은 요청을 먼저 처리하므로 다음 규칙은 더 이상 실행되지 않습니다: ${names}`,
    }
  );
}
