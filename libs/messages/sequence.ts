/** A reply replaces only one with a lower number. Progress counts up between these two. */
export const SEQUENCE = { first: 0, final: 1_000 };

const ROUND = 10_000;

/** Where each stage of a round of changes starts. `pending` and `applying` count up from there. */
const STAGES = { refused: 0, pending: 1, applying: 1_000, replaying: 2_000, overdue: 2_999, settled: 3_000 };

/** Rounds count from 1, and all of a round comes after all that went before it. */
export function sequenceOf(round: number, stage: keyof typeof STAGES): number {
  return round * ROUND + STAGES[stage];
}

/** Whether a reply with this number is its request's last. The word that a request is overdue never is. */
export function isLast(sequence: number): boolean {
  return sequence < ROUND ? sequence === SEQUENCE.final : [STAGES.refused, STAGES.settled].includes(sequence % ROUND);
}
