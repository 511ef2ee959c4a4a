// Decides whether a value suits a field, and writes the condition if it does.
import type { Field, Subject, Unit } from '#libs/forms';
import type { Condition, Operator } from '#libs/messages';
import type { Sense, SenseOf } from '../grammar/sense.ts';
import { fieldFor, isFreeText, isInventory, takesShape } from '../subjects/traits.ts';

export type Operand = SenseOf<'literal' | 'number' | 'value'>;

const OPPOSITES: Partial<Record<Operator, Operator>> = {
  over: 'atMost',
  atLeast: 'under',
  under: 'atLeast',
  atMost: 'over',
};
const WILDCARDS: [Operator, RegExp][] = [
  ['startsWith', /^[^*]+\*$/],
  ['endsWith', /^\*[^*]+$/],
];
const MS_PER: Partial<Record<Unit, number>> = { ms: 1, seconds: 1000 };

export function isComparison(op: Operator): boolean {
  return op in OPPOSITES;
}

/** The sense of words that have been read as a condition. It remembers how the operand's values were listed. */
export function asCondition(condition: Condition | undefined, operand?: Operand): Sense | undefined {
  return (
    condition && { kind: 'condition', condition, joined: operand?.kind === 'number' ? undefined : operand?.joined }
  );
}

/** Whether two conditions differ only in their values, and neither excludes. */
export function isSameTest(a: Condition, b: Condition): boolean {
  return a.field === b.field && a.op === b.op && !a.not && !b.not;
}

/** `isTied` means that the words leave no doubt that the value is this field's, whatever its shape. */
export function conditionOn(
  subject: Subject,
  name: string,
  operand: Operand,
  op?: Operator,
  isTied = false,
): Condition | undefined {
  const field = subject.fields[name];
  if (!field) return undefined;
  // One condition cannot hold both a folder and an exact path.
  if (
    operand.kind === 'literal' &&
    !op &&
    new Set(operand.values.map((value) => testByShape(subject, { ...operand, values: [value] }))).size > 1
  )
    return undefined;
  if (operand.kind === 'number') return numberCondition(name, field, operand, op);
  if (operand.kind === 'literal')
    return literalCondition(name, field, operand, op ?? testByShape(subject, operand), isTied);
  return operand.field === name && (op ?? 'is') === 'is'
    ? { field: name, op: 'is', values: operand.values }
    : undefined;
}

/** Among events, "/v1/" stands for everything in that folder. A label such as "_domainkey" is only part of a name. */
function testByShape(subject: Subject, { shape, values, isQuoted }: SenseOf<'literal'>): Operator | undefined {
  if (isQuoted) return undefined;
  if (shape === 'name') return values.every((value) => value.startsWith('_')) ? 'contains' : undefined;
  const isFolder = shape === 'path' && values.every((value) => /^[^*]+\/$/.test(value));
  return isFolder && !isInventory(subject) ? 'startsWith' : undefined;
}

/** The condition that a literal makes when no field is named. */
export function unnamedCondition(subject: Subject, literal: SenseOf<'literal'>, op?: Operator): Condition | undefined {
  const name = impliedField(subject, literal, op);
  return name === undefined ? undefined : conditionOn(subject, name, literal, op, true);
}

/** After an answer by user agent, "containing ShopApp" picks among the user agents. */
export function testedCondition(
  subject: Subject,
  literal: SenseOf<'literal'>,
  op: Operator,
  by: string[] = [],
): Condition | undefined {
  const holdsWords = (name: string): boolean =>
    name !== subject.scope && isFreeText(subject.fields[name]) && !takesShape(subject.fields[name], 'ip');
  const [grouped, ...others] = literal.shape === 'name' ? by.filter(holdsWords) : [];
  if (grouped === undefined) return unnamedCondition(subject, literal, op);
  return others.length === 0 ? conditionOn(subject, grouped, literal, op, true) : undefined;
}

function impliedField(subject: Subject, { shape, values }: SenseOf<'literal'>, op?: Operator): string | undefined {
  if (shape !== 'name') return fieldFor(subject, shape);
  // "v=spf1 -all" is nothing's name, so it is text to look for.
  const isSearch = op ? op === 'contains' : values.some((value) => /[^\w.-]/.test(value));
  // An address holds no words.
  if (takesShape(subject.fields[subject.key ?? ''], 'ip')) return undefined;
  // Events have many texts, such as the path and the user agent, and quotation marks alone do not say which.
  if (isSearch) return op || subject.kind === 'resource' ? (subject.text ?? subject.key) : undefined;
  return op ? subject.key : fieldFor(subject, shape);
}

function numberCondition(
  name: string,
  field: Field,
  number: SenseOf<'number'>,
  op: Operator = 'is',
): Condition | undefined {
  if (field.type === 'number') {
    const values = inUnit(number, field.unit);
    return values && (op === 'is' || isComparison(op)) ? { field: name, op, values } : undefined;
  }
  // In "ASN 64510" and "TLS 1.2", the number is a code.
  const values = number.values.map(String);
  const isCode = takesShape(field, 'asn') || values.every((value) => Object.hasOwn(field.values ?? {}, value));
  return isCode && op === 'is' && !number.unit && !number.isCount ? { field: name, op, values } : undefined;
}

function literalCondition(
  name: string,
  field: Field,
  literal: SenseOf<'literal'>,
  op: Operator | undefined,
  isTied: boolean,
): Condition | undefined {
  const { shape, values, isQuoted = false } = literal;
  const hasShape = takesShape(field, shape);
  if (op && isComparison(op)) return shape === 'status' && hasShape ? statusRange(name, op, values) : undefined;
  // A status is a number, so "ended in a 5xx" matches it whole.
  if (shape === 'status' && op && op !== 'is') return literalCondition(name, field, literal, undefined, false);
  if (field.type === 'number') return hasShape ? { field: name, op: 'is', values: values.map(Number) } : undefined;
  const isText = isFreeText(field) && (isTied || isQuoted || op !== undefined);
  if (!hasShape && !isText) return undefined;
  if (isQuoted && isTied && !op) return { field: name, op: field.match ?? 'is', values };
  return textCondition(name, field, literal, op);
}

/** These look like extensions, but scanners ask for the files inside them. */
const HIDDEN_FOLDER = /^\.(?:git|svn|hg|aws|ssh|vscode|idea)$/;

/** "robots.txt" is in any folder, ".png" ends a path, and "/api/*" starts one. */
function textCondition(
  name: string,
  field: Field,
  { shape, values, isQuoted }: SenseOf<'literal'>,
  op: Operator | undefined,
): Condition | undefined {
  if (shape === 'file' && !op && field.literals?.includes('path'))
    return { field: name, op: 'endsWith', values: values.map((file) => `/${file}`) };
  if (shape === 'extension' && !op && values.every((value) => HIDDEN_FOLDER.test(value)))
    return { field: name, op: 'contains', values: values.map((folder) => `/${folder}`) };
  if (shape === 'extension' && !op) return { field: name, op: 'endsWith', values };
  if (isQuoted || !values.some((value) => value.includes('*')))
    return { field: name, op: op ?? field.match ?? 'is', values };
  const [wildcard] = WILDCARDS.find(([, pattern]) => values.every((value) => pattern.test(value))) ?? [];
  if (!wildcard || (op && op !== wildcard)) return undefined;
  return { field: name, op: wildcard, values: values.map((value) => value.replace('*', '')) };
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

/** The condition that a field is switched on or off. A field with a value named `off` is on at any other. */
export function stateCondition({ fields }: Subject, name: string, isOn: boolean): Condition | undefined {
  const field = fields[name];
  if (!field || field.type === 'time' || field.type === 'number') return undefined;
  if (field.type === 'flag') return { field: name, op: 'is', values: [isOn ? 'on' : 'off'] };
  if (!Object.hasOwn(field.values ?? {}, 'off')) return undefined;
  return { field: name, op: 'is', values: ['off'], ...(isOn && { not: true }) };
}

/** The condition that a field has a value. A switch always has one, so "with Brotli" means that it is on. */
export function presenceCondition(subject: Subject, name: string, isPresent: boolean): Condition {
  return (
    stateCondition(subject, name, isPresent) ?? { field: name, op: 'set', values: [], ...(!isPresent && { not: true }) }
  );
}
