/**
 * How far a request has come. Replies can overtake each other on the bus, so each one carries its stage, and replaces
 * only a reply of an earlier stage. `update` orders the replies within one phase.
 */
export type Stage =
  /** The request has no card yet. `unanswered` means that no answer came in time. A late answer still replaces it. */
  | { phase: 'working' | 'unanswered' | 'answered'; round?: undefined; update?: number }
  /**
   * The request is in a round of a change, counted from 1. `overdue` means that no result of the round came in time. A
   * late result still replaces it.
   */
  | { phase: 'refused' | 'pending' | 'applying' | 'replaying' | 'overdue' | 'settled'; round: number; update?: number };

type Phase = Stage['phase'];

/** A stage is stored and sent as one number, a reply's `sequence`. These are the first and last number of each phase. */
const BEFORE_CARDS = { working: [0, 998], unanswered: [999, 999], answered: [1_000, 1_000] } as const;
const IN_A_ROUND = {
  refused: [0, 0],
  pending: [1, 999],
  applying: [1_000, 1_999],
  replaying: [2_000, 2_000],
  overdue: [2_999, 2_999],
  settled: [3_000, 3_000],
} as const;
const NUMBERS_PER_ROUND = 10_000;

/** Encodes a stage as a number that is higher for a later stage. An `update` is capped at its phase's last number. */
export function encodeStage({ phase, round = 0, update = 0 }: Stage): number {
  const [first, last] = { ...BEFORE_CARDS, ...IN_A_ROUND }[phase];
  return round * NUMBERS_PER_ROUND + Math.min(first + Math.max(update, 0), last);
}

export function decodeStage({ sequence }: { sequence: number }): Stage {
  const [round, number] = [Math.floor(sequence / NUMBERS_PER_ROUND), sequence % NUMBERS_PER_ROUND];
  const phases = Object.entries<readonly [number, number]>(round === 0 ? BEFORE_CARDS : IN_A_ROUND);
  const [phase, [first]] = phases.findLast(([, [start]]) => start <= number) ?? ['working', [0]];
  return { phase, round: round || undefined, update: number - first } as Stage;
}

const ENDS: Phase[] = ['answered', 'refused', 'settled'];

/** Whether a request at this stage is over. Its cards can still be amended, by an undo for example. */
export function isEnd({ phase }: Stage): boolean {
  return ENDS.includes(phase);
}
