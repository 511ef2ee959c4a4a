// Chooses the spacing of a range query: the step between the points that it returns, and the finer resolution at
// which the server evaluates it.
/** The steps to choose from. Each divides a day evenly, so that steps start at round times. */
const STEP_SECONDS = [15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 10_800, 21_600, 43_200];
const DAY_SECONDS = 86_400;
const MAX_STEPS = 120;

/** The most points that one query asks for. Prometheus and Loki refuse more than 11,000 points per series. */
export const MAX_POINTS_PER_QUERY = 10_800;
const MAX_QUERIES = 5;
/** This many samples make about 14 MB of JSON. */
const MAX_SAMPLES = 400_000;

/** Prometheus scrapes once a minute by default. The most common custom interval is 15 seconds. */
export const SCRAPE_SECONDS = { usual: 60, short: 15 };

/** Chooses the number of seconds between the points of a result, for a window that is `seconds` long. */
export function stepFor(seconds: number): number {
  const finest = seconds / MAX_STEPS;
  return STEP_SECONDS.find((step) => step >= finest) ?? Math.ceil(finest / DAY_SECONDS) * DAY_SECONDS;
}

interface RangeSize {
  seconds: number;
  step: number;
  series: number;
  /** The shortest range in the query. */
  range: number;
}

/** Chooses the seconds between evaluations: the finest useful spacing, or else the finest that the limits allow. */
export function resolutionFor({ seconds, step, series, range }: RangeSize): number {
  const choices = [1, 5, ...STEP_SECONDS].filter((choice) => step % choice === 0);
  // Evaluating four times within each range comes close to its true peak.
  const useful = Math.min(range, Math.max(range / 4, SCRAPE_SECONDS.short));
  const wanted = choices.findLast((choice) => choice <= useful) ?? 1;
  const maxPoints = Math.min(MAX_POINTS_PER_QUERY * MAX_QUERIES, MAX_SAMPLES / Math.max(series, 1));
  return choices.find((choice) => choice >= wanted && seconds / choice <= maxPoints) ?? step;
}
