// What a conversation has been about, and which of its questions a message builds on.
import { joinPeriods, type Subject } from '#libs/forms';
import { MAX_ROWS, type Condition, type Form, type Row } from '#libs/messages';
import { isSame } from '../draft/draft.ts';
import type { Answered } from '../rules/rewrite.ts';
import type { Split } from '../words/terms.ts';
import { canBe, senseOf, type Term } from '../grammar/sense.ts';

export interface Thread {
  /** The form that answered the last question. */
  form?: Form;
  /** The subject of `form`. */
  subject?: Subject;
  /** The first rows of the last answer. */
  rows?: Row[];
  /** The first drill-down that it offered. */
  offered?: Form;
  /** The forms of the questions before the last, newest first. An unread question is a gap. */
  earlier?: (Form | undefined)[];
  /** The zone under discussion. */
  scope?: string[];
  /** Set when the last question was answered some other way, so that a fragment has nothing known to build on. */
  isOpaque?: boolean;
  /** Set when that question had a period, or itself followed a form. A new question may then take either for granted. */
  hasHiddenLimits?: boolean;
  /** Set when the grammar of the message suggests an order, in words that are not known. */
  isDoubtful?: boolean;
}

export interface Earlier {
  form: Form;
  subject: Subject;
}

/** Returns the thread as the message means it. "Back to the 520s" may mean any earlier question, so it gives several. */
export function threadsMeant({ subject, hints, terms }: Split, thread: Thread): Thread[] {
  const { form, earlier = [] } = thread;
  if (hints.has('anew')) return [{ scope: thread.scope, isDoubtful: thread.isDoubtful }];
  if (hints.has('edit') && !form) return [];
  // After another subject, "the 522s again" goes back too.
  const namesEarlier =
    hints.has('again') && form?.of !== subject.name && earlier.some((each) => each && isNamedIn(each, subject, terms));
  if (hints.has('return') || namesEarlier) {
    const forms = [form, ...earlier].filter((each) => each?.of === subject.name);
    return forms.map((each) => ({ form: each, subject, rows: each === form ? thread.rows : [] }));
  }
  // In "both example.com and example.org", the message itself says which two.
  const namesThem = terms.some((term) => canBe(term, 'and', 'versus'));
  if (!hints.has('both') || !form || namesThem) return [thread];
  const both =
    joined(
      form,
      earlier.find((each) => !each || each.of === form.of),
      hints.has('sum'),
    ) ?? (hasSeveral(form) ? form : undefined);
  return both ? [{ ...thread, form: both }] : [];
}

function isNamedIn({ of, where = [], by = [] }: Form, subject: Subject, terms: Term[]): boolean {
  const given = terms.flatMap((term) => (senseOf(term, 'literal') ?? senseOf(term, 'value'))?.values ?? []);
  const hasValue = where.some(({ values }) => values.some((value) => given.includes(String(value))));
  return of === subject.name && (hasValue || terms.some((term) => by.includes(senseOf(term, 'field')?.name ?? '')));
}

function hasSeveral({ scope, show = [], where = [], compare }: Form): boolean {
  const lists = [Array.isArray(scope) ? scope : [], show, ...where.map(({ values }) => values)];
  return compare !== undefined || lists.some(({ length }) => length > 1);
}

/** Makes one question of the last two, if they differ in just their place, their period, their measure or one value. */
function joined(last: Form, before: Form | undefined, isSum: boolean): Form | undefined {
  if (before?.of !== last.of) return undefined;
  const [part, ...others] = partsThatDiffer(last, before);
  if (others.length > 0) return undefined;
  if (part === 'show' && last.show && before.show) return { ...last, show: union(before.show, last.show) };
  if (part === 'scope' && Array.isArray(last.scope) && Array.isArray(before.scope))
    return { ...last, scope: union(before.scope, last.scope) };
  if (part === 'window' && last.window && before.window) {
    const window = joinPeriods(before.window, last.window);
    if (window !== undefined) return { ...last, window };
    return isSum || last.compare ? undefined : { ...before, compare: last.window };
  }
  return part === 'where' ? withBothValues(last, before.where ?? []) : undefined;
}

function withBothValues(last: Form, earlier: Condition[]): Form | undefined {
  const { where = [] } = last;
  const [changed, ...others] = where.filter((condition) => !earlier.some((other) => isSame(other, condition)));
  const twin = earlier.find(({ field, op, not }) => field === changed?.field && op === changed.op && !not);
  if (!changed || !twin || changed.not || others.length > 0 || where.length !== earlier.length) return undefined;
  const both = { ...changed, values: union(twin.values, changed.values) };
  return { ...last, where: where.map((condition) => (condition === changed ? both : condition)) };
}

export function partsThatDiffer(a: Form, b: Form): string[] {
  const [first, second]: Record<string, unknown>[] = [a, b];
  return Object.keys({ ...a, ...b }).filter((part) => !isSame(first?.[part], second?.[part]));
}

const union = <Item>(a: Item[], b: Item[]): Item[] => [...new Set([...a, ...b])];

/** Returns the rows if they are the whole answer. Those past the limit are not kept, and may differ. */
export function allRows({ form, rows = [] }: Thread): Row[] {
  return rows.length < MAX_ROWS || rows.length === form?.top ? rows : [];
}

/** What the rules may know of the last answer. Its rows are of use only to a question about the same subject. */
export function answered({ form, rows = [] }: Thread, subject: Subject): Answered {
  const asked = (form?.where ?? []).flatMap(({ field, op, not, values: [value, ...others] }) =>
    op === 'is' && !not && others.length === 0 ? [[field, String(value)] as const] : [],
  );
  const [first = {}] = allRows({ form, rows });
  const shared = Object.entries(first).filter(([field, value]) => rows.every((row) => row[field] === value));
  const isOwn = form?.of === subject.name;
  return {
    form,
    pinned: Object.fromEntries([...shared, ...asked]),
    rows: isOwn ? rows : [],
    by: isOwn ? form.by : undefined,
  };
}
