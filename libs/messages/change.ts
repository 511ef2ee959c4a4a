// The messages of one round of a change: the query service's proposal, a person's decision, and the report that the
// round was applied.
import { z } from 'zod';
import { Evidence } from './answer/evidence.ts';
import { Card, TimeLimit } from './card.ts';
import { Asker, RecipeCall, Request } from './request.ts';
import { Route } from './route.ts';

/** The most steps in a program's plan. A change recipe's plan can be larger. */
export const MAX_STEPS = 100;
export const MAX_ROUNDS = 10;

/** One write, as an action of a source's catalog with its arguments. */
export const Step = z.object({
  source: z.string(),
  instance: z.string(),
  action: z.string(),
  args: z.unknown(),
  forMs: TimeLimit.optional(),
  /** The number of the program's call that asked for this write. */
  call: z.int().optional(),
});
export type Step = z.infer<typeof Step>;

/**
 * How a plan was made. The approval service shows this in its replies, and hands it back so that the query service can
 * replay the program.
 */
export const Provenance = z.object({
  route: Route.optional(),
  recipe: RecipeCall.optional(),
  evidence: Evidence,
  /** The program and the journal of its calls, encrypted by the query service. Absent if there is nothing to replay. */
  journal: z.base64().optional(),
  /** The program needs a write's result to continue, so another round may follow. */
  unfinished: z.boolean(),
});
export type Provenance = z.infer<typeof Provenance>;

/** The writes of one round. If `steps` is absent, the plan is built from the request that `request.revisits` names. */
export const Proposal = z.object({
  request: Request,
  round: z.int().min(1),
  steps: z.array(Step).optional(),
  provenance: Provenance,
});
export type Proposal = z.infer<typeof Proposal>;

/** A person's approval, rejection or stop of a plan, signed by ingest. `hash` is the hash of the card that they saw. */
export const Decision = z.object({
  id: z.string(),
  planId: z.string(),
  hash: z.string(),
  verdict: z.enum(['approve', 'reject', 'stop']),
  decider: Asker,
  /** When the person decided. The card's deadline applies to this, not to when the decision arrives. */
  at: z.iso.datetime(),
  signature: z.string(),
});
export type Decision = z.infer<typeof Decision>;

/** Tells the query service that every step of a round took effect, so that the program can continue. */
export const Applied = z.object({
  request: Request,
  round: z.int(),
  at: z.iso.datetime(),
  cards: z.array(Card),
  provenance: Provenance,
  /** The source's response to each write, keyed by the number of the program's call. */
  responses: z.record(z.string(), z.unknown()),
});
export type Applied = z.infer<typeof Applied>;
