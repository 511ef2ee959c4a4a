// Scores named slices against the true ones. A slice counts only if its whole combination matches.
import { isDeepStrictEqual } from 'node:util';
import type { Slice } from '#libs/sources/kit';

export interface Case {
  named: Slice[];
  causes: Slice[];
}

/** F1 over all cases together. */
export function sliceScore(cases: Case[]): number {
  const right = cases.flatMap(({ named, causes }) =>
    named.filter((slice) => causes.some((cause) => isDeepStrictEqual(slice, cause))),
  );
  return (2 * right.length) / cases.reduce((sum, { named, causes }) => sum + named.length + causes.length, 0);
}
