// Drills into an abnormal symptom through a store.
import { OpsError, type Phrase } from '#libs/base';
import { drillDown, type Cause } from './drill-down.ts';
import { weigh, type Amounts, type Counts, type Totals } from './drill-step.ts';
import type { Finding, Slice } from './finding.ts';
import { floorTo, HOUR, MINUTE } from './frame.ts';
import type { Abnormal } from './judge.ts';
import type { Reading, Span } from './reading.ts';
import { figureOf, sumIn, sumsIn } from './sums.ts';
import { inSamples } from './track.ts';
import { requestTotals, type Comparison } from './totals.ts';

/** The start of a change is compared with the time before it. Each period is this long, or this many intervals. */
const PERIOD = { length: 2 * HOUR, intervals: 8 };
/** A change may have crept in before its onset. */
const GAP = 10 * MINUTE;
const SHORTEST_BEFORE = 30 * MINUTE;
/** Traffic that grows more than this many times over between the two periods is a flood. */
const MAX_GROWTH = 2;
/** A mean of fewer samples than this says nothing of its slice. */
const MIN_SAMPLES_OF_MEAN = 8;

export interface Located extends Pick<Finding, 'where' | 'share' | 'within'> {
  comparison: Comparison;
  /** Why each field that could not be searched was not. */
  unsearched: Map<string, Phrase>;
}

/** Goes on while `hasTime` says so. The slice is then still true, though another value might have narrowed it. */
export async function locate(reading: Reading, abnormal: Abnormal, hasTime: () => boolean): Promise<Located> {
  const { symptom, frame, today } = abnormal;
  const comparison = comparisonOf(abnormal);
  const { now } = comparison.periods;
  const events = sumIn(now, frame, symptom.per ? today.total : today.bad);
  const sampling = events / sumIn(now, frame, today.samples) || 1;
  const unit = sumIn(now, frame, abnormal.usual) / sumIn(now, frame, inSamples(today, abnormal.usual)) || 1;
  const scaled = ({ bad, total }: Amounts): Amounts => ({ bad: bad / unit, total: total / sampling });
  const growth = growthOf(comparison);
  const asRead = new WeakMap<Counts, Counts>();
  function inUnits(read: Counts): Counts {
    const counts = { now: scaled(read.now), before: scaled(read.before) };
    if (symptom.unit === 'percent' && symptom.direction === 'up') counts.now.total = withoutFlood(counts, growth);
    asRead.set(counts, read);
    return counts;
  }
  const unsearched = new Map<string, Phrase>();

  async function fetch(slice: Slice, dimensions: string[]): Promise<Totals> {
    const totals: Totals = new Map();
    if (!hasTime()) return totals;
    const requests = dimensions.map((field) => ({ field, ...requestTotals(comparison, slice, [field]) }));
    const results = await reading.read(requests.flatMap(({ queries }) => queries));
    for (const request of requests) {
      const groups = request.groupsOf(results);
      if (groups instanceof OpsError) {
        unsearched.set(request.field, groups.phrase);
        continue;
      }
      const values = groups
        .map(({ keys: [value = ''], counts }) => [value, inUnits(counts)] as const)
        .filter(
          ([value, counts]) => value !== '' && (symptom.unit !== 'ms' || counts.now.total >= MIN_SAMPLES_OF_MEAN),
        );
      totals.set(request.field, new Map(values));
    }
    return totals;
  }

  const whole = inUnits(comparison.whole);
  const cause = await drillDown(whole, symptom.dimensions, fetch, { direction: symptom.direction });
  if (!cause || Object.keys(cause.where).length === 0) return { where: {}, share: 100, comparison, unsearched };

  const read = asRead.get(cause.counts) ?? comparison.whole;
  const per = symptom.per ? read.now.total : sumIn(now, frame, today.total);
  const usually = (read.now.total * read.before.bad) / read.before.total || 0;
  const within = { figure: figureOf(symptom, read.now.bad, per) ?? 0, usual: figureOf(symptom, usually, per) ?? 0 };
  const allExcess = whole.now.bad - weigh(whole, whole, symptom.direction).expected;
  return { where: cause.where, share: shareOf(cause, allExcess), within, comparison, unsearched };
}

/**
 * Bad events can come on top of the usual ones, as an attack does. Nearly all events are then bad in every slice around
 * it, and only their number tells the slices apart. So a slice's total is held to what its past makes plausible.
 */
function withoutFlood({ now, before }: Counts, growth: number): number {
  const plausible = (before.total + 1) * growth;
  return Math.min(now.total, plausible + 2 * Math.sqrt(plausible));
}

/** How many ordinary events there are now for each one before. */
function growthOf({ whole, periods: { now, before } }: Comparison): number {
  return Math.min(whole.now.total / whole.before.total, (MAX_GROWTH * (now.to - now.from)) / (before.to - before.from));
}

/** Noise elsewhere can make a slice seem to hold more than all of the change. */
function shareOf({ counts, expected }: Cause, allExcess: number): number {
  const share = (counts.now.bad - expected) / allExcess;
  return share > 0 && share < 1 ? 100 * share : 100;
}

/** Compares with the time before the onset, or if too little of that was read, with the most ordinary of the days. */
function comparisonOf(abnormal: Abnormal): Comparison {
  const { symptom, frame, change, days } = abnormal;
  const length = Math.max(PERIOD.length, PERIOD.intervals * frame.grain);
  const isFallingCount = !symptom.per && symptom.direction === 'down';
  const now = {
    from: change.from,
    to: Math.min(change.to, change.from + length, isFallingCount ? frame.settled : Infinity),
  };
  // A plain count is set against what is usual, and not against time, so that the rhythm of the day cancels out.
  const amountsIn = (span: Span): Amounts => {
    const { bad, total, usual } = sumsIn(span, abnormal);
    return { bad, total: symptom.per ? total : usual };
  };

  const to = floorTo(change.from - GAP, frame.grain);
  const before = { from: Math.max(frame.from, to - length), to };
  if (to - before.from >= SHORTEST_BEFORE && amountsIn(before).total > 0)
    return { symptom, periods: { now, before }, whole: { now: amountsIn(now), before: amountsIn(before) } };

  const hours = { from: now.from, to: Math.min(frame.from + frame.starts.length * frame.grain, now.from + length) };
  const usualRate = sumIn(hours, frame, abnormal.usual) / sumIn(hours, frame, abnormal.today.total);
  const [nearest] = days
    .map(({ shift, read, total, samples }) => {
      const [bad, all] = [sumIn(hours, frame, read), sumIn(hours, frame, total)];
      // A day of few samples may be near the usual only by chance.
      const oddness = Math.abs(Math.log(bad / all / usualRate)) + 3 / Math.sqrt(sumIn(hours, frame, samples));
      return { shift, amounts: { bad, total: symptom.per ? all : bad }, oddness: Math.min(oddness || 0, 100) };
    })
    .sort((a, b) => a.oddness - b.oddness);
  const { shift = 0, amounts = amountsIn(hours) } = nearest ?? {};
  return {
    symptom,
    periods: { now, before: { from: hours.from + shift, to: hours.to + shift } },
    whole: { now: amountsIn(now), before: amounts },
  };
}
