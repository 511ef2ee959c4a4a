/**
 * How long the services wait for things, in milliseconds. These are not settings: only a test passes others in, so
 * that it need not sit out the real ones. A limit that users are promised, such as a card's lifetime, is not here.
 */
export const TIMINGS = {
  bus: {
    /** A message goes to another replica when its own has been silent for so long. Heartbeats come four times as often. */
    leaseMs: 6_000,
    /** How long NATS gets to store a message. It is under the three seconds in which Slack wants its acknowledgement. */
    publishMs: 2_500,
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
    /** A question in Slack that has no answer by then gets a "Working on it" message. */
    slowNoticeMs: 1_500,
    /** A Slack user whose decision the approval service has not taken up by then is told so. */
    stalledClickMs: 4_000,
    /** The same, for the warning on a card in the console. */
    stalledCardMs: 3_000,
    /** How long a retried call waits for the first call to submit the request, before it does so itself. */
    firstCallMs: 2_000,
    /** How often it asks Slack whether the askers and approvers of open plans have left. */
    departuresMs: 10_000,
    /** A call to Slack that has had no answer for so long has failed. */
    slackCallMs: 10_000,
    /** How long start-up waits for Socket Mode, which then goes on trying by itself. */
    slackConnectMs: 5_000,
    /** A replica that stalls for so long loses its hold on a Slack message. Keep it above `slackCallMs`. */
    slackLeaseMs: 15_000,
    /** How long a replica waits for another to let go of a Slack message. */
    slackLeaseWaitMs: 5_000,
  },

  query: {
    /** Slack allows about one edit a second in a channel, and an answer quicker than this needs no progress. */
    progressMs: 1_500,
  },

  approval: {
    /** How often it looks for plans that are past their deadline. */
    timersMs: 1_000,
    /** A plan's lease on what it changes. Keep it below `bus.leaseMs`, so that a replica that takes over finds it free. */
    leaseMs: 5_000,
    /** How often a plan asks again for a lease that another plan holds. */
    leaseRetryMs: 150,
    /** How often a plan asks again for its share of an API quota. */
    quotaRetryMs: 2_000,
    /** After a rate limit turns a step away. It doubles each time, since each such call may prolong the limit. */
    firstBackOffMs: 1_000,
    /** How often a waiting plan checks for a freeze or a revoked approver. */
    recheckMs: 1_000,
    /** A wait of this length is explained on the card. */
    noticeMs: 2_000,
    /** How long a write with an unclear answer may take to show. A replica that stalls for longer does not send. */
    settleMs: 3_000,
    /** Between two reads that look for the effect of such a write. */
    readBackMs: 1_000,
    /** The least time between two updates of a card that is being applied. */
    progressMs: 1_500,
  },

  sources: {
    /** A write that has had no answer for so long is read back. */
    sendTimeoutMs: 15_000,
    /** Before each further attempt at a read that failed in passing. */
    retryDelaysMs: [200, 800],
  },
};

export type Timings = typeof TIMINGS;
