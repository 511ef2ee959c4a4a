import type { DateTime } from 'luxon';
import type { Account, DemoCloudflare, DemoGame } from '#demo';
import type { Check } from '../checks/index.ts';

/** The demo's state, from which the right answer is computed. */
export interface Truth {
  cloudflare: DemoCloudflare;
  account: Account;
  game: DemoGame;
  /** The moment of asking, in the asker's time zone. */
  now: DateTime;
}

export interface Question {
  id: string;
  text: string;
  /** Asked first, in the same conversation. */
  after?: string;
  /** The asker's time zone, where it is not the configured one. */
  timezone?: string;
  /** `held-out` marks a question to which no prompt, recipe or rendering may be tuned. */
  tags?: ('combined' | 'fleet' | 'raw' | 'time-zone' | 'held-out')[];
  /** Computes the checks from the demo's raw data. It never calls a recipe, which could share the answer's mistake. */
  expect(truth: Truth): Check[] | Promise<Check[]>;
  /**
   * A right program, which tests run to show that the checks can pass. No model sees it. Absent if a recipe answers.
   */
  solution?: string;
}
