/**
 * How long the services wait for things, in milliseconds. These are not settings: only a test passes others in, so
 * that it need not sit out the real ones. A limit that users are promised, such as a card's lifetime, is not here.
 */
export const TIMINGS = {
  bus: {
    /** A message goes to another replica when its own has been silent for so long. Heartbeats come four times as often. */
    leaseMs: 6_000,
    /** After a handler fails. It triples with each attempt. */
    firstRetryMs: 250,
    /** After a fetch from a queue fails. */
    refetchMs: 250,
    /** When a service stops, how long the handlers that it aborted get to hand their messages back. */
    handBackMs: 1_000,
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
