import type { DateTime } from 'luxon';
import type { Account, DemoCloudflare, DemoGame } from '#demo';
import type { Check } from '../checks/index.ts';

/** All that a right answer follows from. */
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
  /** The asker's, where it is not the configured one. */
  timezone?: string;
  /** `held-out` marks a question for which no prompt, recipe or rendering may be mended. */
  tags?: ('combined' | 'fleet' | 'raw' | 'time-zone' | 'held-out')[];
  /** From the demo's raw data, never through a recipe. */
  expect(truth: Truth): Check[] | Promise<Check[]>;
  /** A program that passes, with which a test proves the checks. No model sees it. Absent where a recipe answers. */
  solution?: string;
}
