// Reads what to group by and what to sort by. These rules run before the conditions, so that in "by host example.com"
// the host is not taken for a value of the field.
import type { Subject } from '#libs/forms';
import { asParts, senseOf, type Direction, type Sense, type SenseOf } from '../grammar/sense.ts';
import { rule, type Rule } from './rewrite.ts';

type Part = SenseOf<'field' | 'measure'>;

/** A dataset is sorted by its figures, so "ranked by country" asks for a ranking of countries. */
function isSortable(part: Part, subject: Subject): boolean {
  return subject.kind === 'resource' || part.kind === 'measure';
}

/** With no direction given, numbers go from the largest and text from A, and a measure is shown too. */
function sortedBy({ kind, name }: Part, subject: Subject, direction?: Direction): Sense {
  if (direction) return asParts({ order: { by: name, direction } });
  if (kind === 'measure') return asParts({ order: { by: name, direction: 'desc' }, show: [name] });
  return asParts({ order: { by: name, direction: subject.fields[name]?.type === 'number' ? 'desc' : 'asc' } });
}

export const GROUPING_RULES: Rule[] = [
  // "Drop the country filter", "국가 조건 빼고".
  rule(['drop', 'field|measure'], ([, { name }]) => ({ kind: 'removal', names: [name] })),
  rule(['field|measure', 'dropAfter'], ([{ name }]) => ({ kind: 'removal', names: [name] })),

  // "Sorted by TTL, lowest first", "TTL 기준 오름차순".
  rule(
    ['sorted', 'field|measure', 'rank?'],
    ([, part, rank], { subject }) => isSortable(part, subject) && sortedBy(part, subject, rank?.direction),
  ),
  rule(
    ['field|measure', 'sortedAfter', 'rank'],
    ([part, , rank], { subject }) => isSortable(part, subject) && sortedBy(part, subject, rank.direction),
  ),
  // "용량순" (in order of size). Alone, 기준 (by) need not ask for an order.
  rule(['field|measure', 'sortedAfter'], ([part], { subject, matched }) => {
    return matched[1]?.typed.startsWith('순') && isSortable(part, subject) && sortedBy(part, subject);
  }),
  // "Sorted by growth".
  ...(['growth', 'share', 'count'] as const).flatMap((kind) => {
    const by = kind === 'growth' ? 'change' : kind;
    return [
      rule(['sorted', kind, 'rank?'], ([, , rank]) => asParts({ order: { by, direction: rank?.direction ?? 'desc' } })),
      rule([kind, 'sortedAfter', 'rank'], ([, , { direction }]) => asParts({ order: { by, direction } })),
    ];
  }),

  // "By country". "Changed by user x@example.com" names one user, and "by who" asks for no grouping.
  rule(['by|sorted', 'field'], ([, { name }], { after: [next], matched, subject }) => {
    const shape = next?.leads.length === 0 ? senseOf(next, 'literal')?.shape : undefined;
    const hasValue = shape !== 'host' && subject.fields[name]?.literals?.some((own) => own === shape);
    return !hasValue && !/^who/i.test(matched[1]?.typed ?? '') && asParts({ by: [name] });
  }),
  // In "통신사(ASN)별로" (by carrier, or ASN), the brackets say which field is meant.
  rule(
    ['field', 'break', 'field', 'break', 'byAfter'],
    ([, , { name }], { matched }) => matched[1]?.typed === '(' && asParts({ by: [name] }),
  ),
  // "국가별" (by country), "country breakdown", "breakdown of countries".
  rule(['field', 'byAfter'], ([{ name }]) => asParts({ by: [name] })),
  rule(['field', 'breakdown'], ([{ name }]) => asParts({ by: [name] })),
  rule(['breakdown', 'field'], ([, { name }]) => asParts({ by: [name] })),
  // "By hour", "시간대별".
  rule(['by', 'timeUnit'], ([, { grain }]) => asParts({ grain })),
  rule(['timeUnit', 'byAfter'], ([{ grain }]) => asParts({ grain })),
  // In "top paths by bandwidth", the measure is what to show. "Requests per visitor" is a ratio that nothing gives.
  rule(
    ['by', 'measure'],
    ([, { name }], { matched }) => !/^per$/i.test(matched[0]?.typed ?? '') && asParts({ show: [name] }),
  ),
];
