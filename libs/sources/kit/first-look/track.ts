// One day's intervals of one symptom, in the form that the statistics need.
import { median, sum } from './score.ts';
import type { Interval } from './series.ts';
import type { Symptom } from './symptom.ts';

export interface Track {
  /** An interval that was not read has a total of zero. */
  bad: number[];
  /** The `bad` amounts as they were read, before stalls were taken out of them. */
  read: number[];
  total: number[];
  samples: number[];
  /** How much of `bad` is one independent event's worth of evidence. */
  unit: number[];
}

/** The variance of a response time, as a multiple of its squared mean. */
const SPREAD_OF_TIMES = 3;
/** One stalled request can double the mean of fewer samples than this. */
const STEADY_MEAN = 200;

/** `usualRates` matter to a mean, which varies more in the hours when it is usually high. */
export function trackOf(
  symptom: Symptom,
  intervals: (Interval | undefined)[],
  usualRates: (number | undefined)[] = [],
): Track {
  const [read = [], total = [], samples = []] = (['bad', 'total', 'samples'] as const).map((name) =>
    intervals.map((interval) => interval?.[name] ?? 0),
  );
  const bad = symptom.unit === 'ms' ? withoutStalls(read, total, samples) : read;
  const sampling = (symptom.per ? total : bad).map((events, index) => events / (samples[index] ?? 0));
  const typical = median(sampling.filter(Number.isFinite)) ?? 1;
  const worth = worthOf(symptom, bad, total);
  const unit = sampling.map((each, index) => {
    const least = symptom.unit === 'ms' ? SPREAD_OF_TIMES * (usualRates[index] ?? 0) : 0;
    return Math.max(worth, least) * (Number.isFinite(each) ? each : typical);
  });
  return { bad, read, total, samples, unit };
}

/** The variance that one sampled event adds, divided by the mean that it adds. */
function worthOf({ unit }: Symptom, bad: number[], total: number[]): number {
  if (unit === 'perMinute') return 1;
  if (unit === 'percent') return Math.max(0.25, 1 - (sum(bad) / sum(total) || 0));
  // The lower means are the healthy ones, even if most of the intervals are slow.
  const means = bad.map((each, index) => each / (total[index] ?? 0)).filter((mean) => mean > 0);
  const middle = median(means) ?? 1;
  return SPREAD_OF_TIMES * (median(means.filter((mean) => mean <= middle)) ?? 1);
}

/** Holds a thin mean down to twice the median around it. That blunts a lone spike, and leaves a step where it is. */
function withoutStalls(bad: number[], total: number[], samples: number[]): number[] {
  const used = [...total.keys()].filter((index) => total[index]);
  const means = used.map((index) => (bad[index] ?? 0) / (total[index] ?? 1));
  const steady = [...bad];
  for (const [place, index] of used.entries()) {
    const most = 2 * (median(means.slice(Math.max(0, place - 2), place + 3)) ?? 0) * (total[index] ?? 0);
    if ((samples[index] ?? 0) < STEADY_MEAN) steady[index] = Math.min(bad[index] ?? 0, most);
  }
  return steady;
}

/** The `bad` amounts, or others like them, as counts of independent events. */
export function inSamples({ bad, unit }: Track, amounts = bad): number[] {
  return amounts.map((amount, index) => amount / (unit[index] ?? 1));
}
