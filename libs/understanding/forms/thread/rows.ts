// "The first one" can be asked about under another subject: the expression of the rule that blocked most, or the
// blocks of the busiest address. The row then counts as a condition of the last question.
import type { Condition } from '#libs/messages';
import { senseOf } from '../grammar/sense.ts';
import type { Split } from '../words/terms.ts';
import type { Thread } from './thread.ts';

export function withRowPicked(split: Split, thread: Thread): [Split, Thread] {
  const { form, subject: other, rows = [] } = thread;
  const pointer = split.terms.find((term) => senseOf(term, 'row'));
  const row = rows[(senseOf(pointer, 'row')?.position ?? 0) - 1];
  const [field, ...others] = form?.by ?? [];
  const value = row?.[field ?? ''];
  if (!form || !other || other === split.subject || !field || others.length > 0 || !value) return [split, thread];

  const picked: Condition = { field, op: 'is', values: [value] };
  const place =
    field === other.scope
      ? { scope: [value] }
      : { where: [...(form.where ?? []).filter((each) => each.field !== field), picked] };
  return [
    { ...split, terms: split.terms.filter((term) => term !== pointer), hints: new Set([...split.hints, 'pronoun']) },
    { ...thread, form: { ...form, by: undefined, ...place }, rows: [] },
  ];
}
