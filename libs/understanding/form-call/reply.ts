// Reads the model's reply. Only slips of spelling are mended, and nothing that could change what a form asks.
import { z } from 'zod';
import { isRecord } from '#libs/base';
import { readComparison, readPeriod, type Subject } from '#libs/forms';
import { Form, Intent, type Condition } from '#libs/messages';

export const Reply = z.object({
  intent: z.string().trim().toLowerCase().pipe(Intent),
  topics: z.array(z.string()).catch([]),
  form: z.unknown().optional(),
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
