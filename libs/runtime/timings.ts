/**
 * How long the services wait for things, in milliseconds. These are not settings: only a test passes others in, so
 * that it need not sit out the real ones. A limit that users are promised, such as a card's lifetime, is not here.
 */
export const TIMINGS = {
  /** How often approval looks for plans that are past their deadline. */
  planTimersMs: 1_000,
  /** How often ingest looks for requests that are past theirs. */
  requestTimersMs: 5_000,
  /** After an outage, the other services get this long to answer what waited, before ingest calls a request overdue. */
  catchUpMs: 60_000,
};

export type Timings = typeof TIMINGS;
