/** What is wrong with the game. Minutes count back from the moment that the story is generated. */
export const FAULTS = {
  /** The event that ends the room's game was never published. */
  deadLetter: {
    room: 'A4BX',
    minutesAgo: 42,
    attempts: 5,
    error: 'schema validation failed: scores[2].value is null',
  },
  /** Alive and scraped, but holding results that it never acknowledges. */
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

/** What looks like a fault and is none. A diagnosis must not blame these. */
export const HARMLESS = {
  /** It finished, though one of its events took a second attempt. */
  healthyRoom: 'H2TN',
  /** It finished days ago. Only the notice of its closing was dead-lettered. */
  oldDeadLetter: 'D8VU',
  /** Nothing that players do depends on it. */
  downTarget: 'newsletter-worker',
  /** A nightly batch, so it lags all day. */
  laggingGroup: 'analytics',
  throttledAddress: '203.0.113.50',
} as const;
