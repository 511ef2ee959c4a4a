// Whether a form holds a literal or a number of the message.
import type { Operator } from '#libs/messages';
import type { SenseOf } from '../../../forms/grammar/sense.ts';
import { negatedThreshold } from '../../../forms/rules/values.ts';
import { namesField, sensesOf } from '../../message/mentions.ts';
import { conditionsOf, filtersOf, holdsNumber, joinedAddresses, placesOf, spells } from '../uses.ts';
import { agrees, type Check } from './check.ts';

export function holdsLiteral(literal: string, shape: SenseOf<'literal'>['shape'], check: Check): boolean {
  const { form, said, polarity, bound } = check;
  const { fields, key, text } = said.subject;
  const kind = shape === 'file' ? 'path' : shape;
  const owners = Object.keys(fields).filter((name) => fields[name]?.literals?.includes(kind));
  const suits = (field: string): boolean =>
    owners.length === 0 ||
    kind === 'name' ||
    [...owners, key, text].includes(field) ||
    namesField(said, field) ||
    (kind === 'host' && field === said.subject.scope);
  const holding = filtersOf(form).filter(({ field, values }) =>
    values.some(
      (value) =>
        (suits(field) && spells(value, literal, shape)) ||
        joinedAddresses(field, said).some(({ whole, parts }) => whole === value && parts.includes(literal)),
    ),
  );
  const isPlace = placesOf(form).some((place) => isPlaceOf(place, literal, shape));
  const isExcluded = [...holding.map(({ not = false }) => not), ...(isPlace ? [false] : [])];
  if (isExcluded.length > 0) return agrees(isExcluded, check);
  // "A 말고 B" (not A but B) needs no condition on A, and "400 and above" none on 400.
  const siblings = sensesOf(said, 'literal').filter((other) => other.shape === shape);
  if (polarity === 'negated')
    return shape === 'host' && siblings.length > 1 && !placesOf(form).some((place) => literal.endsWith(place));
  if (shape !== 'status' || !/^\d(?:00|xx)$/.test(literal) || (bound !== 'atLeast' && bound !== 'under')) return false;
  const edge = `${Number(literal.charAt(0)) - Number(bound === 'under')}xx`;
  return filtersOf(form).some(({ field, values, not }) => owners.includes(field) && !not && values.includes(edge));
}

function isPlaceOf(place: string, literal: string, shape: SenseOf<'literal'>['shape']): boolean {
  return shape === 'extension' ? place.endsWith(literal) : place === literal;
}

/** "Not over 100" may be written as it is said, or as "at most 100". */
export function holdsQuantity(number: SenseOf<'number'>, check: Check): boolean {
  const { form, said, polarity, bound } = check;
  const holding = conditionsOf(form).filter((each) => holdsNumber(each, number, said.subject));
  if (!bound)
    return (
      number.values[0] === form.top ||
      agrees(
        holding.map(({ not = false }) => not),
        check,
      )
    );
  const testOf = (op: Operator, isTurned = false): Operator =>
    isTurned ? negatedThreshold({ field: '', op, values: [] }).op : op;
  return holding.some(({ op, not }) => testOf(op, not) === testOf(bound, polarity === 'negated'));
}
