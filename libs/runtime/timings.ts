/**
 * How long the services wait for things, in milliseconds. These are not settings: only a test passes others in, so
 * that it need not sit out the real ones. A limit that users are promised, such as a card's lifetime, is not here.
 */
export const TIMINGS = {
  bus: {
    /** A message whose replica has been silent for so long goes to another. */
    leaseMs: 6_000,
    /** After a handler fails. It doubles with each attempt. */
    firstRetryMs: 250,
    /** How long audit events that nobody waits for gather into one message. */
    auditBatchMs: 200,
  },

  ingest: {
    /** How often it looks for requests that are past their deadline. */
    timersMs: 5_000,
    /** After an outage, the other services get this long to answer what waited, before a request is called overdue. */
    catchUpMs: 60_000,
  },

  query: {
    /** Slack allows about one edit a second in a channel, and an answer quicker than this needs no progress. */
    progressMs: 1_500,
  },

  approval: {
    /** How often it looks for plans that are past their deadline. */
    timersMs: 1_000,
  },

  sources: {
    /** A write that has had no answer for so long is read back. */
    sendTimeoutMs: 15_000,
    /** Before each further attempt at a read that failed in passing. */
    retryDelaysMs: [200, 800],
  },
};

export type Timings = typeof TIMINGS;
