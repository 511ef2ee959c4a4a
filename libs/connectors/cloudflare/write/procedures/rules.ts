import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Phrase } from '#libs/language';
import { defined, without, type Fields } from '../../catalog/actions/definition.ts';
import { Id } from '../../catalog/actions/names.ts';
import {
  READ_ONLY_RULE_FIELDS,
  updateCacheRules,
  updateRedirects,
  updateWafRules,
  type RuleAction,
  type RuleArgs,
} from '../../catalog/actions/rules.ts';
import { MASK, maskSecrets } from '../../read/mask.ts';
import { cannot, type Finding, type Memo, type Procedure, type Thing, type Warning, type Write } from '../procedure.ts';
import type { Site } from '../site.ts';
import { editedRule, requireWhole } from './rule-edit.ts';
import { cacheWarnings, firewallWarnings, redirectWarnings, type RuleWarnings } from './rule-warnings.ts';

const RuleRow = z.looseObject({ id: Id, version: z.string().optional(), last_updated: z.string().optional() });
type RuleRow = z.infer<typeof RuleRow>;
const Ruleset = z.looseObject({ id: Id, rules: z.array(RuleRow).default([]) });
type Ruleset = z.infer<typeof Ruleset>;

interface Family {
  action: RuleAction;
  noun: Phrase;
  warnings: RuleWarnings;
}

/** A phase as it is once the earlier steps have been applied. */
interface Phase {
  zone: string;
  ruleset: Ruleset | undefined;
  rules: { definition: Fields; row?: RuleRow }[];
}

/** A reference that nobody chose is the rule's id, and Cloudflare keeps it without being told. */
function definitionOf(rule: Fields, id: unknown = rule.id): Fields {
  return {
    ...without(rule, [...READ_ONLY_RULE_FIELDS, ...(rule.ref === id ? ['ref'] : [])]),
    enabled: rule.enabled ?? true,
  };
}

const doTheSame = (one: Fields, other: Fields): boolean =>
  isDeepStrictEqual(without(one, ['description', 'ref']), without(other, ['description', 'ref']));

const labelOf = ({ description }: Fields): string => (description ? ` ${JSON.stringify(description)}` : '');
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

function newRule({ verbs }: RuleAction, fields: Fields): Fields {
  return definitionOf(editedRule({}, defined({ action: verbs.length === 1 ? verbs[0] : undefined, ...fields })));
}

function adding(
  { action, noun, warnings }: Family,
  { zone, ruleset, rules }: Phase,
  { zoneId, rule, position }: RuleArgs,
): Finding {
  const after = newRule(action, rule);
  requireWhole(after);
  const label = labelOf(after);
  const title = { en: `Add the ${noun.en}${label} to ${zone}`, ko: `${zone}에 ${noun.ko}${label} 추가` };
  const same = rules.find(({ definition }) => doTheSame(definition, after));
  if (same) return { title, zone, inPlace: same.definition, result: ruleset };

  const others = ruleset?.rules.map(({ id }) => id) ?? [];
  const [place = ''] = Object.values<string | number>(position ?? {});
  if (typeof place === 'number' ? place > rules.length + 1 : place !== '' && !others.includes(place)) {
    throw cannot(
      `The ${noun.en}s of ${zone} have no position ${place}.`,
      `${zone} 존의 ${noun.ko}에 없는 위치입니다: ${place}`,
    );
  }
  const body = defined({ ...after, position });
  const firstRuleset = { name: 'default', kind: 'zone', phase: action.phase, rules: [after] };
  return {
    title,
    zone,
    before: null,
    after: body,
    warnings: [...warnings(after, undefined), overlapping(after, rules)],
    write: ruleset
      ? { method: 'post', path: rulesOf(zoneId, ruleset), body }
      : { method: 'post', path: `/zones/${zoneId}/rulesets`, body: firstRuleset },
    state: after,
    others,
  };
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

function editing(
  { noun, warnings }: Family,
  { zone, ruleset, rules }: Phase,
  { zoneId, ruleId, rule }: RuleArgs,
): Finding {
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

  const thing = ruleThing(zoneId, ruleset, row);
  const patch = (body: Fields): Write => ({ method: 'patch', path: thing.path, body });
  return {
    title,
    zone,
    before,
    after,
    warnings: [...warnings(after, before), hiding(before, after, row)],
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
  // Only the action's own phase is ever read, so no argument can lead to a rule of another.
  const read = async (site: Site, zoneId: string): Promise<Ruleset | undefined> =>
    Ruleset.optional().parse(await site.get(`/zones/${zoneId}/rulesets/phases/${action.phase}/entrypoint`));

  return {
    action,
    async examine(site, args, earlier) {
      const { name: zone } = await site.zone(args.zoneId);
      const ruleset = await read(site, args.zoneId);
      const rules: Phase['rules'] = ruleset?.rules.map((row) => ({ row, definition: definitionOf(row) })) ?? [];
      for (const { ruleId, rule } of earlier(action).filter(({ zoneId }) => zoneId === args.zoneId)) {
        const edited = rules.find(({ row }) => ruleId && row?.id === ruleId);
        if (edited) edited.definition = definitionOf(editedRule(edited.definition, rule), ruleId);
        const added = ruleId ? undefined : newRule(action, rule);
        if (added && !rules.some(({ definition }) => doTheSame(definition, added))) rules.push({ definition: added });
      }
      return (args.ruleId ? editing : adding)(family, { zone, ruleset, rules }, args);
    },
    trace: {
      inAnswer: (result, args, memo) => pick(Ruleset.parse(result), args, memo),
      find: async (site, args, memo, path) => pick(await read(site, args.zoneId), args, memo, path),
    },
  };
}

export const ruleProcedures = [
  {
    action: updateCacheRules,
    noun: { en: 'cache rule', ko: '캐시 규칙' },
    warnings: cacheWarnings,
  },
  {
    action: updateRedirects,
    noun: { en: 'redirect rule', ko: '리다이렉트 규칙' },
    warnings: redirectWarnings,
  },
  {
    action: updateWafRules,
    noun: { en: 'WAF rule', ko: 'WAF 규칙' },
    warnings: firewallWarnings,
  },
].map(ruleProcedure);
