// Judges one symptom of one member: is it unusual, and from when to when?
import { OpsError, type Phrase } from '#libs/base';
import { MINUTE, overlap, type Frame } from './frame.ts';
import { findDepartures, type Departure } from './onset.ts';
import type { Span } from './reading.ts';
import { sum, surprise, timesOver } from './score.ts';
import type { Series } from './series.ts';
import { figureOf, sumIn, sumsIn, type Compared, type Sums } from './sums.ts';
import type { Symptom } from './symptom.ts';
import { inSamples, trackOf } from './track.ts';
import { habitualTimes, usualRates, type Day } from './usual.ts';

/** A window with fewer samples than this is too thin to judge, and so is a change in a mean. */
const MIN_SAMPLES = 30;
/** A change must have at least this many events in excess, or missing. */
const MIN_EVENTS = 5;
/** Single minutes are wilder than their noise suggests, so a change that is shorter than this needs this score. */
const BRIEF = { length: 5 * MINUTE, score: 50 };
const MIN_SCORE = 10;
const MIN_SCORE_BEYOND_HABIT = 3;
/** A change has ended only after this long without it. */
const MIN_RECOVERY = 3 * MINUTE;

const THIN = {
  en: `Fewer than ${MIN_SAMPLES} events were sampled in the window.`,
  ko: `구간의 표본이 ${MIN_SAMPLES}건 미만입니다.`,
};
const NO_USUAL = {
  en: 'Other days have no events to compare with.',
  ko: '비교할 다른 날의 데이터가 없습니다.',
};
const UNSETTLED = { en: 'The figures of these minutes may still rise.', ko: '이 구간의 수치는 아직 집계 중입니다.' };

export interface Change extends Span, Sums {
  hasEnded: boolean;
  beganEarlier: boolean;
}

export interface Judged {
  name: string;
  symptom: Symptom;
  state: 'normal' | 'abnormal' | 'thin' | 'unread';
  reason?: Phrase;
  /** Of the whole window. */
  sums?: Sums;
}

export interface Abnormal extends Judged, Compared {
  change: Change;
  days: Day[];
}

export function isAbnormal(judged: Judged): judged is Abnormal {
  return judged.state === 'abnormal';
}

/** Of many `members`, one will look unusual by chance, so each needs more evidence. */
export function judge(
  name: string,
  symptom: Symptom,
  frame: Frame,
  series: Series | OpsError,
  members = 1,
): Judged | Abnormal {
  if (series instanceof OpsError) return { name, symptom, state: 'unread', reason: series.phrase };
  const { grain, starts, window } = frame;
  const days = frame.shifts
    .map((shift): Day => {
      const intervals = starts.map((start) => series(start + shift));
      return { ...trackOf(symptom, intervals), shift, isRead: intervals.map(Boolean) };
    })
    .filter(({ samples }) => sum(samples) > 0);
  const rates = usualRates(days, starts.length, grain);
  const today = trackOf(symptom, judgedIntervals(symptom, frame, series, rates), rates);
  const usual = today.total.map((total, index) => total * (rates[index] ?? 0));

  const sums = sumsIn(window, { frame, today, usual });
  const taken = starts.map((start) => series(start)?.samples ?? 0);
  // A count that has fallen to nothing is judged by the samples that it should have had.
  const samples = Math.max(
    sumIn(window, frame, taken),
    symptom.per ? 0 : sumIn(window, frame, inSamples(today, usual)),
  );
  if (samples < MIN_SAMPLES) return { name, symptom, state: 'thin', reason: THIN };
  if (sums.total === 0)
    return { name, symptom, state: 'thin', reason: window.from < frame.settled ? NO_USUAL : UNSETTLED };

  const { direction, least } = symptom;
  const [counts, expected] = [inSamples(today), inSamples(today, usual)];
  const judgedLength = today.total.findLastIndex(Boolean) + 1;
  function isNews({ onset, end, ratio, score }: Departure): boolean {
    const [observed, usually] = [sum(counts.slice(onset, end)), sum(expected.slice(onset, end))];
    const habit = Math.max(
      1,
      habitualTimes(days, rates, { onset, end: Math.min(end, judgedLength) }, { grain, direction }),
    );
    const beyondHabit = surprise(observed, usually * timesOver(habit, direction)) / surprise(observed, usually);
    return (
      Math.abs(observed - usually) >= MIN_EVENTS &&
      (symptom.unit !== 'ms' || sum(today.samples.slice(onset, end)) >= MIN_SAMPLES) &&
      ((end - onset) * grain >= BRIEF.length || score >= BRIEF.score) &&
      timesOver(ratio, direction) > habit * least.times ** 0.5 &&
      score * beyondHabit >= MIN_SCORE_BEYOND_HABIT
    );
  }

  const changes = findDepartures(counts, expected, {
    direction,
    minTimes: least.times,
    minScore: MIN_SCORE + Math.log(members),
  })
    .filter(isNews)
    .map((departure) => changeOf(departure, { frame, today, usual }))
    .filter((each) => overlap(each, window) > 0)
    .filter((each) => Math.abs(figureOf(symptom, each.bad - each.usual, each.total) ?? 0) >= (least.difference ?? 0));
  const change = changes.find(({ hasEnded }) => !hasEnded) ?? changes[0];
  if (!change) return { name, symptom, state: 'normal', sums };
  return { name, symptom, state: 'abnormal', sums, change, frame, today, days, usual };
}

/** Leaves out the intervals that have no usual. For a falling count, only the settled minutes are expected to be there. */
function judgedIntervals(
  { per, direction }: Symptom,
  { starts, settled }: Frame,
  series: Series,
  rates: (number | undefined)[],
): ReturnType<Series>[] {
  return starts.map((start, index) => {
    const interval = rates[index] === undefined ? undefined : series(start);
    if (!interval || per || direction === 'up') return interval;
    return start < settled ? { ...interval, total: Math.min(interval.total, (settled - start) / MINUTE) } : undefined;
  });
}

function changeOf({ onset, end }: Departure, compared: Compared): Change {
  const { frame, today } = compared;
  const [from, last] = [frame.from + onset * frame.grain, frame.from + end * frame.grain];
  const isSeenAfter = today.total.slice(end).some(Boolean);
  const hasEnded = isSeenAfter && last + MIN_RECOVERY <= Math.min(frame.to, frame.settled);
  const span = { from, to: hasEnded ? last : frame.to };
  return { ...span, ...sumsIn({ from, to: last }, compared), hasEnded, beganEarlier: onset === 0 };
}
