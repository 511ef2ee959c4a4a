// Decides whether a value suits a field, and writes the condition if it does.
import type { Field, LiteralKind, Subject, Unit } from '#libs/forms';
import type { Condition, Operator } from '#libs/messages';
import type { SenseOf } from '../grammar/sense.ts';

export type Operand = SenseOf<'literal' | 'number' | 'value'>;

const COMPARISONS = new Set<Operator>(['over', 'atLeast', 'under', 'atMost']);
const OPPOSITES: Partial<Record<Operator, Operator>> = {
  over: 'atMost',
  atLeast: 'under',
  under: 'atLeast',
  atMost: 'over',
};
const MS_PER: Partial<Record<Unit, number>> = { ms: 1, seconds: 1000 };

export function isComparison(op: Operator): boolean {
  return COMPARISONS.has(op);
}

/** Returns the name of the field that a literal of this shape means when no field is named. */
export function fieldFor({ fields, key }: Subject, shape: LiteralKind | 'file'): string | undefined {
  const wanted = shape === 'file' ? 'path' : shape;
  const declared = Object.keys(fields).find((name) => fields[name]?.literals?.includes(wanted));
  return (
    declared ??
    (shape === 'name' && isFreeText(fields[key ?? '']) && fields[key ?? '']?.literals === undefined ? key : undefined)
  );
}

export function isFreeText(field: Field | undefined): boolean {
  return field !== undefined && (field.type ?? 'text') === 'text' && (field.open === true || !field.values);
}

/** `isTied` means that the words leave no doubt that the value is this field's, whatever its shape. */
export function conditionOn(
  subject: Subject,
  name: string,
  operand: Operand,
  op: Operator | undefined,
  isTied = false,
): Condition | undefined {
  const field = subject.fields[name];
  if (!field) return undefined;
  if (operand.kind === 'value')
    return operand.field === name && (op ?? 'is') === 'is'
      ? { field: name, op: 'is', values: operand.values }
      : undefined;
  if (operand.kind === 'number') {
    const values = inUnit(operand, field.unit);
    if (field.type === 'number')
      return values && (!op || op === 'is' || isComparison(op)) ? { field: name, op: op ?? 'is', values } : undefined;
    const isCode = !operand.unit && !operand.isCount && (op ?? 'is') === 'is';
    const texts = operand.values.map(String);
    const suits =
      field.literals?.includes('asn') === true || texts.every((text) => Object.hasOwn(field.values ?? {}, text));
    return isCode && suits ? { field: name, op: 'is', values: texts } : undefined;
  }
  if (op && isComparison(op))
    return operand.shape === 'status' && field.literals?.includes('status')
      ? statusRange(name, op, operand.values)
      : undefined;
  // A status is a number, so "ended in a 5xx" matches it whole.
  if (operand.shape === 'status' && op !== undefined && op !== 'is')
    return conditionOn(subject, name, operand, undefined);
  const hasShape = field.literals?.includes(operand.shape === 'file' ? 'path' : operand.shape) === true;
  if (field.type === 'number')
    return hasShape ? { field: name, op: 'is', values: operand.values.map(Number) } : undefined;
  const isText = isFreeText(field) && (isTied || operand.isQuoted === true || op !== undefined);
  if (!hasShape && !isText) return undefined;
  return operand.isQuoted && !op && isTied
    ? { field: name, op: field.match ?? 'is', values: operand.values }
    : textCondition(name, field, operand, op);
}

function textCondition(
  name: string,
  field: Field,
  { shape, values, isQuoted }: SenseOf<'literal'>,
  op: Operator | undefined,
): Condition | undefined {
  if (shape === 'file' && !op && field.literals?.includes('path'))
    return { field: name, op: 'endsWith', values: values.map((file) => `/${file}`) };
  if (shape === 'extension' && !op) return { field: name, op: 'endsWith', values };
  const starred = isQuoted ? [] : values.filter((value) => value.includes('*'));
  if (starred.length === 0) return { field: name, op: op ?? field.match ?? 'is', values };
  const wildcard = (['startsWith', 'endsWith'] as const).find((_, side) =>
    values.every((value) => [/^[^*]+\*$/, /^\*[^*]+$/][side]?.test(value)),
  );
  return wildcard && (op ?? wildcard) === wildcard
    ? { field: name, op: wildcard, values: values.map((value) => value.replace('*', '')) }
    : undefined;
}

/** "400 and above" is 4xx and 5xx. A bound inside a class has no such reading. */
function statusRange(field: string, op: Operator, [bound = '', ...others]: string[]): Condition | undefined {
  if (others.length > 0 || !/^\d(?:00|xx)$/.test(bound) || (op !== 'atLeast' && op !== 'under')) return undefined;
  const classes = [1, 2, 3, 4, 5].filter((first) => first >= Number(bound[0]) === (op === 'atLeast'));
  return { field, op: 'is', values: classes.map((first) => `${first}xx`) };
}

/** Returns the numbers in the wanted unit, or undefined if they are of another kind. */
export function inUnit({ values, unit, isCount }: SenseOf<'number'>, wanted: Unit = 'count'): number[] | undefined {
  if (unit === undefined || unit === wanted) return isCount && wanted !== 'count' ? undefined : values;
  const [from, to] = [MS_PER[unit], MS_PER[wanted]];
  return from && to ? values.map((value) => (value * from) / to) : undefined;
}

export function negated(subject: Subject, { not, ...condition }: Condition): Condition {
  if (not) return condition;
  if (subject.fields[condition.field]?.type === 'flag')
    return { ...condition, values: [condition.values[0] === 'on' ? 'off' : 'on'] };
  return { ...condition, not: true };
}

/** A group always has a figure, so "not over 100" is the same as "at most 100". */
export function negatedThreshold({ not, ...threshold }: Condition): Condition {
  const op = OPPOSITES[threshold.op];
  if (not) return threshold;
  return op ? { ...threshold, op } : { ...threshold, not: true };
}

/** The condition that a field is switched on or off. For a field that is no switch, it is whether it has a value. */
export function stateCondition({ fields }: Subject, name: string, isOn: boolean): Condition | undefined {
  const field = fields[name];
  if (!field || field.type === 'time' || field.type === 'number') return undefined;
  const [state, values] = [isOn ? 'on' : 'off', field.values ?? {}];
  if (field.type === 'flag') return { field: name, op: 'is', values: [state] };
  if (Object.hasOwn(values, 'off')) return { field: name, op: 'is', values: ['off'], ...(isOn && { not: true }) };
  return undefined;
}

export function presenceCondition(subject: Subject, name: string, isPresent: boolean): Condition {
  return (
    stateCondition(subject, name, isPresent) ?? { field: name, op: 'set', values: [], ...(!isPresent && { not: true }) }
  );
}
