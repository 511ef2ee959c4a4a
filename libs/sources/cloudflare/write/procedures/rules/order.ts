import { isRecord } from '#libs/base';
import type { Fields } from '../../../catalog/actions/definition.ts';
import type { Warning } from '../../procedure.ts';
import { covers, excludes, ruleCondition } from '../../../catalog/expressions/condition.ts';

const MAX_NAMED = 5;

const MATCHES_NOTHING: Warning = {
  en: 'This rule can never fire: no request can meet its expression. Look for an "and" that should be an "or", or a path without its first "/".',
  ko: '이 규칙은 실행될 수 없습니다. 조건식을 만족하는 요청이 없습니다. "or"여야 할 "and"나 "/"로 시작하지 않는 경로가 있는지 확인해 주세요.',
};

export interface RuleChange {
  /** The rule before the edit. Absent when the rule is being added. */
  before?: Fields;
  after: Fields;
  /** All the rules of the phase after the change, in order, including `after`. */
  rules: Fields[];
}

/** Says which rule of a phase takes effect when several rules match a request. */
export interface Order {
  winner: 'first' | 'last';
  /** Whether `other` has no effect on a request for which `rule` wins. */
  overrules: (rule: Fields, other: Fields) => boolean;
}

const actionParameters = ({ action_parameters: parameters }: Fields): Fields =>
  isRecord(parameters) ? parameters : {};

export const REDIRECT_ORDER: Order = { winner: 'first', overrules: () => true };

/** The first WAF rule that blocks or skips the rest wins. A visitor who passes a challenge goes on to the next rule. */
export const FIREWALL_ORDER: Order = {
  winner: 'first',
  overrules(rule) {
    const { ruleset, phase } = actionParameters(rule);
    return rule.action === 'block' || (rule.action === 'skip' && (ruleset ?? phase) === 'current');
  },
};

/** Every cache rule that matches applies. For each setting, the last rule that sets it wins. */
export const CACHE_ORDER: Order = {
  winner: 'last',
  overrules: (rule, other) =>
    actionParameters(rule).cache === false ||
    Object.keys(actionParameters(other)).every((name) => name in actionParameters(rule)),
};

export const ruleLabel = ({ description }: Fields): string => (description ? ` ${JSON.stringify(description)}` : '');

/** Names each rule by its description, or by its position in the phase if it has no description. */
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

/**
 * Warns if the changed rule matches nothing, or if one or more other rules overrule it for every request it matches.
 */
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

/**
 * Warns about later rules that can no longer fire after the change. There is no warning in a phase where the last rule
 * wins, because there a rule is meant to override the others.
 */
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
