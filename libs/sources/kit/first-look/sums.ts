// The amounts and figures of a part of a frame, beside the usual ones.
import { isoFromMillis } from '../instants.ts';
import type { Point } from './finding.ts';
import type { Frame } from './frame.ts';
import type { Span } from './reading.ts';
import { sum } from './score.ts';
import type { Symptom } from './symptom.ts';
import type { Track } from './track.ts';

export interface Compared {
  frame: Frame;
  today: Track;
  /** The usual `bad` amount of each interval. */
  usual: number[];
}

/** The amounts of a period: what was, of what total, and what would have been usual. */
export interface Sums {
  bad: number;
  total: number;
  usual: number;
}

/** Adds up the values of the intervals that a span touches. */
export function sumIn(span: Span, { from, grain }: Frame, values: number[]): number {
  const [first, end] = [Math.floor((span.from - from) / grain), Math.ceil((span.to - from) / grain)];
  return sum(values.slice(Math.max(0, first), Math.max(0, end)));
}

export function sumsIn(span: Span, { frame, today, usual }: Compared): Sums {
  return {
    bad: sumIn(span, frame, today.read),
    total: sumIn(span, frame, today.total),
    usual: sumIn(span, frame, usual),
  };
}

export function figureOf({ unit }: Symptom, amount: number, total: number): number | null {
  return total > 0 ? (amount / total) * (unit === 'percent' ? 100 : 1) : null;
}

export function pointsOf(symptom: Symptom, { frame, today, usual }: Compared): Point[] {
  return frame.starts.map((start, index) => ({
    at: isoFromMillis(start),
    figure: figureOf(symptom, today.read[index] ?? 0, today.total[index] ?? 0),
    usual: figureOf(symptom, usual[index] ?? 0, today.total[index] ?? 0),
  }));
}
