// Reads what to group by and what to sort by. These rules run before the conditions, so that in "by host example.com"
// the host is not taken for a value of the field.
import { senseOf, type Parts, type Sense } from '../grammar/sense.ts';
import { rule, type Rule } from './rewrite.ts';

export const parts = (made: Parts): Sense => ({ kind: 'parts', parts: made });

export const GROUPING_RULES: Rule[] = [
  rule(['drop', 'field|measure'], ([, { name }], { previous }) => previous && { kind: 'removal', names: [name] }),
  rule(['field|measure', 'dropAfter'], ([{ name }], { previous }) => previous && { kind: 'removal', names: [name] }),

  rule(['sorted', 'field|measure', 'rank?'], ([, part, rank], { subject }) => {
    // A dataset is sorted by its figures, so "ranked by country" asks for a ranking of countries.
    if (subject.kind === 'dataset' && part.kind === 'field') return undefined;
    const order = {
      by: part.name,
      direction: rank?.direction ?? usualDirection(part, subject.fields[part.name]?.type),
    };
    return parts({ order, ...(part.kind === 'measure' && !rank && { show: [part.name] }) });
  }),
  rule(['field|measure', 'sortedAfter', 'rank'], ([part, , { direction }], { subject }) => {
    return (subject.kind === 'resource' || part.kind === 'measure') && parts({ order: { by: part.name, direction } });
  }),
  // "용량순" (by size) puts the largest first.
  rule(['field|measure', 'sortedAfter'], ([part], { subject, matched }) => {
    const isSortable =
      matched[1]?.typed.startsWith('순') === true && (subject.kind === 'resource' || part.kind === 'measure');
    const order = { by: part.name, direction: usualDirection(part, subject.fields[part.name]?.type) };
    return isSortable && parts({ order, ...(part.kind === 'measure' && { show: [part.name] }) });
  }),
  ...(['growth', 'share', 'count'] as const).flatMap((kind) => {
    const by = kind === 'growth' ? 'change' : kind;
    return [
      rule(['sorted', kind, 'rank?'], ([, , rank]) => parts({ order: { by, direction: rank?.direction ?? 'desc' } })),
      rule([kind, 'sortedAfter', 'rank'], ([, , { direction }]) => parts({ order: { by, direction } })),
    ];
  }),

  rule(['by|sorted', 'field'], ([, { name }], { after, matched, subject }) => {
    // "Changed by user x@example.com" names one user, and "by who" asks for no grouping.
    const value = senseOf(after[0], 'literal');
    const isValued =
      value &&
      value.shape !== 'host' &&
      !after[0]?.leads.length &&
      subject.fields[name]?.literals?.some((shape) => shape === value.shape);
    return !isValued && !/^who/i.test(matched[1]?.typed ?? '') && parts({ by: [name] });
  }),
  rule(['field', 'byAfter'], ([{ name }]) => parts({ by: [name] })),
  rule(['field', 'breakdown'], ([{ name }]) => parts({ by: [name] })),
  rule(['breakdown', 'field'], ([, { name }]) => parts({ by: [name] })),
  rule(['by', 'timeUnit'], ([, { grain }]) => parts({ grain })),
  rule(['timeUnit', 'byAfter'], ([{ grain }]) => parts({ grain })),
  rule(['by', 'measure'], ([, { name }]) => parts({ show: [name] })),
];

function usualDirection(part: Sense, type: string | undefined): 'asc' | 'desc' {
  return part.kind === 'measure' || type === 'number' ? 'desc' : 'asc';
}
