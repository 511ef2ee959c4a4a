// Joins values that are listed together, as in "404, 410 or 5xx", so that later rules see one value.
import { type Joining, type Sense } from '../grammar/sense.ts';
import { rule, type Rule } from './rewrite.ts';

/** Between two values, "and" means the same as "or": nothing is both a 404 and a 500. */
function listed(first: Sense, second: Sense, joined: Joining): Sense | undefined {
  if (
    first.kind === 'literal' &&
    second.kind === 'literal' &&
    (first.shape === second.shape || (first.isQuoted && second.isQuoted))
  )
    return { ...first, values: [...first.values, ...second.values], joined };
  if (first.kind === 'value' && second.kind === 'value' && first.field === second.field)
    return { ...first, values: [...new Set([...first.values, ...second.values])], joined };
  return undefined;
}

export const LIST_RULES: Rule[] = [
  rule(['literal|value', 'comma?', 'and|or?', 'literal|value'], ([first, comma, join, second], { matched }) => {
    // In "from example.org to example.com", the two have different parts to play.
    const isApart = !comma && !join && (matched[3]?.leads.length ?? 0) > 0;
    return !isApart && listed(first, second, join?.kind === 'or' && matched[2]?.typed !== '/' ? 'or' : 'and');
  }),
  rule(['literal|value', 'versus|versusAfter', 'literal|value'], ([first, , second]) =>
    listed(first, second, 'versus'),
  ),
  rule(
    ['number', 'or', 'number'],
    ([first, , second]) => first.unit === second.unit && { ...first, values: [...first.values, ...second.values] },
  ),
];
