// Joins what is listed together, as in "404, 410 or 5xx", so that later rules see one value or one condition.
import { isDeepStrictEqual } from 'node:util';
import { asParts, canBe, type Joining, type Sense, type SenseOf } from '../grammar/sense.ts';
import { rule, type Rule, type Site } from './rewrite.ts';
import { asCondition, conditionOn, isComparison, isSameTest, negated } from './values.ts';

/** Between two values, "and" means the same as "or": nothing is both a 404 and a 500. */
function listed(first: Sense, second: Sense, joined: Joining): Sense | false {
  if (first.kind === 'literal' && second.kind === 'literal') {
    const isAlike = first.shape === second.shape || (first.isQuoted === true && second.isQuoted === true);
    return isAlike && { ...first, values: [...first.values, ...second.values], joined };
  }
  const isAlike = first.kind === 'value' && second.kind === 'value' && first.field === second.field;
  return isAlike && { ...first, values: [...new Set([...first.values, ...second.values])], joined };
}

/**
 * Whether two values that nothing joins have different parts to play. A preposition or a particle shows that. So does a
 * Korean verb after two hosts, because the first says where to look: "example.com example.net 가리키는" (pointing at).
 */
function playApart(first: Sense, { matched: [, , , second], after: [next] }: Site): boolean {
  if (second?.leads.length !== 0) return true;
  return (
    first.kind === 'literal' && first.shape === 'host' && next?.language === 'ko' && canBe(next, 'verb', 'testAfter')
  );
}

export const VALUE_LIST_RULES: Rule[] = [
  rule(['literal|value', 'comma?', 'and|or?', 'literal|value'], ([first, comma, join, second], site) => {
    if (!comma && !join && playApart(first, site)) return undefined;
    return listed(first, second, join?.kind === 'or' && site.matched[2]?.typed !== '/' ? 'or' : 'and');
  }),
  // "Mobile vs desktop".
  rule(['literal|value', 'versus|versusAfter', 'literal|value'], ([first, , second]) =>
    listed(first, second, 'versus'),
  ),
  // "TTL 60 or 300".
  rule(
    ['number', 'or', 'number'],
    ([first, , second]) => first.unit === second.unit && { ...first, values: [...first.values, ...second.values] },
  ),
];

function merged(first: SenseOf<'condition'>, { condition }: SenseOf<'condition'>): SenseOf<'condition'> | false {
  const values = [...new Set([...first.condition.values, ...condition.values])];
  return isSameTest(first.condition, condition) && { ...first, condition: { ...first.condition, values } };
}

export const CONDITION_LIST_RULES: Rule[] = [
  // "TLS 1.1 이하" (TLS 1.1 or older).
  rule(['condition', 'testAfter'], ([{ condition }, { op }], { subject }) => {
    const isBound = subject.fields[condition.field]?.type === 'number' && condition.op === 'is' && isComparison(op);
    return isBound && condition.values.length === 1 && asCondition({ ...condition, op });
  }),
  // "TLS 1.0 or 1.1".
  rule(['condition', 'and|or', 'number'], ([first, , number], { subject, matched }) => {
    const second = matched[2]?.typed.includes('.') && conditionOn(subject, first.condition.field, number);
    return second && merged(first, { kind: 'condition', condition: second });
  }),
  // "Status 404 or status 500".
  rule(['condition', 'comma?', 'and|or?', 'condition'], ([first, comma, join, second]) => {
    return (comma ?? join) && ['is', 'endsWith', 'startsWith'].includes(first.condition.op) && merged(first, second);
  }),
  // In "HIT, MISS etc.", the values are only examples of their field.
  rule(['condition', 'comma?', 'etc'], ([{ condition }], { subject }) => {
    if (condition.op !== 'is' || condition.values.length < 2) return undefined;
    return subject.kind === 'dataset' ? asParts({ by: [condition.field] }) : { kind: 'unanswered' };
  }),
  // "Bots vs humans" is one condition and its opposite, so the share of one tells both.
  rule(['condition', 'versus|and', 'condition', 'breakdown|share?'], ([first, , second], { subject }) => {
    const isOpposite = isDeepStrictEqual(negated(subject, first.condition), second.condition);
    return subject.kind === 'dataset' && isOpposite && asParts({ share: [first.condition] });
  }),
  // "Cached vs uncached" are values of one field, whatever words stand for them.
  rule(['condition', 'versus', 'condition'], ([first, , second]) => {
    const both = first.condition.op === 'is' && merged(first, second);
    return both && { ...both, joined: 'versus' };
  }),
  // "검색 봇별" (by search bot) narrows to those bots and tells them apart.
  rule(['condition', 'byAfter'], ([narrowed], { subject, matched }) => {
    const { ranks } = subject.fields[narrowed.condition.field] ?? {};
    return ranks !== undefined && !canBe(matched[1], 'filler') && [narrowed, asParts({ by: [ranks] })];
  }),
  // After an answer about Japan, "vs Korea" sets the two side by side.
  rule(['versus', 'condition'], ([, added], { previous, before }) => {
    const earlier = previous.where?.find((other) => isSameTest(other, added.condition));
    if (!earlier || before.length > 0) return undefined;
    const condition = { ...earlier, values: [...earlier.values, ...added.condition.values] };
    return { ...added, joined: 'versus', condition };
  }),
];
