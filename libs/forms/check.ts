// Checks a form against its subject. Every form passes here before it is read, whoever or whatever wrote it.
import { z } from 'zod';
import { OpsError } from '#libs/base';
import { Form, MAX_GROUPINGS, type Condition, type Operator } from '#libs/messages';
import { readComparison, readPeriod } from './periods/index.ts';
import {
  FLAG_VALUES,
  type Dataset,
  type Field,
  type Report,
  type Resource,
  type Subject,
  takesWindow,
} from './subject.ts';

const COMPARISONS: Operator[] = ['over', 'atLeast', 'under', 'atMost'];
const OPERATORS: Record<NonNullable<Field['type']>, Operator[]> = {
  text: ['is', 'contains', 'startsWith', 'endsWith', 'set'],
  number: ['is', 'set', ...COMPARISONS],
  flag: ['is'],
  time: ['within', 'set'],
};

/** Returns the form with its subject. Throws an error that names the first fault and what would be valid. */
export function checkForm<Found extends Subject>(given: unknown, subjects: Found[]): { form: Form; subject: Found } {
  const parsed = Form.safeParse(given);
  if (!parsed.success) throw invalid(z.prettifyError(parsed.error));
  const form = parsed.data;
  const subject = subjects.find(({ name }) => name === form.of);
  if (!subject)
    throw invalid(
      unknownName(
        'subject',
        form.of,
        subjects.map(({ name }) => name),
      ),
    );
  const fault = findFault(form, subject);
  if (fault) throw invalid(fault);
  return { form, subject };
}

/** Says what is wrong with a form of this subject, or returns undefined if nothing is. */
export function findFault(form: Form, subject: Subject): string | undefined {
  const { scope, where = [], share = [], by = [], grain, window, compare } = form;
  const fields = Object.keys(subject.fields);
  const faults = [
    scope && !subject.scope && `${subject.name} takes no scope.`,
    ...[...where, ...share].map((condition) => conditionFault(condition, subject.fields)),
    where.concat(share).some(({ field, op }) => field === subject.scope && op === 'set') &&
      `Everything has a ${subject.scope}.`,
    ...by.map((name) => !fields.includes(name) && unknownName('field', name, fields)),
    new Set(by).size < by.length && 'by names a field twice.',
    by.length + (grain ? 1 : 0) > MAX_GROUPINGS && `There can be ${MAX_GROUPINGS} groupings, and grain is one.`,
    window && !readPeriod(window) && `"${window}" is not a period. Write it like "yesterday" or "last 3 hours".`,
    compare && !readComparison(compare) && `"${compare}" is not a period, or a step back such as "1 week earlier".`,
    window && !takesWindow(subject) && `${subject.name} takes no window.`,
    ...faultsOfKind(form, subject),
  ];
  return faults.find((fault) => typeof fault === 'string' && fault !== '') || undefined;
}

type Faults = (string | false | undefined)[];

function faultsOfKind(form: Form, subject: Subject): Faults {
  if (subject.kind === 'report') return reportFaults(form, subject);
  return subject.kind === 'dataset' ? measureFaults(form, subject) : listFaults(form, subject);
}

function measureFaults(form: Form, { measures }: Dataset): Faults {
  const { show = [], having = [], share = [], by = [], grain, order, top, count, compare } = form;
  const names = Object.keys(measures);
  const first = show[0] ?? names[0] ?? '';
  const sortable = [...names, ...(compare ? ['change'] : []), ...(share.length > 0 ? ['share'] : [])];
  const isGrouped = by.length > 0 || grain !== undefined;
  return [
    ...show.map((name) => !names.includes(name) && unknownName('measure', name, names)),
    ...having.map((condition) => thresholdFault(condition, names)),
    order?.by && !sortable.includes(order.by) && unknownName('measure', order.by, sortable),
    share.length > 0 && !measures[first]?.adds && `${first} does not add up, so it has no share.`,
    !isGrouped && (having.length > 0 || !!order || !!top || !!count) && 'having, order, top and count need a grouping.',
  ];
}

function listFaults(form: Form, { fields }: Resource): Faults {
  const { show = [], having = [], share = [], by = [], grain, order, compare } = form;
  const names = Object.keys(fields);
  const sortable = by.length > 0 ? [...by, 'count'] : names;
  return [
    ...show.map((field) => !names.includes(field) && unknownName('field', field, names)),
    ...having.map((condition) => thresholdFault(condition, ['count'])),
    having.length > 0 && by.length === 0 && 'having needs a grouping.',
    order?.by && !sortable.includes(order.by) && unknownName('field', order.by, sortable),
    order && !order.by && by.length === 0 && 'order needs a field to sort by.',
    (share.length > 0 || !!grain || !!compare) && 'A list takes no share, grain or compare.',
  ];
}

const REPORT_PARTS = new Set(['version', 'of', 'scope', 'show', 'window', 'fresh']);

function reportFaults(form: Form, { name, fields }: Report): Faults {
  const names = Object.keys(fields);
  return [
    ...(form.show ?? []).map((part) => !names.includes(part) && unknownName('part', part, names)),
    ...Object.entries(form).map(
      ([part, value]) => value !== undefined && !REPORT_PARTS.has(part) && `${name} takes no ${part}.`,
    ),
  ];
}

function conditionFault({ field: name, op, values }: Condition, fields: Subject['fields']): string | undefined {
  const field = Object.hasOwn(fields, name) ? fields[name] : undefined;
  if (!field) return unknownName('field', name, Object.keys(fields));
  const { type = 'text' } = field;
  const named = type === 'flag' ? FLAG_VALUES : field.open ? undefined : field.values;
  const operators = named && type === 'text' ? ['is', 'set'] : OPERATORS[type];
  if (!operators.includes(op)) return `${name} takes ${operators.join(', ')}, and not ${op}.`;
  if (op === 'set') return values.length > 0 ? 'set takes no values.' : undefined;
  if (values.length === 0) return `The condition on ${name} has no value.`;
  if (values.length > 1 && [...COMPARISONS, 'within'].includes(op)) return `${op} takes one value.`;
  if (op === 'within') return readPeriod(String(values[0])) ? undefined : `"${values[0]}" is not a period.`;
  if (type === 'number') return values.every((value) => typeof value === 'number') ? undefined : `${name} is a number.`;
  const stray = named && values.find((value) => !Object.hasOwn(named, value));
  return named && stray !== undefined ? unknownName(`value of ${name}`, String(stray), Object.keys(named)) : undefined;
}

function thresholdFault({ field, op, values }: Condition, measures: string[]): string | undefined {
  if (!measures.includes(field)) return unknownName('measure', field, measures);
  const isValid = ['is', ...COMPARISONS].includes(op) && values.length === 1 && typeof values[0] === 'number';
  return isValid ? undefined : `having takes is, ${COMPARISONS.join(', ')}, with one number.`;
}

const MAX_LISTED = 60;

function unknownName(kind: string, name: string, known: string[]): string {
  const listed = known.slice(0, MAX_LISTED).join(', ');
  return `"${name}" is no ${kind}. Choose from ${listed}${known.length > MAX_LISTED ? ' and more' : ''}.`;
}

/** The detail is for whoever wrote the form as data, so it is not translated. */
function invalid(detail: string): OpsError {
  return new OpsError(
    { en: `That form is not valid. ${detail}`, ko: `폼이 올바르지 않습니다. ${detail}` },
    { code: 'form_invalid' },
  );
}
