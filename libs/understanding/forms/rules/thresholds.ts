// Reads conditions on a group's figure, such as "over 1,000 requests" and "에러율 1% 이상" (error rate of 1% or more).
import type { Operator } from '#libs/messages';
import { asParts, canBe, senseOf, type Sense, type SenseOf } from '../grammar/sense.ts';
import { usualFigure } from '../subjects/traits.ts';
import { rule, type Rule, type Site } from './rewrite.ts';
import { asCondition, conditionOn, inUnit, isComparison, negatedThreshold } from './values.ts';

type Quantity = SenseOf<'number'>;

/** A `figure` with no name, such as "count", is the usual one. */
function threshold(
  figure: { kind?: string; name?: string },
  op: Operator,
  number: Quantity,
  { subject }: Site,
  not?: Sense,
): Sense | undefined {
  const field = figure.name ?? usualFigure(subject);
  const values = inUnit(number, subject.kind === 'dataset' ? subject.measures[field]?.unit : 'count');
  if (!values || !(isComparison(op) || op === 'is')) return undefined;
  const condition = { field, op, values };
  return asParts({ having: [not ? negatedThreshold(condition) : condition] });
}

/** Picks the figure for a threshold that has none beside it: one that is named elsewhere, or the first of its unit. */
function unnamed(op: Operator, number: Quantity, site: Site): Sense | undefined {
  const { subject, terms, previous } = site;
  if (subject.kind !== 'dataset') {
    // "Buckets over 1 TB" is about the field that is in bytes.
    const name = number.unit && Object.keys(subject.fields).find((each) => subject.fields[each]?.unit === number.unit);
    return asCondition(conditionOn(subject, name ?? '', number, op)) ?? threshold({}, op, number, site);
  }
  const named = [...terms.flatMap((term) => senseOf(term, 'measure')?.name ?? []), ...(previous.show ?? [])];
  const others = number.unit === 'bytes' ? Object.keys(subject.measures) : [usualFigure(subject)];
  const name = [...named, ...others].find((each) => inUnit(number, subject.measures[each]?.unit));
  return name === undefined ? undefined : threshold({ name }, op, number, site);
}

function opposite({ parts: { having } }: SenseOf<'parts'>): Sense | undefined {
  return having && asParts({ having: having.map(negatedThreshold) });
}

export const THRESHOLD_RULES: Rule[] = [
  // "Error rate over 1%", and the other orders that the three words come in.
  rule(
    ['measure|count', 'not?', 'test', 'number'],
    ([figure, not, { op }, number], site) =>
      !canBe(site.after[0], 'measure') && threshold(figure, op, number, site, not),
  ),
  rule(['test', 'number', 'measure'], ([{ op }, number, figure], site) => threshold(figure, op, number, site)),
  rule(['measure|count', 'number', 'testAfter'], ([figure, number, { op }], site) =>
    threshold(figure, op, number, site),
  ),
  rule(['number', 'testAfter', 'measure'], ([number, { op }, figure], site) => threshold(figure, op, number, site)),
  rule(['number', 'measure', 'testAfter'], ([number, figure, { op }], site) => threshold(figure, op, number, site)),

  // "Over 1,000". "Over 500" alone may be about the status, and "on more than 3 zones" counts zones and not events.
  rule(['test', 'number'], ([{ op }, number], site) => {
    const [next] = site.after;
    const mayBeStatus = canBe(site.matched[1], 'literal') && !canBe(next, 'literal', 'subject');
    const countsField = canBe(next, 'field') && !canBe(next, 'subject');
    // "Over 3 days" is a period.
    const isPeriod =
      site.subject.kind === 'dataset' && /(?:day|week|month|hour)s?$/i.test(site.matched[1]?.typed ?? '');
    return !mayBeStatus && !countsField && !isPeriod && unnamed(op, number, site);
  }),
  rule(
    ['number', 'testAfter'],
    ([number, { op }], site) => !canBe(site.matched[0], 'literal') && unnamed(op, number, site),
  ),

  // "요청 0건인 존" (zones with 0 requests). Any other exact figure is read only in a form that is spelled out.
  rule(
    ['measure|count', 'not?', 'number'],
    ([figure, not, number], site) =>
      (number.values[0] === 0 || site.isSpelledOut) && threshold(figure, 'is', number, site, not),
  ),
  rule(['number'], ([number], site) => number.values[0] === 0 && unnamed('is', number, site)),

  // "Not over 100", "100 이상 빼고" (except 100 or more).
  rule(['not', 'parts'], ([, limit]) => opposite(limit)),
  rule(['parts', 'notAfter'], ([limit]) => opposite(limit)),
];
