// Chooses what to read for a window: the intervals around it, and the other days that say what is usual.
import type { Span } from './reading.ts';
import type { Examinable } from './symptom.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/**
 * The days to compare with, best first. Two have the same weekday and two are recent, so that both a weekly rhythm and
 * a level that is new since last week have two days to vouch for them. Later days serve where earlier ones are gone.
 */
const OTHER_DAYS = [-1, -7, -14, -2, 1, 7, 14, 2];
/** The oldest moment that is kept moves on while a query waits for its turn. */
const RETENTION_MARGIN = HOUR;

export interface Resolution {
  /** The lengths that an interval can have, in minutes. The first that gives at most `points` is used, or the last. */
  grains: number[];
  points: number;
  /** How far to read on either side of the window. */
  margin: number;
  days: number;
  /** The most intervals in one query. */
  perQuery: number;
}

export const CLOSE: Resolution = { grains: [1, 5, 15, 60], points: 480, margin: 3 * HOUR, days: 4, perQuery: 5000 };
export const QUICK: Resolution = { grains: [15, 60], points: 56, margin: HOUR, days: 3, perQuery: 80 };
/** For a change that began before the margin of a close look. */
export const FAR_BACK: Resolution = { ...CLOSE, grains: [15, 60], margin: 21 * HOUR, days: 3 };

export interface Frame extends Span {
  /** The part that was asked about. */
  window: Span;
  grain: number;
  /** The start of each interval. The last interval may be cut short by `to`. */
  starts: number[];
  /** Figures from this instant on may still rise. */
  settled: number;
  /** What to add to an instant to get the same time on each of the other days. */
  shifts: number[];
  /** All that is to be read, in pieces that each suit a query. */
  spans: Span[];
}

export function frameOf(asked: Span, now: number, source: Examinable, resolution: Resolution): Frame {
  const { grains, points, margin } = resolution;
  const latest = floorTo(now, MINUTE);
  const length = Math.min(asked.to + margin, latest) - (asked.from - margin);
  const grain = MINUTE * (grains.find((minutes) => length / (minutes * MINUTE) <= points) ?? grains.at(-1) ?? 1);
  const oldest = floorTo(now - source.keptDays * DAY + RETENTION_MARGIN, grain) + grain;
  // A window that is gone altogether is asked for as it is, so that the store says why it cannot be read.
  const kept = { from: asked.to > oldest ? oldest : floorTo(asked.from, grain), to: floorTo(latest, grain) };

  const from = Math.max(floorTo(asked.from - margin, grain), kept.from);
  const to = Math.min(floorTo(asked.to + margin, grain), latest);
  const starts = startsOf({ from, to }, grain);
  const shifts = chooseShifts([from, starts.at(-1) ?? from], kept, resolution.days);
  const others = shifts.map((shift) => ({
    from: Math.max(from + shift, kept.from),
    to: Math.min(from + starts.length * grain + shift, kept.to),
  }));
  return {
    from,
    to,
    window: { from: Math.max(asked.from, from), to: asked.to },
    grain,
    starts,
    settled: latest - source.unsettledMinutes * MINUTE,
    shifts,
    spans: joined([{ from, to }, ...others]).flatMap((span) => pieces(span, grain * resolution.perQuery)),
  };
}

function chooseShifts(ends: number[], kept: Span, days: number): number[] {
  const usable = (end: number): number[] =>
    OTHER_DAYS.map((day) => day * DAY).filter((shift) => end + shift >= kept.from && end + shift < kept.to);
  return [...new Set(ends.flatMap((end) => usable(end).slice(0, days)))];
}

function joined(spans: Span[]): Span[] {
  const all: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    const last = all.at(-1);
    if (last && span.from <= last.to) last.to = Math.max(last.to, span.to);
    else all.push({ ...span });
  }
  return all;
}

function pieces(span: Span, length: number): Span[] {
  return startsOf(span, length).map((from) => ({ from, to: Math.min(from + length, span.to) }));
}

export function startsOf({ from, to }: Span, grain: number): number[] {
  return Array.from({ length: Math.max(0, Math.ceil((to - from) / grain)) }, (_, index) => from + index * grain);
}

export function floorTo(time: number, grain: number): number {
  return Math.floor(time / grain) * grain;
}

export function overlap(a: Span, b: Span): number {
  return Math.max(0, Math.min(a.to, b.to) - Math.max(a.from, b.from));
}
