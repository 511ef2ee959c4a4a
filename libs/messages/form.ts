// A form is a question as plain data: what to read, where, when, and how to arrange it. Its names belong to the subject
// that `of` names. `libs/forms` checks a form against that subject, and says it in words.
import { z } from 'zod';

const MAX_SCOPE = 2_000;
const MAX_CONDITIONS = 20;
const MAX_VALUES = 100;
const MAX_SHOWN = 20;
export const MAX_GROUPINGS = 2;
export const MAX_TOP = 1_000;

const Name = z.string().min(1).max(64);
const Text = z.string().min(1).max(2_048);
/** A period in words, such as "yesterday", "last 3 hours" or "2026-12-30 14:00 to 17:00". */
const Period = z.string().min(1).max(200);

/** `set` takes no values. `within` takes one period. The others hold when any one of their values does. */
export const Operator = z.enum([
  'is',
  'contains',
  'startsWith',
  'endsWith',
  'over',
  'atLeast',
  'under',
  'atMost',
  'within',
  'set',
]);
export type Operator = z.infer<typeof Operator>;

export const Condition = z.strictObject({
  field: Name,
  op: Operator.default('is'),
  values: z
    .array(z.union([Text, z.number()]))
    .max(MAX_VALUES)
    .default([]),
  not: z.boolean().optional(),
});
export type Condition = z.infer<typeof Condition>;

const Conditions = z.array(Condition).max(MAX_CONDITIONS);

export const Form = z.strictObject({
  /** The version of this format. A form without one is of version 1. */
  version: z.literal(1).optional(),
  /** The subject: a dataset of events, such as `traffic`, or a resource, such as `records`. */
  of: Name,
  /** Where to look: zones or host names, or everywhere. Without it, the reader chooses and says what it chose. */
  scope: z.union([z.literal('all'), z.array(Text).min(1).max(MAX_SCOPE)]).optional(),
  /** A dataset's measures, or the fields of a resource that are asked about. Without it, the subject's usual ones. */
  show: z.array(Name).max(MAX_SHOWN).optional(),
  /** Every condition must hold. */
  where: Conditions.optional(),
  /** Asks what part of the first measure also meets these conditions, as in "the share of HTTP/3". */
  share: Conditions.optional(),
  /** The fields to group by. A resource's groups are counted. */
  by: z.array(Name).max(MAX_GROUPINGS).optional(),
  /** Groups by time: `auto`, or a length such as `5m`, `1h`, `1d`, `1w` or `1mo`. It counts as one grouping. */
  grain: z
    .string()
    .regex(/^(?:auto|[1-9]\d{0,2}(?:m|h|d|w|mo))$/)
    .optional(),
  /**
   * Conditions on each group's measures, or on its `count` in a list. Grouped by zone, every zone in the scope is a
   * group, so "zones that have no MX record" is a list of MX records by zone whose `count` is 0.
   */
  having: Conditions.optional(),
  window: Period.optional(),
  /** A period to compare with, or a step back from `window`, such as "the period before" or "1 week earlier". */
  compare: Period.optional(),
  /** `by` is a measure, a field, `count` in a list, or `change` in a comparison. It defaults to the first measure. */
  order: z.strictObject({ by: Name.optional(), direction: z.enum(['asc', 'desc']) }).optional(),
  top: z.int().min(1).max(MAX_TOP).optional(),
  /** Asks how many things or groups there are. */
  count: z.boolean().optional(),
  /** Reads everything live, and nothing from a snapshot. */
  fresh: z.boolean().optional(),
});
export type Form = z.infer<typeof Form>;

/** A form that the asker can run with one click: a drill-down of an answer, or a reading to confirm. */
export const Choice = z.object({ label: z.string(), form: Form });
export type Choice = z.infer<typeof Choice>;

/** What tells one row of an answer from the others, by field. A follow-up such as "the first one" stands for it. */
export const Row = z.record(Name, z.string());
export type Row = z.infer<typeof Row>;

/** People point at the first few rows, and a longer text is no name. */
export const MAX_ROWS = 10;
const MAX_ROW_CHARS = 300;

export function rowsOf(entries: Record<string, unknown>[] | undefined): Row[] | undefined {
  const isName = (cell: [string, unknown]): cell is [string, string] =>
    typeof cell[1] === 'string' && cell[1] !== '' && cell[1].length <= MAX_ROW_CHARS;
  return entries?.slice(0, MAX_ROWS).map((entry) => Object.fromEntries(Object.entries(entry).filter(isName)));
}
