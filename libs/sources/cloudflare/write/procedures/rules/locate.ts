// Finds the rule that a step added or edited.
import type { RuleAction, RuleArgs } from '../../../catalog/actions/rules.ts';
import type { Memo, Procedure, Resource } from '../../procedure.ts';
import { readRuleset, ruleDefinition, Ruleset, rulesPath, type RuleRow } from './phase.ts';

type Target = Pick<RuleArgs, 'zoneId' | 'ruleId'>;

export function ruleResource(zoneId: string, ruleset: Ruleset, row: RuleRow): Resource {
  const { id, version, last_updated: writtenAt } = row;
  const createdAt = version === '1' ? writtenAt : undefined;
  return {
    path: `${rulesPath(zoneId, ruleset)}/${id}`,
    state: ruleDefinition(row),
    createdAt,
    writtenAt,
    result: ruleset,
  };
}

function pick(
  ruleset: Ruleset | undefined,
  { zoneId, ruleId }: Target,
  memo: Memo,
  path?: string,
): Resource | undefined {
  const isWanted = ({ id, expression }: RuleRow): boolean => {
    if (path) return path.endsWith(`/${id}`);
    return ruleId ? id === ruleId : !memo.others?.includes(id) && expression === memo.state.expression;
  };
  const row = ruleset?.rules.find(isWanted);
  return ruleset && row && ruleResource(zoneId, ruleset, row);
}

export function locateRule(action: Pick<RuleAction, 'phase'>): NonNullable<Procedure<Target>['locate']> {
  return {
    fromReply: (result, args, memo) => pick(Ruleset.parse(result), args, memo),
    find: async (live, args, memo, path) => pick(await readRuleset(live, args.zoneId, action), args, memo, path),
  };
}
