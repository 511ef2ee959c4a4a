/**
 * How long the services wait for things, in milliseconds. These are not settings: only tests pass in other values, to
 * avoid the real waits. A limit that users are promised, such as a card's lifetime, is not here.
 */
export const TIMINGS = {
  bus: {
    /**
     * A message goes to another replica when the replica that has it has been silent for this long. Heartbeats are sent
     * four times in this period.
     */
    leaseMs: 6_000,
    /**
     * How long NATS gets to store a message. It is under the three seconds that Slack allows for an acknowledgement.
     */
    publishMs: 2_500,
    /** The wait before a message is retried after its handler fails. It triples with each attempt. */
    firstRetryMs: 250,
    /** The wait before fetching from a queue again after a fetch fails. */
    refetchMs: 250,
    /** When a service stops, how long the handlers that it aborted get to hand their messages back. */
    handBackMs: 1_000,
    /** How long audit events that are not urgent are collected before they are sent as one message. */
    auditBatchMs: 200,
  },

  ingest: {
    /** How often ingest looks for requests that are past their deadline. */
    timersMs: 5_000,
    /** How often ingest looks for watches that are due. */
    watchesMs: 1_000,
    /** How long the maker of a watch waits for its trial read. */
    trialMs: 10_000,
    /** How often ingest looks for alerts that have not been told, such as those of a replica that died. */
    alertsMs: 1_000,
    /** The least time between two edits of a storm's summary. */
    stormEditMs: 10_000,
    /** After an outage, the other services get this long to catch up before any request is called overdue. */
    catchUpMs: 60_000,
    /** A question in Slack that has no answer after this long gets a "Working on it" message. */
    slowNoticeMs: 1_500,
    /** If the approval service has not taken up a Slack user's decision after this long, the user is told. */
    stalledClickMs: 4_000,
    /** If the approval service has not taken up a decision after this long, the card in the console shows a warning. */
    stalledCardMs: 3_000,
    /** How long a retried API call waits for the original call to submit the request, before submitting it itself. */
    firstCallMs: 2_000,
    /**
     * How long an agent's call waits for a decision on its plan. This is long enough for an approver who is watching,
     * and short enough that the agent can soon tell its user about the plan.
     */
    agentWaitMs: 20_000,
    /** How often ingest asks Slack whether the askers and approvers of open plans have left. */
    departuresMs: 10_000,
    /** A call to Slack fails if it has no answer after this long. */
    slackCallMs: 10_000,
    /** How long start-up waits for Socket Mode to connect. After that, Socket Mode keeps trying in the background. */
    slackConnectMs: 5_000,
    /** A replica that stalls for this long loses its lease on a Slack message. Keep it above `slackCallMs`. */
    slackLeaseMs: 15_000,
    /** How long a replica waits for another replica to release its lease on a Slack message. */
    slackLeaseWaitMs: 5_000,
  },

  query: {
    /**
     * The least time between progress updates. Slack allows about one edit a second in a channel, and an answer that
     * comes sooner than this needs no update.
     */
    progressMs: 1_500,
  },

  approval: {
    /** How often the approval service looks for plans that are past their deadline. */
    timersMs: 1_000,
    /**
     * How long a plan's lease on the things that it changes lasts. Keep it below `bus.leaseMs`, so that a replica that
     * takes over the plan finds the lease free.
     */
    leaseMs: 5_000,
    /** How often a plan asks again for a lease that another plan holds. */
    leaseRetryMs: 150,
    /** How often a plan asks again for its share of an API quota. */
    quotaRetryMs: 2_000,
    /**
     * The first wait after a rate limit refuses a step. It doubles each time, since each refusal may prolong the limit.
     */
    firstBackOffMs: 1_000,
    /** How often a waiting plan checks for a freeze or a revoked approver. */
    recheckMs: 1_000,
    /** When a plan has to wait at least this long, its card says why. */
    noticeMs: 2_000,
    /**
     * How long a write with an unclear result may take to become visible. A replica that stalls for longer than this
     * just before a write does not send the write.
     */
    settleMs: 3_000,
    /** The wait between two reads that look for the effect of a write with an unclear result. */
    readBackMs: 1_000,
    /** The wait after a lifting first fails. It doubles each time, up to `liftRetryMaxMs`. */
    liftRetryMs: 2_000,
    liftRetryMaxMs: 300_000,
    /** How long a lifting waits for its lease, or for its reads, before people are told that it is held up. */
    liftWaitMs: 60_000,
    /** How long after a timed change was sent its conversation hears what it has stopped. */
    effectMs: 300_000,
    /** How long before a timed change ends its conversation is warned. A short change gets less. */
    endingMs: 600_000,
    /** The changes of one plan that end within this long of each other are told of in one notice. */
    gatherMs: 15_000,
    /** The least time between two updates of a card that is being applied. */
    progressMs: 1_500,
    /** A wave of a large plan begins no further step once it has held its lease for this long. */
    waveMs: 2_000,
    /** The pause between two waves. Keep it well above `leaseRetryMs`, so that a waiting plan gets the lease. */
    wavePauseMs: 400,
    /** The pause after the first wave, in which people can see what it did and stop the rest. */
    firstPauseMs: 5_000,
  },

  sources: {
    /** If a write has no answer after this long, its target is read to see whether the write took effect. */
    sendTimeoutMs: 15_000,
    /** The wait before each retry of a read that failed with a temporary error. */
    retryDelaysMs: [200, 800],
    /** How long a watch's query waits for others, to be sent with them in one call. */
    gatherMs: 1_000,
  },
};

export type Timings = typeof TIMINGS;
