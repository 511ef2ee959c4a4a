import { randomUUID } from 'node:crypto';

/** The key that marks a prediction in JSON. It is random so that no fetched data can pass for one. */
export const PREDICTION_KEY = `predicted:${randomUUID()}`;

/**
 * The result of a write that is only planned. The program may read `fields`; needing anything else pauses it.
 * A host function may resolve to one, or to a value with any number of them inside.
 */
export function predicted(fields: Record<string, unknown>): object {
  return { [PREDICTION_KEY]: fields };
}

/** Thrown by a host function to end the run as `paused`. The program cannot catch it. */
export class Pause extends Error {
  override readonly name = 'Pause';
}
