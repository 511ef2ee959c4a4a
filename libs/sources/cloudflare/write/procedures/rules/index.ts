// Adding and editing a cache, redirect or WAF rule. To warn of a rule that can never fire, `expression.ts` parses
// expressions, `condition.ts` compares them, and `order.ts` applies the order in which rules run.
import { isDeepStrictEqual } from 'node:util';
import { defined, type Fields } from '../../../catalog/actions/definition.ts';
import type { RuleArgs } from '../../../catalog/actions/rules.ts';
import { MASK } from '../../../catalog/mask.ts';
import { maskSecrets } from '../../../read/http/mask.ts';
import {
  impossibleChange,
  type Examination,
  type Procedure,
  type Warning,
  type Write,
  type ZoneView,
} from '../../procedure.ts';
import { editedRule, requireWhole } from './edit.ts';
import { effectWarnings, FAMILIES, requireTierAllows, type Family } from './families.ts';
import { locateRule, ruleResource } from './locate.ts';
import { competes, ruleLabel, type RuleChange } from './order.ts';
import {
  addingRule,
  doTheSame,
  insertionIndex,
  newRule,
  readPhase,
  ruleDefinition,
  type Phase,
  type RuleRow,
} from './phase.ts';

const ruleDefinitions = (rules: Phase['rules']): Fields[] => rules.map(({ definition }) => definition);

async function examineNewRule(
  family: Family,
  view: ZoneView,
  phase: Phase,
  { zoneId, rule, position }: RuleArgs,
): Promise<Examination> {
  const { action, noun } = family;
  const { ruleset, rules } = phase;
  const zone = view.zone.name;
  const after = newRule(action, rule);
  requireWhole(after);
  const label = ruleLabel(after);
  const title = { en: `Add the ${noun.en}${label} to ${zone}`, ko: `${zone}에 ${noun.ko}${label} 추가` };
  const same = rules.find(({ definition }) => doTheSame(definition, after));
  if (same) {
    if (position) requireSameEffect(family, rules, same, position);
    return { title, zone, inPlace: same.definition, result: ruleset };
  }

  const index = insertionIndex(position, rules);
  if (index === undefined) {
    const place = Object.values(position ?? {}).join();
    throw impossibleChange(
      `The ${noun.en}s of ${zone} have no position ${place}.`,
      `${zone} 존의 ${noun.ko}에 없는 위치입니다: ${place}`,
    );
  }
  const change: RuleChange = { after, rules: ruleDefinitions(rules).toSpliced(index, 0, after) };
  requireTierAllows(family, view.zone, change);
  const body = defined({ ...after, position });
  return {
    title,
    zone,
    before: null,
    after: body,
    warnings: [...(await effectWarnings(family, view, change)), overlapping(after, rules)],
    write: addingRule(zoneId, action.phase, ruleset, after, position),
    state: after,
    others: ruleset?.rules.map(({ id }) => id) ?? [],
  };
}

/** Throws when the rule exists, but would act differently at the position that was asked for. */
function requireSameEffect(
  { noun, order }: Family,
  rules: Phase['rules'],
  same: Phase['rules'][number],
  position: RuleArgs['position'],
): void {
  const at = rules.indexOf(same);
  const others = rules.toSpliced(at, 1);
  const wanted = insertionIndex(position, others) ?? at;
  const passed = ruleDefinitions(others.slice(Math.min(at, wanted), Math.max(at, wanted)));
  if (!passed.some((other) => competes(order, other, same.definition))) return;
  throw impossibleChange(
    `That ${noun.en} exists, but at position ${at + 1}. opsgate does not move rules: move it in the Cloudflare dashboard.`,
    `같은 ${noun.ko}이 이미 ${at + 1}번째에 있습니다. opsgate는 규칙을 옮기지 않으니 Cloudflare 대시보드에서 옮겨 주세요.`,
  );
}

function overlapping(rule: Fields, rules: Phase['rules']): Warning | undefined {
  const other = rules.find(
    ({ definition }) =>
      definition.expression === rule.expression ||
      (ruleLabel(rule) !== '' && ruleLabel(rule) === ruleLabel(definition)),
  );
  return (
    other && {
      en: `This replaces nothing. The rule${ruleLabel(other.definition)} has the same name or expression, and stays.`,
      ko: `기존 규칙을 대체하지 않습니다. 이름이나 조건식이 같은 규칙${ruleLabel(other.definition)}도 그대로 남습니다.`,
    }
  );
}

async function examineRuleEdit(
  family: Family,
  view: ZoneView,
  { ruleset, rules }: Phase,
  { zoneId, ruleId, rule }: RuleArgs,
): Promise<Examination> {
  const { noun } = family;
  const zone = view.zone.name;
  const { row, definition: before } = rules.find((one) => one.row?.id === ruleId) ?? {};
  if (!ruleset || !row || !before) {
    throw impossibleChange(
      `${zone} has no ${noun.en} with the id ${ruleId}.`,
      `${zone} 존에 ID가 ${ruleId}인 ${noun.ko}이 없습니다.`,
    );
  }
  const after = ruleDefinition(editedRule(before, rule), ruleId);
  const label = ruleLabel(before);
  const title = { en: `Edit the ${noun.en}${label} of ${zone}`, ko: `${zone}의 ${noun.ko}${label} 수정` };
  if (isDeepStrictEqual(before, after)) return { title, zone, inPlace: before, result: ruleset };
  requireWhole(after);

  const change = { before, after, rules: ruleDefinitions(rules).map((one) => (one === before ? after : one)) };
  requireTierAllows(family, view.zone, change);
  const resource = ruleResource(zoneId, ruleset, row);
  const patch = (body: Fields): Write => ({ method: 'patch', path: resource.path, body });
  return {
    title,
    zone,
    before,
    after,
    warnings: [...(await effectWarnings(family, view, change)), secretWarning(before, after, row)],
    write: patch(after),
    state: after,
    prior: { resource, restore: patch(before) },
  };
}

/**
 * Warns about a rule that holds a secret. The card masks secrets, so its diff cannot show a change to a secret. The
 * warning names the rule's version, so that the card changes if someone else edits the secret before the decision.
 */
function secretWarning(before: Fields, after: Fields, { version }: RuleRow): Warning | false {
  const secrets = (rule: Fields): unknown[] =>
    Object.entries(rule).filter(
      ([name, value]) => !isDeepStrictEqual(maskSecrets({ [name]: value }), { [name]: value }),
    );
  const fate = isDeepStrictEqual(secrets(before), secrets(after))
    ? { en: 'It stays as it is.', ko: '이 값은 그대로 유지됩니다.' }
    : { en: 'This edit rewrites the field that holds it.', ko: '이 수정은 해당 값이 든 필드를 새로 씁니다.' };
  return (
    secrets(before).length > 0 && {
      en: `Version ${version} of this rule holds a secret, shown as ${MASK}. ${fate.en}`,
      ko: `이 규칙(버전 ${version})에는 ${MASK} 표시로 가려진 비밀 값이 있습니다. ${fate.ko}`,
    }
  );
}

function ruleProcedure(family: Family): Procedure<RuleArgs> {
  const { action } = family;
  return {
    action,
    async examine(live, args, earlier) {
      const view = { live, zone: await live.zone(args.zoneId), earlier };
      return (args.ruleId ? examineRuleEdit : examineNewRule)(family, view, await readPhase(view, action), args);
    },
    locate: locateRule(action),
  };
}

export const ruleProcedures = FAMILIES.map(ruleProcedure);
