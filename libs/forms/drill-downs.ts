// The next questions that are offered as buttons under an answer. Each is the answer's form with one thing changed.
import type { Clock, Language, Phrase } from '#libs/base';
import type { Choice, Form } from '#libs/messages';
import { findFault } from './check.ts';
import { resolvePeriod, sayPeriod } from './periods/index.ts';
import { label, type Dataset, type Resource, type Subject } from './subject.ts';

const MAX_REGROUPINGS = 3;
/** The windows that an answer can be widened to, with their lengths in hours. */
const WIDER_WINDOWS = { 'last 24 hours': 24, 'last 7 days': 7 * 24, 'last 30 days': 30 * 24 };
/** A window that is only a little longer would show nothing new. */
const MIN_WIDENING = 2;

interface Edit {
  label: Phrase;
  change: Partial<Form>;
}

/** `form` is the one that was read, so its scope and window are filled in. */
export function drillDowns(form: Form, subject: Subject, asker: Clock & { language: Language }): Choice[] {
  if (subject.kind === 'report') return [];
  const edits = [...regroupings(form, subject), ...overTime(form), ...comparison(form), ...widening(form, asker)];
  return edits
    .map((edit) => ({ label: edit.label[asker.language], form: withoutUndefined({ ...form, ...edit.change }) }))
    .filter((choice) => findFault(choice.form, subject) === undefined);
}

/** A threshold, an order or a count belongs to the grouping that it was asked with. */
const UNGROUPED: Partial<Form> = {
  by: undefined,
  grain: undefined,
  having: undefined,
  order: undefined,
  top: undefined,
  count: undefined,
};

function regroupings(form: Form, subject: Dataset | Resource): Edit[] {
  // A threshold picks out some groups. Another grouping would quietly count the others too.
  if (form.having?.length || isAboutOneThing(form, subject)) return [];
  // An error rate by status is 0% or 100% in every row.
  const split = subject.kind === 'dataset' ? (form.show ?? []).map((name) => subject.measures[name]?.splits) : [];
  return (subject.drillDowns ?? [])
    .filter((name) => !form.by?.includes(name) && !split.includes(name) && !hasOneValue(form, name, subject))
    .slice(0, MAX_REGROUPINGS)
    .map((name) => {
      const field = subject.fields[name] ?? subject;
      return {
        label: { en: `By ${label(field, 'en')}`, ko: `${label(field, 'ko')}별` },
        change: { ...UNGROUPED, by: [name], ...(subject.kind === 'resource' && { show: undefined }) },
      };
    });
}

/** One zone, counted by plan, is a table of one row. */
function isAboutOneThing({ scope }: Form, subject: Subject): boolean {
  return subject.scope === 'self' && Array.isArray(scope) && scope.length === 1;
}

/** Whether the form pins a field to one value, so that grouping by it would give one row. A 5xx is many values. */
function hasOneValue({ scope, where = [] }: Form, name: string, subject: Subject): boolean {
  if (name === subject.scope) return Array.isArray(scope) && scope.length === 1;
  return where.some(
    ({ field, op, values, not }) =>
      field === name && op === 'is' && !not && values.length === 1 && !/^\dxx$|\/\d+$/.test(String(values[0])),
  );
}

function overTime({ grain, having }: Form): Edit[] {
  if (grain || having?.length) return [];
  return [{ label: { en: 'Over time', ko: '추이' }, change: { ...UNGROUPED, grain: 'auto' } }];
}

function comparison({ compare }: Form): Edit[] {
  if (compare) return [];
  const words = { en: 'Compare with the period before', ko: '직전 기간과 비교' };
  return [{ label: words, change: { compare: 'the period before' } }];
}

function widening({ window, grain, compare }: Form, clock: Clock): Edit[] {
  if (!window) return [];
  const { from, to } = resolvePeriod(window, clock);
  const hoursSince = (start: string, end: string): number => (Date.parse(end) - Date.parse(start)) / 3_600_000;
  // The wider window ends now, and must still hold the one that was asked about.
  const needed = Math.max(MIN_WIDENING * hoursSince(from, to), hoursSince(from, clock.asOf));
  const [wider] = Object.entries(WIDER_WINDOWS).find(([, hours]) => hours >= needed) ?? [];
  if (!wider) return [];
  const { en, ko } = sayPeriod(wider);
  return [
    {
      label: { en: `Widen to ${en}`, ko: `기간 넓히기: ${ko}` },
      // A fine grain, or a named period to compare with, would not suit the longer window.
      change: { window: wider, grain: grain && 'auto', compare: compare && 'the period before' },
    },
  ];
}

function withoutUndefined(form: Form): Form {
  return { of: form.of, ...Object.fromEntries(Object.entries(form).filter(([, value]) => value !== undefined)) };
}
