import type { Result } from './api.ts';
import type { Scenario } from './scenarios.ts';

/** All that the sender of a scenario did and saw. */
export interface Transcript {
  scenario: Scenario;
  isAcknowledged: boolean;
  /** The request's id, once the sender knows it. */
  id?: string | undefined;
  /** Every result that the HTTP API gave for it, oldest first. */
  results: Result[];
  /** What each of opsgate's messages in its Slack thread shows now. */
  messages: string[];
  /** Each click on Approve: on which card, counted from 0, and when. */
  approvals: { round: number; at: number }[];
}

/** The simulated people who use one surface: HTTP or Slack. */
export interface Senders {
  /** Resolves when the sender has nothing left to wait for. */
  send(transcript: Transcript): Promise<void>;
  /** Brings the transcript up to date with what its sender can see now. */
  refresh(transcript: Transcript): Promise<void>;
}

export const PEOPLE = Array.from({ length: 8 }, (_, number) => `U0PERSON${number}`);

export const hasEnded = (status: unknown): boolean => status !== 'working' && status !== 'awaiting_approval';
