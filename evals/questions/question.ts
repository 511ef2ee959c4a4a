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
  /** An earlier question to ask first, in the same conversation, so that this question is a follow-up. */
  after?: string;
  /** The asker's time zone, if it differs from the configured time zone. */
  timezone?: string;
  /** `held-out` marks a question to which no prompt, recipe or rendering may be tuned. */
  tags?: ('combined' | 'fleet' | 'raw' | 'time-zone' | 'held-out')[];
  /** Computes the checks from the demo's raw data. It never calls a recipe, which could share the answer's mistake. */
  expect(truth: Truth): Check[] | Promise<Check[]>;
  /**
   * A correct program, which tests run to show that the checks can pass. No model sees it. It is absent when the rules
   * answer the question, with a recipe or a form.
   */
  solution?: string;
}
