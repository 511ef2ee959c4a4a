// Reads a percentile or an average that stands apart from its measure: "TTFB in Australia, p50 and p95".
import type { Dataset } from '#libs/forms';
import { canBe, senseOf, type Term } from '../grammar/sense.ts';
import { rule, type Rule, type Site } from './rewrite.ts';

const baseOf = ({ measures }: Dataset, name: string): string => measures[name]?.percentile?.of ?? name;

/** The time that the message names, or else the last answer's. A subject that needs no naming has a usual one. */
function timeMeant(subject: Dataset, { terms, previous }: Site): string | undefined {
  const named = terms.flatMap((term) => senseOf(term, 'measure')?.name ?? senseOf(term, 'subject')?.means?.show ?? []);
  const usual = subject.implied ? Object.keys(subject.measures) : [];
  const time = [...named, ...(previous.show ?? []), ...usual].find((name) => subject.measures[name]?.unit === 'ms');
  return time && baseOf(subject, time);
}

/** An answer over time gives the average interval, unless it is ranked or has a line for each group. */
function isPlainSeries(terms: Term[]): boolean {
  const hasGrain = terms.some((term) => senseOf(term, 'time')?.phrase.kind === 'grain');
  return hasGrain && !terms.some((term) => canBe(term, 'field', 'rank', 'top'));
}

export const STATISTIC_RULES: Rule[] = [
  // Only people are counted once each. Nothing gives "unique page views".
  rule(['distinct', 'measure|subject'], ([, figure], { subject }) => {
    if (subject.kind !== 'dataset') return undefined;
    return figure.kind === 'measure' && subject.measures[figure.name]?.countsPeople ? figure : { kind: 'unanswered' };
  }),
  rule(['statistic'], ([{ rank }], site) => {
    const { subject, terms } = site;
    if (subject.kind !== 'dataset') return undefined;
    // "Average requests" is no time, and neither is "median" alone.
    const isOfTime = terms.some((term) => subject.measures[senseOf(term, 'measure')?.name ?? '']?.unit === 'ms');
    const followsTime = subject.measures[site.previous.show?.[0] ?? '']?.unit === 'ms';
    if (!isOfTime && !followsTime && !/^p\d/i.test(site.matched[0]?.typed ?? ''))
      return rank === undefined && isPlainSeries(terms) && [];
    const time = timeMeant(subject, site);
    const name = Object.keys(subject.measures).find(
      (each) => baseOf(subject, each) === time && subject.measures[each]?.percentile?.rank === rank,
    );
    return name !== undefined && { kind: 'measure', name };
  }),
  // The bare name of a time means its average, unless it only says what such a percentile is of.
  rule(['measure'], ([{ name }], { subject, terms, matched: [term] }) => {
    const isRanked = terms.some(
      (other) =>
        subject.kind === 'dataset' &&
        /^(?:p\d\d|median|중앙값|중간값)$/i.test(other.typed) &&
        subject.measures[senseOf(other, 'measure')?.name ?? '']?.percentile?.of === name,
    );
    return isRanked && !/^(?:average|avg|mean)|평균/i.test(term?.typed ?? '') && !canBe(term, 'subject') && [];
  }),
];
