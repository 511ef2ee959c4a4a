// The messages of one round of a change: query's proposal, a person's decision, and the news that it was applied.
import { z } from 'zod';
import { Evidence } from './answer/evidence.ts';
import { Card } from './card.ts';
import { Asker, RecipeCall, Request } from './request.ts';

export const MAX_STEPS = 100;
export const MAX_ROUNDS = 10;

/** One write, as an action of a source's catalog with its arguments. */
export const Step = z.object({
  source: z.string(),
  instance: z.string(),
  action: z.string(),
  args: z.unknown(),
  /** Which of the program's calls asked for it. */
  call: z.int().optional(),
});
export type Step = z.infer<typeof Step>;

/** How a plan came about. Approval shows it in its replies, and hands it back so that query can replay the program. */
export const Provenance = z.object({
  route: z.enum(['recipe', 'model', 'code']).optional(),
  recipe: RecipeCall.optional(),
  evidence: Evidence,
  /** The program and its journal, sealed by query. Absent when there is nothing to replay. */
  journal: z.base64().optional(),
  /** The program needs a write's result to continue, so another round may follow. */
  unfinished: z.boolean(),
});
export type Provenance = z.infer<typeof Provenance>;

/** The writes of one round. Without `steps`, the plan follows from the earlier request that this one `revisits`. */
export const Proposal = z.object({
  request: Request,
  round: z.int().min(1),
  steps: z.array(Step).optional(),
  provenance: Provenance,
});
export type Proposal = z.infer<typeof Proposal>;

/** Names one plan by its id and by the hash of the card that the decider saw. Signed by ingest. */
export const Decision = z.object({
  id: z.string(),
  planId: z.string(),
  hash: z.string(),
  verdict: z.enum(['approve', 'reject']),
  decider: Asker,
  /** When the person decided. The card's deadline applies to this, not to when the decision arrives. */
  at: z.iso.datetime(),
  signature: z.string(),
});
export type Decision = z.infer<typeof Decision>;

/** A round whose every step took effect, handed back for the program to go on. */
export const Applied = z.object({
  request: Request,
  round: z.int(),
  at: z.iso.datetime(),
  cards: z.array(Card),
  provenance: Provenance,
  /** What the source answered to each write, by the program's call. */
  responses: z.record(z.string(), z.unknown()),
});
export type Applied = z.infer<typeof Applied>;
