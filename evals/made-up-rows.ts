// Nothing is read when readings are judged, so a row's value is its own description, such as "<path of row 1>".
import type { Subject } from '#libs/forms';
import { MAX_ROWS, type Form, type Row } from '#libs/messages';

const USUAL_ROWS = 3;

export function madeUpRows(form: Form, subject: Subject): Row[] {
  const fields = form.by ?? (subject.kind === 'resource' && !form.count ? textColumns(subject) : []);
  const rowAt = (index: number): Row =>
    Object.fromEntries(fields.map((field) => [field, `<${field} of row ${index + 1}>`]));
  return fields.length > 0 ? Array.from({ length: rowCount(form, subject) }, (_, index) => rowAt(index)) : [];
}

/** A column with named values is left out, because a made-up value would not be one of them. */
function textColumns(subject: Subject): string[] {
  const { columns = [] } = subject as { columns?: string[] };
  return columns.filter((name) => !subject.fields[name]?.type && !subject.fields[name]?.values);
}

/** A thing that is asked for by its name or its ID is one row. */
function rowCount({ top = USUAL_ROWS, where = [], by }: Form, { key }: Subject): number {
  const named = by ? undefined : where.find(({ field, op, not }) => field === key && op === 'is' && !not);
  return Math.min(named?.values.length ?? top, MAX_ROWS);
}
