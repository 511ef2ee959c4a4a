// The custom rule that a zone's blocks share. Challenges share another, because a rule has one action. Every write
// starts from the rule as it is now and changes one clause, so whatever others have done to the rule stays.
import type { Fields } from '../../../catalog/actions/definition.ts';
import type { BlockArgs } from '../../../catalog/actions/firewall.ts';
import {
  clauseCondition,
  joinParts,
  namesVisitor,
  readParts,
  type Clause,
  type Part,
} from '../../../catalog/expressions/clauses.ts';
import type { Removal, Warning, Write } from '../../procedure.ts';
import { ruleDefinition, rulesPath, type RuleRow, type Ruleset } from '../rules/phase.ts';
import { RULE_ACTIONS } from './place.ts';
import { includesVisitor } from './visitors.ts';

type Mode = BlockArgs['mode'];

export const RULE_NAMES = { block: 'opsgate: blocks', challenge: 'opsgate: challenges' };

export const newSharedRule = (mode: Mode, expression: string): Fields => ({
  description: RULE_NAMES[mode],
  action: RULE_ACTIONS[mode],
  expression,
  enabled: true,
});

/** A rule that someone has turned off, renamed or given another action takes no more clauses. */
export function isSharedRule({ description, action, enabled }: Fields, mode: Mode): boolean {
  return description === RULE_NAMES[mode] && action === RULE_ACTIONS[mode] && enabled !== false;
}

export const partsOf = (rule: Fields | undefined): Part[] => (rule ? readParts(String(rule.expression)) : []);

export const isBlockOf =
  (wanted: Clause) =>
  ({ clause }: Part): boolean =>
    clause !== undefined && clauseCondition(clause) === clauseCondition(wanted);

export function rewrite(path: string, row: RuleRow, parts: Part[]): Write {
  return { method: 'patch', path, body: { ...ruleDefinition(row), expression: joinParts(parts) } };
}

/** A part may be a block that someone reworded if it names the same visitor and is not one of opsgate's timed clauses. */
function mayReword({ text, clause }: Part, args: BlockArgs): boolean {
  return clause ? clause.endsAt === undefined && includesVisitor(clause, args) : namesVisitor(text, args);
}

/** Works out how to take a block out. `written` is the rule that the step wrote to, and its clause and parts as written. */
export function removal(
  ruleset: Ruleset | undefined,
  args: BlockArgs,
  written: { path: string | undefined; clause: Clause | undefined; parts: Part[] },
): Removal {
  const { zoneId, mode } = args;
  const rows = ruleset?.rules.filter((row) => written.path?.endsWith(`/${row.id}`) || isSharedRule(row, mode)) ?? [];
  const holding = rows.filter((row) => partsOf(row).some(isBlockOf(args)));
  const row = holding.find((one) => isSharedRule(one, mode)) ?? holding[0];
  if (!ruleset || !row) {
    const added = rows.flatMap(partsOf).filter((part) => !written.parts.some(({ text }) => text === part.text));
    return added.some((part) => mayReword(part, args)) ? 'changed' : 'gone';
  }

  const parts = partsOf(row);
  const rest = parts.filter((part) => !isBlockOf(args)(part));
  const isMadePermanent = parts.some(
    (part) => !rest.includes(part) && part.clause?.endsAt === undefined && written.clause?.endsAt !== undefined,
  );
  if (isMadePermanent || row.action !== RULE_ACTIONS[mode]) return 'changed';
  const path = `${rulesPath(zoneId, ruleset)}/${row.id}`;
  if (rest.length > 0) return rewrite(path, row, rest);
  // Deleting the rule would lose a name or a response that someone gave it.
  const isAdopted = row.description !== RULE_NAMES[mode] || Object.keys(row.action_parameters ?? {}).length > 0;
  return isAdopted ? 'changed' : { method: 'delete', path };
}

/** Warns of opsgate's other clauses that will still stop the visitor once the blocks in `removed` are out. */
export function stillStopped(ruleset: Ruleset | undefined, args: BlockArgs, removed: BlockArgs[]): Warning[] {
  return (['block', 'challenge'] as const).flatMap((mode) => {
    const gone = removed.filter((one) => one.zoneId === args.zoneId && one.mode === mode);
    const [other] = partsOf(ruleset?.rules.find((rule) => isSharedRule(rule, mode)))
      .filter((part) => !gone.some((one) => isBlockOf(one)(part)))
      .flatMap(({ clause }) => (clause && includesVisitor(clause, args) ? clauseCondition(clause) : []));
    if (other === undefined) return [];
    return {
      en: `After this step, these visitors still meet another clause of "${RULE_NAMES[mode]}": ${other}`,
      ko: `이 단계 뒤에도 이 방문자는 "${RULE_NAMES[mode]}" 규칙의 다른 조건에 걸립니다: ${other}`,
    };
  });
}
