// Places the loose words of a question about things.
import type { Field, Resource } from '#libs/forms';
import type { Condition } from '#libs/messages';
import type { Parts, SenseOf } from '../grammar/sense.ts';
import { countedTerm, hasHint, hasLoose, looseOf, runSteps, type Draft } from './draft.ts';

interface Question extends Draft<Resource> {
  isFollowUp: boolean;
  /** The loose fields that narrow the list, as "proxied" does in "proxied records". */
  flags: string[];
  /** The other loose fields, which are asked about. */
  shown: string[];
}

/** The endings that make a Korean noun describe another: 프록시된 (proxied). */
const DESCRIBING = /[된한는](?:거|것|데)?$/;

/** 열린 건 is "the open ones". */
const THE_ONES = /[린진] ?[건거것](?:들?[은만]?)\W*$/;

export function arrangeList(draft: Draft<Resource>, isFollowUp: boolean): Parts[] | undefined {
  // A list has no figure that could grow, be shared or be cut into hours.
  if (hasLoose(draft, 'growth', 'share', 'timeUnit')) return undefined;
  const question: Question = { ...draft, isFollowUp, flags: [], shown: [] };
  for (const { sense, typed } of draft.loose) {
    if (sense.kind === 'field') question[narrows(sense, typed, draft) ? 'flags' : 'shown'].push(sense.name);
  }
  if (hasRivalOrders(question) || isAboutZoneItself(question)) return undefined;
  const countsPerZone = draft.parts.having?.length === 1 && !draft.parts.by;
  return runSteps(countsPerZone ? [conditions, perZone] : [conditions, inUnit, ranking, countOrColumns], question);
}

/** "Proxied records" narrows the list, and "DNSSEC on all zones" asks for a column. */
function narrows({ name, isAskedFor }: SenseOf<'field'>, typed: string, draft: Draft): boolean {
  const { subject, parts, isNamed, isSpelledOut } = draft;
  if (subject.fields[name]?.type !== 'flag') return false;
  const isAdjective =
    (isNamed && parts.scope !== 'all' && !isAskedFor && !parts.show) ||
    DESCRIBING.test(typed) ||
    THE_ONES.test(draft.text);
  return (isAdjective && !isSpelledOut) || hasHint(draft, 'only', 'pronoun');
}

function hasRivalOrders(question: Question): boolean {
  const [rank, ...rivals] = looseOf(question, 'rank');
  const { order } = question.parts;
  return rivals.length > 0 || (rank !== undefined && order !== undefined && rank.direction !== order.direction);
}

/** In a log, "a zone was deleted" is about the zone itself, and does not ask in which zone. */
function isAboutZoneItself(question: Question): boolean {
  const { subject, parts, hints, shown, text, isSpelledOut } = question;
  if (!subject.time || isSpelledOut || !shown.includes(subject.scope ?? '')) return false;
  return !hints.has('which') && !hasLoose(question, 'rank', 'top') && !parts.having && !text.includes(':');
}

/** "A vs AAAA records" also counts each apart. */
function conditions(question: Question): Parts[] {
  return [
    ...looseOf(question, 'condition').map(({ condition, joined }) => ({
      where: [condition],
      ...(joined === 'versus' && { by: [condition.field] }),
    })),
    ...question.flags.map((field): Parts => ({ where: [{ field, op: 'is', values: ['on'] }] })),
  ];
}

/** "How many GB?" asks for a field that is in bytes. */
function inUnit(question: Question): Parts[] | undefined {
  const { subject, parts, shown } = question;
  const [asked] = looseOf(question, 'unit');
  const names = [...shown, ...(parts.show ?? [])];
  return !asked || names.some((name) => subject.fields[name]?.type === 'number') ? [] : undefined;
}

/** In "zones with no MX record" and "zones with over 50 records", the threshold is on each zone's count. */
function perZone(question: Question): Parts[] | undefined {
  const { scope } = question.subject;
  if (scope === undefined || !question.shown.includes(scope)) return undefined;
  return [{ by: [scope] }, ...(hasLoose(question, 'count') ? [{ count: true }] : [])];
}

function ranking(question: Question, added: Parts[]): Parts[] | undefined {
  const { subject, parts, isNamed, isFollowUp, isSpelledOut } = question;
  if (!hasLoose(question, 'rank', 'top') || parts.order) return [];
  const [rank] = looseOf(question, 'rank');
  // "Top paths" must not become a ranking of some list that has paths.
  if (!isNamed && !isFollowUp && rank?.of !== 'time') return undefined;
  // Each name is counted once, so a ranking of names by their count says nothing.
  if (!subject.time && !isSpelledOut && parts.by?.includes(subject.key ?? '')) return undefined;
  // One thing has no order, so "the biggest file in the logs bucket" is about something else.
  if (!parts.by && namings(question, added).some(({ not }) => !not)) return undefined;
  const order = orderOf(question, rank);
  return order && [order];
}

function orderOf({ subject, parts, shown }: Question, rank: SenseOf<'rank'> | undefined): Parts | undefined {
  const { direction = 'desc', of } = rank ?? {};
  const shownOf = (type: Field['type']): string | undefined =>
    shown.find((name) => subject.fields[name]?.type === type);
  const firstField = (suits: (field: Field) => boolean): string | undefined =>
    Object.entries(subject.fields).find(([, field]) => suits(field))?.[0];
  const sortedBy = (by: string | undefined): Parts | undefined => (by ? { order: { by, direction } } : undefined);

  // "Newest" and "biggest" say what to sort by. Nothing in a list is "worst", or has a "peak".
  if (of === 'time')
    return sortedBy(shownOf('time') ?? subject.time ?? firstField(({ type, ahead }) => type === 'time' && !ahead));
  if (of === 'size') return sortedBy(shownOf('number') ?? firstField(({ unit }) => unit === 'bytes'));
  if (of) return undefined;
  if (parts.by) return { order: { direction } };
  // "Highest TTL" sorts by the number, and "most common type" counts each type.
  const [only, ...others] = shown;
  if (only === undefined || others.length > 0 || shownOf('time')) return undefined;
  return shownOf('number') ? sortedBy(only) : { by: [only], order: { direction } };
}

/** Groups are counted anyway, so "how many" adds nothing to them. */
function countOrColumns(question: Question, added: Parts[]): Parts[] | undefined {
  const { subject, parts, shown, isSpelledOut } = question;
  const asksCount = hasLoose(question, 'count');
  if (isSpelledOut) return [...(asksCount ? [{ count: true }] : []), ...asColumns(shown)];
  const grouped = added.flatMap(({ by }) => by ?? []);
  if (asksCount && !parts.by && grouped.length === 0) return count(question, added);
  return asColumns(shown.filter((name) => name !== subject.scope && !grouped.includes(name)));
}

function asColumns(names: string[]): Parts[] {
  return names.length > 0 ? [{ show: [...new Set(names)] }] : [];
}

function count(question: Question, added: Parts[]): Parts[] | undefined {
  const { subject, loose, shown } = question;
  const at = loose.findIndex(({ sense }) => sense.kind === 'count');
  const counted = countedTerm(question, at)?.sense;
  // "How many failed?" must not become the count of all, with a column for the status.
  if (counted?.kind !== 'field' || !shown.includes(counted.name))
    return shown.every((name) => name === subject.scope) ? [{ count: true }] : undefined;
  // "How many times".
  if (counted.name === subject.time) return shown.length === 1 ? [{ count: true }] : undefined;
  // In "이름이랑 개수" (names and counts), the count is a column, and no name occurs twice.
  if (counted.name === subject.key && !subject.time) return undefined;
  // "TTL 몇" (how much is the TTL?) asks for a value, and so does a count of what one thing has.
  if (subject.fields[counted.name]?.type === 'number' || namings(question, added).length > 0) return [{ show: shown }];
  // "How many zones have an MX record" counts the zones.
  return [{ by: [counted.name], having: [{ field: 'count', op: 'atLeast', values: [1] }], count: true }];
}

/** The conditions that name a thing. A log has many entries about each thing, so there a name picks out none. */
function namings({ subject }: Question, added: Parts[]): Condition[] {
  const where = subject.time ? [] : added.flatMap((parts) => parts.where ?? []);
  return where.filter(({ field, op }) => field === subject.key && op === 'is');
}
