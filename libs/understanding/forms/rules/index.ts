// The rules join neighbouring terms into conditions and other parts of a form. rewrite.ts says how a rule works.
import { canBe, type Term } from '../grammar/sense.ts';
import { BARE_VALUE_RULES } from './bare-values.ts';
import { BARE_WORD_RULES } from './bare-words.ts';
import { CONDITION_RULES } from './conditions.ts';
import { BESIDE_RULES, CONTINUATION_RULES } from './continuations.ts';
import { GROUPING_RULES } from './groupings.ts';
import { CONDITION_LIST_RULES, VALUE_LIST_RULES } from './lists.ts';
import { NAME_RULES } from './names.ts';
import { CORRECTION_RULES, NEGATION_RULES } from './negation.ts';
import { POINTER_RULES } from './pointers.ts';
import { LIMIT_RULES, RANKING_RULES } from './rankings.ts';
import { rewrite, type Context } from './rewrite.ts';
import { ROW_RULES } from './rows.ts';
import { EVERYWHERE_RULES, SCOPE_RULES, SHORT_HOST_RULES } from './scope.ts';
import { SHARE_RULES } from './shares.ts';
import { STATE_RULES } from './states.ts';
import { STATISTIC_RULES } from './statistics.ts';
import { THRESHOLD_RULES } from './thresholds.ts';
import { DATE_RULES, TIME_RULES } from './time.ts';
import { LIFTING_RULES, WIDENING_RULES } from './widening.ts';

/** The order matters: "top 5" must claim its number before a field can, and "not" needs its condition to be whole. */
const RULES = [
  ...BARE_WORD_RULES,
  ...CONTINUATION_RULES,
  ...ROW_RULES,
  ...POINTER_RULES,
  ...WIDENING_RULES,
  ...NAME_RULES,
  ...STATISTIC_RULES,
  ...SHORT_HOST_RULES,
  ...EVERYWHERE_RULES,
  ...GROUPING_RULES,
  ...LIMIT_RULES,
  ...VALUE_LIST_RULES,
  ...DATE_RULES,
  ...CONDITION_RULES,
  ...STATE_RULES,
  ...THRESHOLD_RULES,
  ...SCOPE_RULES,
  ...BARE_VALUE_RULES,
  ...CONDITION_LIST_RULES,
  ...BESIDE_RULES,
  ...LIFTING_RULES,
  ...NEGATION_RULES,
  ...CORRECTION_RULES,
  ...SHARE_RULES,
  ...RANKING_RULES,
  ...TIME_RULES,
];

/** A form that is spelled out is read a part at a time, so that no part takes a word of the next. */
export function applyRules(context: Omit<Context, 'isSpelledOut'>): Term[] {
  const stretches: Term[][] = [[]];
  for (const term of context.terms) {
    if (canBe(term, 'separator')) stretches.push([term], []);
    else stretches.at(-1)?.push(term);
  }
  return stretches.flatMap((terms) => rewrite(RULES, { ...context, terms, isSpelledOut: stretches.length > 1 }));
}
