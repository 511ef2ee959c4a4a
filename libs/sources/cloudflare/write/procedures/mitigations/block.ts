// A block or a challenge: one clause in a shared rule. Its card shows the clause alone and without its end time, so
// the card stays true while other clauses come and go.
import type { Fields } from '../../../catalog/actions/definition.ts';
import { blockVisitors, type BlockArgs } from '../../../catalog/actions/firewall.ts';
import { sayBlock } from '../../../catalog/actions/firewall-titles.ts';
import { MAX_EXPRESSION_LENGTH, updateWafRules } from '../../../catalog/actions/rules.ts';
import { clauseCondition, joinParts, readParts, writeClause, type Part } from '../../../catalog/expressions/clauses.ts';
import {
  defineProcedure,
  impossibleChange,
  type Memo,
  type Resource,
  type Warning,
  type ZoneView,
} from '../../procedure.ts';
import { WAF_QUOTA } from '../rules/families.ts';
import { addingRule, phaseAfter, readRuleset, Ruleset, rulesPath } from '../rules/phase.ts';
import { placeConditions, RULE_ACTIONS, skippedBy, unreachedPlace } from './place.ts';
import {
  isBlockOf,
  isSharedRule,
  newSharedRule,
  partsOf,
  removal,
  rewrite,
  RULE_NAMES,
  stillStopped,
} from './shared-rule.ts';
import { checkVisitor } from './visitors.ts';

const WHOLE_COUNTRY = { en: 'It names a whole country.', ko: '국가 전체가 대상입니다.' };

function toPart(args: BlockArgs, endsAt: number | undefined): Part {
  const clause = { ...args, endsAt };
  return { text: writeClause(clause), clause };
}

function withPart(parts: Part[], args: BlockArgs, endsAt: number | undefined): Part[] {
  const at = parts.findIndex(isBlockOf(args));
  return at === -1 ? [...parts, toPart(args, endsAt)] : parts.with(at, toPart(args, endsAt));
}

/** Throws unless the clause fits, together with those of the plan's earlier steps. A dry run sees one step at a time. */
function requireRoom({ zone, earlier }: ZoneView, rules: Fields[], args: BlockArgs, endsAt: number | undefined): void {
  const planned = [...earlier(blockVisitors).filter(({ zoneId }) => zoneId === zone.id), args];
  const sharedRule = ({ mode }: BlockArgs): Fields | undefined => rules.find((rule) => isSharedRule(rule, mode));
  const newRules = new Set(planned.filter((step) => !sharedRule(step)).map(({ mode }) => mode)).size;
  const most = WAF_QUOTA[zone.plan ?? ''] ?? Infinity;
  if (!sharedRule(args) && rules.length + newRules > most) {
    throw impossibleChange(
      `The plan of ${zone.name} holds ${most} WAF rules, and none is left for "${RULE_NAMES[args.mode]}". Remove a rule in the Cloudflare dashboard. Under Attack mode needs no rule.`,
      `${zone.name} 존의 플랜에는 WAF 규칙을 ${most}개까지 둘 수 있는데 "${RULE_NAMES[args.mode]}" 규칙을 둘 자리가 없습니다. Cloudflare 대시보드에서 규칙 하나를 제거하세요. 언더어택 모드는 규칙이 필요 없습니다.`,
    );
  }
  const parts = planned
    .filter(({ mode }) => mode === args.mode)
    .reduce((all, step) => withPart(all, step, endsAt), partsOf(sharedRule(args)));
  if (joinParts(parts).length <= MAX_EXPRESSION_LENGTH) return;
  throw impossibleChange(
    `The rule "${RULE_NAMES[args.mode]}" of ${zone.name} is full: Cloudflare allows 4,096 characters, and this would be its clause number ${parts.length}. Undo a block that is no longer needed, or name a range or an ASN in place of single addresses.`,
    `${zone.name} 존의 "${RULE_NAMES[args.mode]}" 규칙이 가득 찼습니다. Cloudflare는 4,096자까지 허용하는데 이번이 ${parts.length}번째 조건입니다. 필요 없는 차단을 되돌리거나, 개별 주소 대신 대역이나 ASN을 지정하세요.`,
  );
}

function setAside(rules: Fields[], { mode }: BlockArgs): Warning | false {
  const name = RULE_NAMES[mode];
  return (
    rules.some((rule) => rule.description === name && !isSharedRule(rule, mode)) && {
      en: `Someone has turned off a rule named "${name}", or changed its action. That rule stays as it is, and this goes in another of that name.`,
      ko: `누군가 "${name}" 규칙을 끄거나 동작을 바꿨습니다. 그 규칙은 그대로 두고, 같은 이름의 다른 규칙에 추가합니다.`,
    }
  );
}

const writtenClause = ({ state }: Memo): Part['clause'] => readParts(String(state.expression))[0]?.clause;

/** Finds the clause just as the step wrote it, with its end time. */
function findClause(ruleset: Ruleset | undefined, args: BlockArgs, memo: Memo): Resource | undefined {
  const endsAt = writtenClause(memo)?.endsAt;
  const isIt = (part: Part): boolean => isBlockOf(args)(part) && part.clause?.endsAt === endsAt;
  const row = ruleset?.rules.find((rule) => isSharedRule(rule, args.mode) && partsOf(rule).some(isIt));
  if (!ruleset || !row) return undefined;
  const path = `${rulesPath(args.zoneId, ruleset)}/${row.id}`;
  return { path, state: memo.state, createdAt: row.last_updated, isMarked: endsAt !== undefined, result: ruleset };
}

export const block = defineProcedure({
  action: blockVisitors,
  holds: (args) => `${args.zoneId} ${args.mode} ${clauseCondition(args)}`,
  reach: ({ zoneId, by, value, ...place }) => ({
    zoneId,
    where: [{ field: by, op: by === 'userAgent' ? 'contains' : 'is', values: [value] }, ...placeConditions(place)],
    wide: by === 'country' ? WHOLE_COUNTRY : undefined,
    stopsBy: 'rule',
  }),

  async examine(live, args, earlier, forMs) {
    const { zoneId, mode } = args;
    const aboutVisitor = checkVisitor(args);
    const [zone, ruleset] = await Promise.all([live.zone(zoneId), readRuleset(live, zoneId, updateWafRules)]);
    const view = { live, zone, earlier };
    const heading = { title: sayBlock(zone.name, args), zone: zone.name };
    const after = { rule: RULE_NAMES[mode], action: RULE_ACTIONS[mode], expression: clauseCondition(args) };

    const row = ruleset?.rules.find((rule) => isSharedRule(rule, mode));
    const endsAt = forMs === undefined ? undefined : Math.ceil((Date.now() + forMs) / 1000);
    const present = partsOf(row).find(isBlockOf(args))?.clause;
    if (present && (present.endsAt ?? Infinity) >= (endsAt ?? Infinity))
      return { ...heading, inPlace: after, result: ruleset };

    const rules = phaseAfter(view, updateWafRules, ruleset).rules.map(({ definition }) => definition);
    requireRoom(view, rules, args, endsAt);
    const position = rules.findIndex((rule) => isSharedRule(rule, mode));
    const ahead = position === -1 ? rules : rules.slice(0, position);
    const { text } = toPart(args, endsAt);
    return {
      ...heading,
      before: null,
      after,
      warnings: [
        ...aboutVisitor,
        await unreachedPlace(view, args),
        skippedBy(ahead, after.expression, (skipped) => (skipped.ruleset ?? skipped.phase) === 'current'),
        setAside(rules, args),
      ],
      write:
        ruleset && row
          ? rewrite(`${rulesPath(zoneId, ruleset)}/${row.id}`, row, withPart(partsOf(row), args, endsAt))
          : addingRule(zoneId, updateWafRules.phase, ruleset, newSharedRule(mode, text)),
      state: { expression: text },
    };
  },

  locate: {
    fromReply: (result, args, memo) => findClause(Ruleset.parse(result), args, memo),
    find: async (live, args, memo) => findClause(await readRuleset(live, args.zoneId, updateWafRules), args, memo),
  },

  async removePart(live, args, memo, path, earlier) {
    const ruleset = await readRuleset(live, args.zoneId, updateWafRules);
    return {
      removal: removal(ruleset, args, { path, clause: writtenClause(memo), parts: partsOf(memo.write.body) }),
      warnings: stillStopped(ruleset, args, [...earlier, args]),
    };
  },
});
