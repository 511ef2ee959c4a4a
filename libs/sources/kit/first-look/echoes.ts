// One incident often moves several symptoms. This orders them, and tells which are only the arithmetic of another.
import { overlap } from './frame.ts';
import type { Abnormal } from './judge.ts';
import type { Span } from './reading.ts';
import { sumsIn } from './sums.ts';

/** The events that one symptom adds or takes away may have up to this many times the usual rate of another. */
const MAX_RATE_TIMES = 4;
/** Room for noise in comparing two estimates. */
const SLACK = 1.5;

/** How many events were added, lost or hurt. */
function affected(abnormal: Abnormal, span: Span = abnormal.change): number {
  const { bad, total, usual } = sumsIn(span, abnormal);
  return abnormal.symptom.unit === 'ms' ? total * (1 - usual / bad) : Math.abs(bad - usual);
}

/** What goes on comes before what has ended, and then what does more harm. */
export function worstFirst(a: Abnormal, b: Abnormal): number {
  const harm = (each: Abnormal): number => each.symptom.gravity * affected(each);
  return Number(a.change.hasEnded) - Number(b.change.hasEnded) || harm(b) - harm(a);
}

/** Returns the symptom of `others` that happened at the same time, and moved enough events to account for this one. */
export function leaderOf(abnormal: Abnormal, others: Abnormal[]): Abnormal | undefined {
  const { symptom, change } = abnormal;
  const rate = symptom.per ? (MAX_RATE_TIMES * change.usual) / change.total : 1;
  const mostPerEvent = symptom.unit === 'ms' ? rate : Math.min(1, rate);
  return others.find(
    (other) =>
      symptom.follows?.includes(other.name) &&
      overlap(change, other.change) >= (change.to - change.from) / 2 &&
      Math.abs(change.bad - change.usual) <= SLACK * mostPerEvent * affected(other, change),
  );
}
