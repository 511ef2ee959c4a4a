// Reads the model's reply. Only slips of spelling and what goes without saying are mended.
import { z } from 'zod';
import { isRecord } from '#libs/base';
import { readComparison, readPeriod, type Subject } from '#libs/forms';
import { Form, Intent, type Condition } from '#libs/messages';
import { usualFigure } from '../forms/subjects/traits.ts';

const MAX_REASONS = 8;

export const Reply = z.object({
  intent: z.string().trim().toLowerCase().pipe(Intent),
  topics: z.array(z.string()).catch([]),
  form: z.unknown().optional(),
  reasons: z.array(z.string()).max(MAX_REASONS).catch([]),
  unplaced: z.array(z.string()).optional().catch(undefined),
});

/** Models write a part that they do not use as null, false or an empty list. */
function withoutBlanks(json: unknown): unknown {
  if (Array.isArray(json)) return json.map(withoutBlanks);
  if (!isRecord(json)) return json;
  const used = Object.entries(json).filter(
    ([, value]) => value !== null && value !== false && !(Array.isArray(value) && value.length === 0),
  );
  return Object.fromEntries(used.map(([name, value]) => [name, withoutBlanks(value)]));
}

export const WrittenForm = z.preprocess(withoutBlanks, Form);

/** Spells a form as the rules would: periods in their standard words, and a status code as text. */
export function inStandardSpelling(form: Form, subjects: Subject[]): Form {
  const { fields = {} } = subjects.find(({ name }) => name === form.of) ?? {};
  const respell = (condition: Condition): Condition => {
    const type = fields[condition.field]?.type;
    const values = condition.values.map((value) => {
      if (type === 'time') return readPeriod(String(value)) ?? value;
      if (type === 'number') return /^\d+(?:\.\d+)?$/.test(String(value)) ? Number(value) : value;
      return String(value);
    });
    return { ...condition, values };
  };
  const { scope, where, share, window, compare } = form;
  return {
    ...form,
    ...(Array.isArray(scope) && { scope: scope.map((place) => place.toLowerCase()) }),
    ...(where && { where: where.map(respell) }),
    ...(share && { share: share.map(respell) }),
    ...(window && { window: readPeriod(window) ?? window }),
    ...(compare && { compare: readComparison(compare) ?? compare }),
  };
}

/** Every zone is a group, even one with nothing in it, and such a zone does not count among those that have something. */
export function withoutEmptyGroups(form: Form, subjects: Subject[]): Form {
  const subject = subjects.find(({ name }) => name === form.of);
  if (!subject?.scope || !form.count || form.having || form.by?.[0] !== subject.scope) return form;
  const field = (subject.kind === 'dataset' ? form.show?.[0] : undefined) ?? usualFigure(subject);
  return { ...form, having: [{ field, op: 'over', values: [0] }] };
}
