// Places the words that the rules left loose. Their meaning depends on the whole message: a field alone is a grouping
// of a dataset but a column of a list, and "most" ranks by whatever is being measured.
import type { Dataset, Resource } from '#libs/forms';
import { addParts, hasLoose, looseOf, type Draft } from './draft.ts';
import { usualFigure } from './subjects/traits.ts';
import { shareOf } from './rules/shares.ts';
import { senseOf, type Direction, type Parts, type SenseOf } from './grammar/sense.ts';

/** Returns the parts that the message itself gives, or undefined if a word finds no place. */
export function arrange(draft: Draft, previous: Parts | undefined): Parts | undefined {
  const { subject, parts } = draft;
  const added =
    subject.kind === 'dataset'
      ? measureParts(draft, subject, previous)
      : listParts(draft, subject, previous !== undefined);
  return added?.every((each) => addParts(parts, each)) ? parts : undefined;
}

function measureParts(draft: Draft, subject: Dataset, previous: Parts | undefined): Parts[] | undefined {
  const { parts, loose } = draft;
  const fields = looseOf(draft, 'field').map(({ name }) => name);
  const conditions = looseOf(draft, 'condition');
  const show = shownMeasures(draft, subject);
  const [growth, ...otherGrowths] = looseOf(draft, 'growth');
  const isSplit = hasLoose(draft, 'compare') || hasLoose(draft, 'breakdown');
  const added: Parts[] = [];

  const isGrouped = fields.length > 0 || parts.by !== undefined;
  const isRate = show.some((name) => subject.measures[name]?.unit === 'percent');
  const asksShare = hasLoose(draft, 'share') && !parts.share && !isRate;
  const predicate = loose.findLast(({ sense, leads }) => sense.kind === 'condition' && leads.includes('is'));
  const shared = asksShare
    ? (senseOf(predicate, 'condition') ?? (conditions.length === 1 && !isGrouped ? conditions[0] : undefined))
    : undefined;
  if (asksShare && !shared && !isGrouped && !(conditions.length === 0 && (previous?.where ?? previous?.by)))
    return undefined;
  if (shared) added.push(shareOf(shared));
  for (const each of conditions.filter((condition) => condition !== shared)) {
    const { condition } = each;
    const isApart =
      each.joined === 'versus' || (isSplit && !isGrouped && !parts.compare && condition.values.length > 1);
    added.push({ where: [condition], ...(isApart && { by: [condition.field] }) });
  }

  if (show.length > 0) added.push({ show });
  if (fields.length > 0) added.push({ by: [...new Set(fields)] });
  for (const { grain } of looseOf(draft, 'timeUnit')) added.push({ grain });
  const hasGroups = isGrouped || parts.grain !== undefined || added.some(({ by, grain }) => by ?? grain);
  if (hasLoose(draft, 'chart') && !hasGroups && !previous?.by) added.push({ grain: 'auto' });

  const comparesPlaces = Array.isArray(parts.scope) && parts.scope.length > 1;
  // "Compare" needs two things to compare. "Did it grow?" is about the period before.
  const hasTwo =
    comparesPlaces ||
    parts.compare !== undefined ||
    added.some(({ by }) => by) ||
    parts.by !== undefined ||
    show.length > 1;
  if (hasLoose(draft, 'compare') && !hasTwo) return undefined;
  if (growth && !parts.compare) added.push({ compare: previous?.compare ?? 'the period before' });
  if (hasLoose(draft, 'breakdown') && !hasGroups && !parts.share && !comparesPlaces) {
    const [only, ...others] = conditions;
    if (!only || others.length > 0) return undefined;
    added.push({ by: [only.condition.field] });
  }

  const [rank, ...rivals] = looseOf(draft, 'rank');
  const first = parts.show?.[0] ?? show[0] ?? previous?.show?.[0] ?? usualFigure(subject);
  const direction = rank && directionOf(rank, subject, rank.by ?? first);
  if (rank && (!direction || rivals.some((other) => other.direction !== rank.direction))) return undefined;
  // A peak is the highest interval. The peak of each group, or of a time such as latency, is not measured.
  if (rank?.of === 'moment' && (isGrouped || subject.measures[rank.by ?? first]?.unit === 'ms')) return undefined;
  if (rank?.of === 'moment') added.push({ grain: 'auto' });
  // "Top 3 paths per country" wants a ranking inside each group.
  if (
    otherGrowths.length > 0 ||
    (hasLoose(draft, 'timeUnit') && fields.length > 0) ||
    (parts.top && parts.by && fields.some((name) => !parts.by?.includes(name)))
  )
    return undefined;
  const ranksShare = (parts.share ?? shared) !== undefined && rank?.by === undefined && !draft.isSpelledOut;
  if (direction && ranksShare) added.push({ order: { by: 'share', direction } });
  else if (growth && (isGrouped || rank))
    added.push({ order: { by: 'change', direction: growth.direction ?? 'desc' } });
  else if (direction && parts.order?.direction !== direction)
    added.push({ order: { ...(rank?.by !== undefined && rank.by !== first && { by: rank.by }), direction } });

  // "How many countries" counts the groups. In "how many requests by country", the figure is the count.
  const countsGroups = loose.some(({ sense }, at) => {
    const neighbour = /^[가-힣]/.test(loose[at]?.typed ?? '') ? loose[at - 1] : loose[at + 1];
    return (
      sense.kind === 'count' &&
      (neighbour?.sense.kind === 'field'
        ? !neighbour.leads.includes('place')
        : loose[at - 1]?.sense.kind === 'separator')
    );
  });
  if (countsGroups) added.push({ count: true });
  return added;
}

/** In "error rate of requests from Japan", the usual measure is only the noun that the question hangs on. */
function shownMeasures(draft: Draft, subject: Dataset): string[] {
  const removed = looseOf(draft, 'removal').flatMap(({ names }) => names);
  const named = draft.loose.flatMap(({ sense, leads }) =>
    sense.kind === 'measure' && !removed.includes(sense.name) ? [{ ...sense, leads }] : [],
  );
  const wanted = named.filter(
    ({ name, leads }, at) => name !== usualFigure(subject) || at === 0 || !leads.includes('place'),
  );
  const names = [...new Set(wanted.map(({ name }) => name))];
  const [{ unit } = { unit: undefined }] = looseOf(draft, 'unit');
  const hasUnit = (name: string): boolean => subject.measures[name]?.unit === unit;
  if (unit === undefined || [...names, ...(draft.parts.show ?? [])].some(hasUnit)) return names;
  return [Object.keys(subject.measures).find(hasUnit) ?? unit, ...names];
}

function directionOf({ direction, of }: SenseOf<'rank'>, { measures }: Dataset, name: string): Direction | undefined {
  const measure = measures[name];
  if (of === 'time') return undefined;
  if (of !== 'badness') return direction;
  const flipped = direction === 'desc' ? 'asc' : 'desc';
  if (measure?.higherIsBetter) return flipped;
  // Many errors are the worst, but few requests are not the best.
  return direction === 'desc' || !measure?.adds ? direction : undefined;
}

function listParts(draft: Draft, subject: Resource, isFollowUp: boolean): Parts[] | undefined {
  const { parts, loose, hints } = draft;
  if ((['growth', 'share', 'timeUnit'] as const).some((kind) => hasLoose(draft, kind))) return undefined;
  const added: Parts[] = looseOf(draft, 'condition').map(({ condition, joined }) => ({
    where: [condition],
    ...(joined === 'versus' && { by: [condition.field] }),
  }));
  const [rank, ...rivals] = looseOf(draft, 'rank');
  const isRanked = rank !== undefined || hasLoose(draft, 'top');
  if (rivals.length > 0 || (rank && parts.order && rank.direction !== parts.order.direction)) return undefined;

  const shown: string[] = [];
  for (const { sense, typed } of loose) {
    if (sense.kind !== 'field') continue;
    const { name } = sense;
    // "Proxied records" narrows the list, and "DNSSEC on all zones" asks for a column.
    const isAdjective =
      draft.isNamed && parts.scope !== 'all' && !sense.isAskedFor && !parts.show && !draft.isSpelledOut;
    if (
      subject.fields[name]?.type === 'flag' &&
      (isAdjective ||
        (/[된한는](?:거|것|데)?$/.test(typed) && !draft.isSpelledOut) ||
        hints.has('only') ||
        hints.has('pronoun'))
    )
      added.push({ where: [{ field: name, op: 'is', values: ['on'] }] });
    else shown.push(name);
  }

  const owner = shown.find((name) => name === subject.scope);
  // In a log, "a zone was deleted" is about the zone itself, and does not ask in which zone.
  if (
    owner !== undefined &&
    subject.time &&
    !hints.has('which') &&
    !isRanked &&
    !parts.having &&
    !draft.isSpelledOut &&
    !draft.text.includes(':')
  )
    return undefined;
  const lacks = parts.having?.length === 1 && !parts.by;
  if (lacks) {
    return owner === undefined
      ? undefined
      : [...added, { by: [owner] }, ...(hasLoose(draft, 'count') ? [{ count: true }] : [])];
  }
  if (isRanked && !parts.order) {
    const ranksNames = parts.by?.includes(subject.key ?? '') === true && !subject.time && !draft.isSpelledOut;
    if (ranksNames) return undefined;
    if (!draft.isNamed && !isFollowUp && rank?.of !== 'time') return undefined;
    const ranking = listRanking(rank, subject, shown, parts.by);
    // One thing has no order, so "the biggest file in the logs bucket" is about something else.
    if (
      !ranking ||
      added.some(
        ({ where }) =>
          where?.[0]?.field === subject.key && where?.[0]?.op === 'is' && !where[0].not && !subject.time && !parts.by,
      )
    )
      return undefined;
    added.push(ranking);
  }
  const isGrouped = parts.by !== undefined || added.some(({ by }) => by);
  const { isSpelledOut } = draft;
  if (hasLoose(draft, 'count') && (!isGrouped || isSpelledOut)) {
    const at = loose.findIndex(({ sense }) => sense.kind === 'count');
    const counted = /^[가-힣]/.test(loose[at]?.typed ?? '') ? loose[at - 1] : loose[at + 1];
    const field =
      counted?.sense.kind === 'field' && shown.includes(counted.sense.name) && !isSpelledOut
        ? counted.sense
        : undefined;
    // "TTL 몇" asks for a value, and "how many zones have an MX record" counts the zones.
    const isOfOne = added.some(({ where }) => where?.[0]?.field === subject.key && where?.[0]?.op === 'is');
    if (field && (subject.fields[field.name]?.type === 'number' || (isOfOne && !subject.time)))
      return [...added, { show: shown }];
    if (field)
      return [...added, { by: [field.name], having: [{ field: 'count', op: 'atLeast', values: [1] }], count: true }];
    // "How many failed?" must not become the count of all, with a column for the status.
    if (!isSpelledOut && shown.some((name) => name !== owner)) return undefined;
    added.push({ count: true });
  }
  const columns = shown.filter(
    (name) => isSpelledOut || (name !== owner && !added.some(({ by }) => by?.includes(name))),
  );
  return columns.length > 0 ? [...added, { show: [...new Set(columns)] }] : added;
}

function listRanking(
  rank: SenseOf<'rank'> | undefined,
  subject: Resource,
  shown: string[],
  by: string[] | undefined,
): Parts | undefined {
  const { direction = 'desc', of } = rank ?? {};
  const names = Object.keys(subject.fields);
  const typed = (type: string): string | undefined => shown.find((name) => subject.fields[name]?.type === type);
  const sortedBy = (name: string | undefined): Parts | undefined =>
    name === undefined ? undefined : { order: { by: name, direction } };
  if (of === 'badness' || of === 'moment') return undefined;
  if (of === 'time')
    return sortedBy(
      typed('time') ??
        subject.time ??
        names.find((name) => subject.fields[name]?.type === 'time' && !subject.fields[name].ahead),
    );
  if (of === 'size') return sortedBy(typed('number') ?? names.find((name) => subject.fields[name]?.unit === 'bytes'));
  if (by) return { order: { direction } };
  const [only, ...others] = shown;
  if (only === undefined || others.length > 0 || typed('time')) return undefined;
  return typed('number') ? sortedBy(only) : { by: [only], order: { direction } };
}
