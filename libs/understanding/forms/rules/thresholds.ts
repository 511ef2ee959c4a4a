// Reads conditions on a group's figure, such as "over 1,000 requests" and "에러율 1% 이상".
import type { Subject } from '#libs/forms';
import type { Operator } from '#libs/messages';
import { senseOf, type Sense, type SenseOf } from '../grammar/sense.ts';
import { parts } from './groupings.ts';
import { usualFigure } from './negation.ts';
import { rule, type Rule, type Site } from './rewrite.ts';
import { conditionOn, inUnit, isComparison, negatedThreshold } from './values.ts';

function threshold(
  subject: Subject,
  field: string | undefined,
  op: Operator,
  number: SenseOf<'number'>,
  isNegated = false,
): Sense | undefined {
  const unit = subject.kind === 'dataset' ? subject.measures[field ?? '']?.unit : 'count';
  const values = inUnit(number, unit);
  if (field === undefined || !values || !(isComparison(op) || op === 'is')) return undefined;
  const condition = { field, op, values };
  return parts({ having: [isNegated ? negatedThreshold(condition) : condition] });
}

/** Picks the figure for a threshold that has none beside it: one that the message names, or else the first of its unit. */
function unnamed(op: Operator, number: SenseOf<'number'>, { subject, terms, previous }: Site): Sense | undefined {
  if (subject.kind === 'resource') {
    // "Buckets over 1 TB".
    const name = Object.keys(subject.fields).find(
      (field) => number.unit !== undefined && subject.fields[field]?.unit === number.unit,
    );
    const condition = name === undefined ? undefined : conditionOn(subject, name, number, op);
    return condition ? { kind: 'condition', condition } : threshold(subject, 'count', op, number);
  }
  const named = [...terms.flatMap((term) => senseOf(term, 'measure')?.name ?? []), ...(previous?.show ?? [])];
  const others = number.unit === 'bytes' ? Object.keys(subject.measures) : [usualFigure(subject)];
  const field = [...named, ...others].find((name) => inUnit(number, subject.measures[name]?.unit));
  return threshold(subject, field, op, number);
}

/** "500 이상" alone may be about the status. */
const mayBeStatus = ({ matched, after }: Site, at: number): boolean =>
  senseOf(matched[at], 'literal') !== undefined &&
  !after[0]?.senses.some(({ kind }) => kind === 'literal' || kind === 'subject');

/** "On more than 3 zones" counts zones, and not events. */
const countsField = ({ after: [next] }: Site): boolean =>
  senseOf(next, 'field') !== undefined && !senseOf(next, 'subject');

export const THRESHOLD_RULES: Rule[] = [
  rule(['measure|count', 'not?', 'test', 'number'], ([figure, not, { op }, number], { subject, after }) => {
    const name = figure.kind === 'measure' ? figure.name : usualFigure(subject);
    return !senseOf(after[0], 'measure') && threshold(subject, name, op, number, not !== undefined);
  }),
  rule(['test', 'number', 'measure'], ([{ op }, number, { name }], { subject }) =>
    threshold(subject, name, op, number),
  ),
  rule(['measure|count', 'number', 'testAfter'], ([figure, number, { op }], { subject }) =>
    threshold(subject, figure.kind === 'measure' ? figure.name : usualFigure(subject), op, number),
  ),
  rule(['number', 'testAfter', 'measure'], ([number, { op }, { name }], { subject }) =>
    threshold(subject, name, op, number),
  ),
  rule(['number', 'measure', 'testAfter'], ([number, { name }, { op }], { subject }) =>
    threshold(subject, name, op, number),
  ),
  rule(
    ['test', 'number'],
    ([{ op }, number], site) => !mayBeStatus(site, 1) && !countsField(site) && unnamed(op, number, site),
  ),
  rule(
    ['number', 'testAfter'],
    ([number, { op }], site) => !senseOf(site.matched[0], 'literal') && unnamed(op, number, site),
  ),
  // "요청 0건인 존" (zones with 0 requests), and a figure as a form says it.
  rule(['measure|count', 'not?', 'number'], ([figure, not, number], { subject, isSpelledOut }) => {
    const isExact = number.values[0] === 0 || isSpelledOut;
    return (
      isExact &&
      threshold(
        subject,
        figure.kind === 'measure' ? figure.name : usualFigure(subject),
        'is',
        number,
        not !== undefined,
      )
    );
  }),
  rule(['number'], ([number], site) => number.values[0] === 0 && unnamed('is', number, site)),
  rule(
    ['not', 'parts'],
    ([
      ,
      {
        parts: { having },
      },
    ]) => having && parts({ having: having.map(negatedThreshold) }),
  ),
  rule(
    ['parts', 'notAfter'],
    ([
      {
        parts: { having },
      },
    ]) => having && parts({ having: having.map(negatedThreshold) }),
  ),
];
