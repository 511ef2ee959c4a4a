import { isDeepStrictEqual } from 'node:util';
import { defined, type Fields } from '../../../catalog/actions/definition.ts';
import type { RuleArgs } from '../../../catalog/actions/rules.ts';
import { MASK, maskSecrets } from '../../../read/http/mask.ts';
import { cannot, type Finding, type Memo, type Procedure, type Thing, type Warning, type Write, type ZoneView } from '../../procedure.ts';
import { editedRule, requireWhole } from './edit.ts';
import { effectOf, FAMILIES, requireInPlan, type Family } from './families.ts';
import { competes, labelOf, type RuleChange } from './order.ts';
import { definitionOf, doTheSame, indexOf, newRule, readPhase, readRuleset, Ruleset, type Phase, type RuleRow } from './phase.ts';

const definitionsOf = (rules: Phase['rules']): Fields[] => rules.map(({ definition }) => definition);
const rulesOf = (zoneId: string, ruleset: Ruleset): string => `/zones/${zoneId}/rulesets/${ruleset.id}/rules`;

function ruleThing(zoneId: string, ruleset: Ruleset, row: RuleRow): Thing {
  const { id, version, last_updated: writtenAt } = row;
  const createdAt = version === '1' ? writtenAt : undefined;
  return { path: `${rulesOf(zoneId, ruleset)}/${id}`, state: definitionOf(row), createdAt, writtenAt, result: ruleset };
}

function pick(
  ruleset: Ruleset | undefined,
  { zoneId, ruleId }: RuleArgs,
  memo: Memo,
  path?: string,
): Thing | undefined {
  const isWanted = ({ id, expression }: RuleRow): boolean => {
    if (path) return path.endsWith(`/${id}`);
    return ruleId ? id === ruleId : !memo.others?.includes(id) && expression === memo.state.expression;
  };
  const row = ruleset?.rules.find(isWanted);
  return ruleset && row && ruleThing(zoneId, ruleset, row);
}

async function adding(
  family: Family,
  view: ZoneView,
  phase: Phase,
  { zoneId, rule, position }: RuleArgs,
): Promise<Finding> {
  const { action, noun } = family;
  const { ruleset, rules } = phase;
  const zone = view.zone.name;
  const after = newRule(action, rule);
  requireWhole(after);
  const label = labelOf(after);
  const title = { en: `Add the ${noun.en}${label} to ${zone}`, ko: `${zone}에 ${noun.ko}${label} 추가` };
  const same = rules.find(({ definition }) => doTheSame(definition, after));
  if (same) {
    if (position) requireSameEffect(family, rules, same, position);
    return { title, zone, inPlace: same.definition, result: ruleset };
  }

  const index = indexOf(position, rules);
  if (index === undefined) {
    const place = Object.values(position ?? {}).join();
    throw cannot(
      `The ${noun.en}s of ${zone} have no position ${place}.`,
      `${zone} 존의 ${noun.ko}에 없는 위치입니다: ${place}`,
    );
  }
  const change: RuleChange = { after, rules: definitionsOf(rules).toSpliced(index, 0, after) };
  requireInPlan(family, view.zone, change);
  const body = defined({ ...after, position });
  const firstRuleset = { name: 'default', kind: 'zone', phase: action.phase, rules: [after] };
  return {
    title,
    zone,
    before: null,
    after: body,
    warnings: [...(await effectOf(family, view, change)), overlapping(after, rules)],
    write: ruleset
      ? { method: 'post', path: rulesOf(zoneId, ruleset), body }
      : { method: 'post', path: `/zones/${zoneId}/rulesets`, body: firstRuleset },
    state: after,
    others: ruleset?.rules.map(({ id }) => id) ?? [],
  };
}

/** To call a rule in place would be wrong where the position that was asked for gives it another effect. */
function requireSameEffect(
  { noun, order }: Family,
  rules: Phase['rules'],
  same: Phase['rules'][number],
  position: RuleArgs['position'],
): void {
  const at = rules.indexOf(same);
  const others = rules.toSpliced(at, 1);
  const wanted = indexOf(position, others) ?? at;
  const passed = definitionsOf(others.slice(Math.min(at, wanted), Math.max(at, wanted)));
  if (!passed.some((other) => competes(order, other, same.definition))) return;
  throw cannot(
    `That ${noun.en} exists, but at position ${at + 1}. opsgate does not move rules: move it in the Cloudflare dashboard.`,
    `같은 ${noun.ko}이 이미 ${at + 1}번째에 있습니다. opsgate는 규칙을 옮기지 않으니 Cloudflare 대시보드에서 옮겨 주세요.`,
  );
}

function overlapping(rule: Fields, rules: Phase['rules']): Warning | undefined {
  const other = rules.find(
    ({ definition }) =>
      definition.expression === rule.expression || (labelOf(rule) !== '' && labelOf(rule) === labelOf(definition)),
  );
  return (
    other && {
      en: `This replaces nothing. The rule${labelOf(other.definition)} has the same name or expression, and stays.`,
      ko: `기존 규칙을 대체하지 않습니다. 이름이나 조건식이 같은 규칙${labelOf(other.definition)}도 그대로 남습니다.`,
    }
  );
}

async function editing(
  family: Family,
  view: ZoneView,
  { ruleset, rules }: Phase,
  { zoneId, ruleId, rule }: RuleArgs,
): Promise<Finding> {
  const { noun } = family;
  const zone = view.zone.name;
  const { row, definition: before } = rules.find((one) => one.row?.id === ruleId) ?? {};
  if (!ruleset || !row || !before) {
    throw cannot(
      `${zone} has no ${noun.en} with the id ${ruleId}.`,
      `${zone} 존에 ID가 ${ruleId}인 ${noun.ko}이 없습니다.`,
    );
  }
  const after = definitionOf(editedRule(before, rule), ruleId);
  const label = labelOf(before);
  const title = { en: `Edit the ${noun.en}${label} of ${zone}`, ko: `${zone}의 ${noun.ko}${label} 수정` };
  if (isDeepStrictEqual(before, after)) return { title, zone, inPlace: before, result: ruleset };
  requireWhole(after);

  const change = { before, after, rules: definitionsOf(rules).map((one) => (one === before ? after : one)) };
  requireInPlan(family, view.zone, change);
  const thing = ruleThing(zoneId, ruleset, row);
  const patch = (body: Fields): Write => ({ method: 'patch', path: thing.path, body });
  return {
    title,
    zone,
    before,
    after,
    warnings: [...(await effectOf(family, view, change)), hiding(before, after, row)],
    write: patch(after),
    state: after,
    prior: { thing, restore: patch(before) },
  };
}

/** The diff cannot show a change to a secret. Naming the version makes someone else's change alter the card. */
function hiding(before: Fields, after: Fields, { version }: RuleRow): Warning | false {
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
    async examine(site, args, earlier) {
      const view = { site, zone: await site.zone(args.zoneId), earlier };
      return (args.ruleId ? editing : adding)(family, view, await readPhase(view, action), args);
    },
    trace: {
      inAnswer: (result, args, memo) => pick(Ruleset.parse(result), args, memo),
      find: async (site, args, memo, path) => pick(await readRuleset(site, args.zoneId, action), args, memo, path),
    },
  };
}

export const ruleProcedures = FAMILIES.map(ruleProcedure);
