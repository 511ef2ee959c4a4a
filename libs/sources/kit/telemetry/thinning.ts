import { isoFromSeconds } from '../instants.ts';
import { toPoint, sampleValue, type Point, type Sample } from './samples.ts';

const MAX_GAPS = 50;

/** Times are in seconds. Steps are counted back from `end`. */
export interface Spacing {
  end: number;
  step: number;
  /** The distance between the samples. */
  resolution: number;
}

export interface Thinned {
  peak: Point | null;
  points: Point[];
  /**
   * The longest periods with no value. Each runs from the point before the gap to the point after it. Absent when there
   * are no gaps.
   */
  gaps?: { from: string; to: string }[];
}

const sampleNumber = (sample: Sample): number => Number(sampleValue(sample));

/**
 * Keeps the last sample of each step. Also keeps the step's highest and lowest samples if they lie outside the values
 * at the step's two ends. Every point is thus a real sample at its own time, and no spike or dip is lost.
 */
export function thin(all: Sample[], { end, step, resolution }: Spacing): Thinned {
  const samples = all.filter((sample) => !Number.isNaN(sampleNumber(sample)));
  const kept: Sample[] = [];
  for (const ofStep of Map.groupBy(samples, ([time]) => Math.floor((end - time) / step)).values()) {
    const before = kept.at(-1);
    const [first, last] = [ofStep[0], ofStep.at(-1)] as [Sample, Sample];
    // A step normally starts from the previous kept sample. At the start of the series or after a gap, it starts from
    // its own first sample.
    const continues = before !== undefined && first[0] - before[0] <= resolution;
    const ends = [continues ? before : first, last].map(sampleNumber);
    const [lowest, highest] = [findExtreme(ofStep, -1), findExtreme(ofStep, 1)];
    const isKept = (sample: Sample): boolean =>
      sample === last ||
      (sample === first && !continues) ||
      (sample === lowest && sampleNumber(sample) < Math.min(...ends)) ||
      (sample === highest && sampleNumber(sample) > Math.max(...ends));
    kept.push(...ofStep.filter(isKept));
  }
  const peak = findExtreme(samples, 1);
  const gaps = findGaps(samples, resolution);
  return { peak: peak ? toPoint(peak) : null, points: kept.map(toPoint), ...(gaps.length > 0 && { gaps }) };
}

/** Finds the highest sample (`sign` 1) or the lowest (`sign` -1). In a tie, the earliest sample wins. */
function findExtreme(samples: Sample[], sign: 1 | -1): Sample | undefined {
  let best = samples[0];
  for (const sample of samples) if (best && sign * sampleNumber(sample) > sign * sampleNumber(best)) best = sample;
  return best;
}

function findGaps(samples: Sample[], resolution: number): NonNullable<Thinned['gaps']> {
  return samples
    .flatMap(([to], index) => {
      const from = samples[index - 1]?.[0] ?? to;
      return to - from > resolution ? { from, to } : [];
    })
    .sort((a, b) => b.to - b.from - (a.to - a.from))
    .slice(0, MAX_GAPS)
    .sort((a, b) => a.from - b.from)
    .map(({ from, to }) => ({ from: isoFromSeconds(from), to: isoFromSeconds(to) }));
}
