// Reads how many to show, and what to rank them by.
import { Form } from '#libs/messages';
import { asParts, canBe, isOptional, senseOf, type Sense, type SenseOf, type Term } from '../grammar/sense.ts';
import { rule, type Rule } from './rewrite.ts';
import { unitlessPeriod } from './time.ts';

/** A number with a Korean word for counting things or ranks, such as "5개". */
const COUNTED = /^\d+(?:개|건|곳|군데|위)$/;
/** A limit, a threshold or the length of a period, as it stands in a part's JSON. */
const NUMBER_IN_PART = /(?<=^|\[|(?:last|next) )\d+(?:\.\d+)?(?=$|\]| [a-z])/;

/** A number that can be a status is no limit: "top 404" is about the status. */
function limit({ values: [top = 0, ...others], unit }: SenseOf<'number'>, term: Term | undefined): Sense | false {
  const isPlain = Number.isInteger(top) && others.length === 0 && unit === undefined;
  return isPlain && !canBe(term, 'literal') && asParts({ top });
}

export const LIMIT_RULES: Rule[] = [
  // "First 20".
  rule(['first', 'number'], ([, { values }]) => asParts({ top: values[0] })),
  // "Top 10", "worst 5".
  rule(['top|rank', 'number'], ([ranking, number], site) => {
    const {
      matched: [, term],
      after,
      subject,
    } = site;
    // Of a figure, "the last 30" is a period that lacks its unit.
    if (ranking.kind === 'rank' && ranking.of === 'time' && subject.kind === 'dataset')
      return unitlessPeriod(number, site) ?? { kind: 'unknown' };
    // "Top 500" may be a limit or a status, so the rules give up.
    const isRound = (number.values[0] ?? 0) % 100 === 0 && number.unit === undefined;
    if (isRound && canBe(term, 'literal')) return { kind: 'unknown' };
    const top = !canBe(after[0], 'testAfter') && limit(number, term);
    return top && [top, ranking];
  }),
];

export const RANKING_RULES: Rule[] = [
  // "Are there lots of 404s?" and "404 많이 나와?" ask how many. With nothing to rank, neither asks for a ranking.
  rule(['rank'], (_, { subject, terms, hints, isFollowUp, matched: [term] }) => {
    const hasItems = terms.some(
      (other) => canBe(other, 'field', 'top', 'timeUnit') || senseOf(other, 'parts')?.parts.by,
    );
    const asksIfMany =
      /^(?:alotof|lotsof|많이)$/i.test(term?.typed ?? '') && hints.has('question') && !hints.has('which');
    return subject.kind === 'dataset' && !isFollowUp && asksIfMany && !hasItems && [];
  }),
  // "Worst first".
  rule(['rank', 'first'], ([rank]) => rank),
  // "5 slowest".
  rule(['number', 'phrase|subject'], ([number, ranking], { matched: [term] }) => {
    const top = ranking.means?.order !== undefined && ranking.means.top === undefined && limit(number, term);
    return top && [top, ranking];
  }),
  // "5 busiest".
  rule(['number', 'top|rank'], ([number, ranking], { matched: [term] }) => {
    const top = limit(number, term);
    return top && [top, ranking];
  }),
  // "Show 3 domains" and "도메인 3개" ask for three. "3개 도메인" (the 3 domains) means particular ones.
  rule(['number'], ([number], { matched: [term], before, after, hints }) => {
    const precedesNoun = canBe(after[0], 'field', 'subject');
    const isPlaced = number.isCount ? !precedesNoun : precedesNoun;
    const followsRanking = senseOf(before.at(-1), 'phrase')?.means.order !== undefined;
    return (
      isPlaced &&
      (COUNTED.test(term?.typed ?? '') || hints.has('look') || followsRanking || term?.leads.at(-1) === 'which') &&
      limit(number, term)
    );
  }),
  // "Make it 60" gives a new value to the one number that the last question had.
  // After a ranking, "give me 25" asks for that many, and a bare "25" is no length of time.
  rule(['number'], ([number], { previous, terms, hints, matched: [term], after, isFollowUp }) => {
    if (!isFollowUp || number.unit) return undefined;
    if (hints.has('look') && after.length === 0) return limit(number, term);
    const isAlone = terms.every((other) => isOptional(other) || canBe(other, 'number'));
    const candidates =
      previous.by && !hints.has('back') && !hints.has('edit') ? { ...previous, window: undefined } : previous;
    return isAlone && renumbered(candidates, number.values[0] ?? 0);
  }),
  // "Slowest by TTFB" and "largest files by total bytes" rank by the figure that is named, and not by the usual one.
  rule(['phrase'], ([{ means }], { subject, terms, previous }) => {
    const { show: [usual] = [], order, by } = means;
    if (subject.kind !== 'dataset' || usual === undefined || !order) return undefined;
    const named = terms.flatMap((term) => senseOf(term, 'measure')?.name ?? senseOf(term, 'parts')?.parts.show ?? []);
    const isRival = (name: string): boolean =>
      name !== usual && subject.measures[name]?.unit === subject.measures[usual]?.unit;
    // After the p95, "slowest paths" keeps it.
    const kept = subject.measures[usual]?.unit === 'ms' ? (previous.show ?? []) : [];
    return (
      [...named, ...kept].some(isRival) && [
        { kind: 'rank', direction: order.direction },
        ...(by ? [asParts({ by })] : []),
      ]
    );
  }),
  // "Most bandwidth", "대역폭 가장 많은".
  rule(['rank', 'measure'], ([rank, measure]) => rank.of !== 'time' && [{ ...rank, by: measure.name }, measure]),
  rule(
    ['measure', 'rank'],
    ([measure, rank]) => rank.of !== 'time' && !rank.by && [measure, { ...rank, by: measure.name }],
  ),
];

/** Returns the part that holds the form's only number, with a new value in its place. */
function renumbered(previous: Form, value: number): Sense | undefined {
  const { of: _, scope: __, ...earlier } = previous;
  const [holder, ...others] = Object.entries(earlier).filter(([, part]) =>
    NUMBER_IN_PART.test(JSON.stringify(part ?? '')),
  );
  if (!holder || others.length > 0) return undefined;
  const [name, part] = holder;
  const pieces = JSON.stringify(part).split(NUMBER_IN_PART);
  if (pieces.length !== 2) return undefined;
  const edited: unknown = JSON.parse(pieces.join(String(value)));
  return asParts(Form.omit({ of: true }).safeParse({ [name]: edited }).data ?? {});
}
