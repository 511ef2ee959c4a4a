// How a scenario's figures move with time. Each is a function of the time alone, so hours can be made in any order.
import { logNormal } from '../../synthetic/distributions.ts';
import { seededRandom } from '../../synthetic/random.ts';
import { DAY, HOUR, MINUTE, floorTo } from '../../synthetic/time.ts';
import type { Episode, Life } from './scenario.ts';

/** The time of day's share of the mean volume. */
export function rhythm({ peakHour, rhythmDepth }: Life, time: number): number {
  return 1 + rhythmDepth * Math.cos((2 * Math.PI * (time - peakHour * HOUR)) / DAY);
}

/** Makes a factor that stays around one, and moves in a straight line to a new random value in each `stepMs`. */
export function wander(key: string, stepMs: number, spread: number): (time: number) => number {
  const at = (time: number): number => logNormal(seededRandom(key, stepMs, time), spread);
  let step = { start: NaN, from: 1, to: 1 };
  return (time) => {
    const start = floorTo(time, stepMs);
    if (start !== step.start) step = { start, from: at(start), to: at(start + stepMs) };
    return step.from + ((step.to - step.from) * (time - start)) / stepMs;
  };
}

/** How much of its full size an episode has in the minute that starts at `minute`, from zero to one. */
export function strength({ onset, end = Infinity, rampMs, daily }: Episode, minute: number): number {
  const elapsed = minute - onset - (daily ? floorTo(minute - onset, DAY) : 0);
  if (elapsed < 0 || elapsed >= end - onset) return 0;
  return Math.min(1, (elapsed + MINUTE) / (rampMs + MINUTE));
}
