/** The faults that are planted in the game. `minutesAgo` counts back from the time when the story is generated. */
export const FAULTS = {
  /** The event that ends the room's game was never published. */
  deadLetter: {
    room: 'A4BX',
    minutesAgo: 42,
    attempts: 5,
    error: 'schema validation failed: scores[2].value is null',
  },
  /** A consumer that is running and reports metrics, but never acknowledges the game results that it has taken. */
  stuckConsumer: {
    stream: 'game:results',
    group: 'scoring',
    consumer: 'score-worker-2',
    rooms: ['K7QM', 'W9RC', 'T5LE'],
    minutesAgo: 31,
  },
  slowSpan: {
    service: 'ranking-api',
    route: 'GET /rankings',
    span: 'fetchAvatars',
    peer: 'avatar-store',
    minutesAgo: 50,
  },
  errorBurst: {
    service: 'auth-api',
    route: 'POST /login',
    version: '2.8.0',
    error: 'signing key k-42 not found in keystore',
    minutesAgo: 95,
    minutes: 12,
  },
  hiddenError: {
    room: 'P3ZD',
    minutesAgo: 24,
    error: 'roulette spin failed: weights sum to zero',
    infoLines: 500,
    position: 250,
  },
} as const;

/** Things that look like faults but are harmless. A diagnosis must not blame them. */
export const HARMLESS = {
  /** A room that finished normally, though one of its events was published only on the second attempt. */
  healthyRoom: 'H2TN',
  /** A room that finished days ago. Only its `ROOM_CLOSED` event was dead-lettered. */
  oldDeadLetter: 'D8VU',
  /** A Prometheus target that is down. Nothing that players do depends on it. */
  downTarget: 'newsletter-worker',
  /** A consumer group that runs as a nightly batch, so it lags all day. */
  laggingGroup: 'analytics',
  throttledAddress: '203.0.113.50',
} as const;
