import { expect, test } from 'vitest';
import { encodeStage, isEnd, decodeStage } from './stage.ts';

/** In order, each with the number that version 1 stored for it. */
const STAGES = [
  [{ phase: 'working', update: 0 }, 0],
  [{ phase: 'working', update: 7 }, 7],
  [{ phase: 'unanswered', update: 0 }, 999],
  [{ phase: 'answered', update: 0 }, 1_000],
  [{ phase: 'refused', round: 1, update: 0 }, 10_000],
  [{ phase: 'pending', round: 1, update: 2 }, 10_003],
  [{ phase: 'applying', round: 1, update: 5 }, 11_005],
  [{ phase: 'replaying', round: 1, update: 0 }, 12_000],
  [{ phase: 'overdue', round: 1, update: 0 }, 12_999],
  [{ phase: 'settled', round: 1, update: 0 }, 13_000],
  [{ phase: 'pending', round: 2, update: 0 }, 20_001],
];

test.each(STAGES)('%j is stored as %i', (stage, sequence) => {
  expect(encodeStage(stage)).toBe(sequence);
  expect(decodeStage({ sequence })).toEqual(stage);
});

test('no number of updates reaches into another phase', () => {
  for (const [stage] of STAGES)
    for (const update of [-5, 1e9])
      expect(decodeStage({ sequence: encodeStage({ ...stage, update }) }).phase).toBe(stage.phase);
});

test('a request that is only overdue has not ended', () => {
  expect(STAGES.flatMap(([stage]) => (isEnd(stage) ? stage.phase : []))).toEqual(['answered', 'refused', 'settled']);
});
