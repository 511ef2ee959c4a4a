// Decides what a follow-up's condition does to the earlier conditions on the same field.
import type { Condition } from '#libs/messages';
import { isSame } from '../draft/draft.ts';

export function hasCondition(field: string, conditions: Condition[] = []): boolean {
  return conditions.some((condition) => condition.field === field);
}

/** `adds` is set by a word such as "too". */
export function editConditions(earlier: Condition[] = [], given: Condition[], adds: boolean): Condition[] {
  // In "challenged, not blocked", the second half only names what is replaced.
  const isReplaced = ({ field, not }: Condition): boolean =>
    not === true &&
    given.some(
      (other) =>
        other.field === field &&
        other.op === 'is' &&
        !other.not &&
        !other.values.some((value) => /xx$|\//.test(String(value))),
    );
  return given
    .filter((condition) => !isReplaced(condition))
    .reduce((conditions, condition) => {
      const rivals = earlier.filter(({ field }) => field === condition.field);
      // After names that contain "promo", a bare "sale" is searched for in the same way.
      const isSearch =
        condition.op === 'is' && !condition.not && rivals.some(({ op, not }) => op === 'contains' && !not);
      const { replaced, made } = effectOf(isSearch ? { ...condition, op: 'contains' } : condition, rivals, adds);
      return [...conditions.filter((other) => !replaced.includes(other)), ...made];
    }, earlier);
}

function effectOf(
  condition: Condition,
  rivals: Condition[],
  adds: boolean,
): { replaced: Condition[]; made: Condition[] } {
  const { op, not, values } = condition;
  const partner = rivals.find((other) => other.op === op && other.not === not && op !== 'within');
  // After Japan, "Korea too" is both. After "except Japan", "except Korea" excludes both.
  if (partner && (adds || not) && values.length > 0)
    return { replaced: [partner], made: [{ ...condition, values: [...new Set([...partner.values, ...values])] }] };

  // After "over 60", "under 300" is the other end of a range.
  const isOtherBound =
    !partner && op !== 'is' && op !== 'set' && rivals.every((other) => other.op !== 'is' && other.op !== 'within');
  // After 5xx, "except 503" keeps the 5xx. Any other new value takes the place of the old one.
  const stays = (other: Condition): boolean =>
    isOtherBound || (not === true && !other.not && other.values.some((value) => !values.includes(value)));
  // After "except bots", "include bots" only lifts the condition. So does "other people too" after one person.
  const isOpposite = (other: Condition): boolean => (not ? !other.not && isSame(other.values, values) : !!other.not);
  const lifts = adds && rivals.length > 0 && rivals.every(isOpposite);
  return { replaced: rivals.filter((other) => !stays(other)), made: lifts ? [] : [condition] };
}
