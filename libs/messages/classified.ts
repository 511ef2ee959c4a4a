import { z } from 'zod';
import { Received, RecipeCall, Scope } from './request.ts';

export const Intent = z.enum(['read', 'write', 'forbidden', 'other']);
export type Intent = z.infer<typeof Intent>;

export const Usage = z.object({ modelCalls: z.number(), tokens: z.number() });
export type Usage = z.infer<typeof Usage>;

/** The recipe call for "help". Query answers it, since only query knows which sources are connected. */
export const HELP = { name: 'help', params: {} };

export const Classified = Received.extend({
  intent: Intent,
  /** Picks the knowledge that a model is sent. */
  topics: z.array(z.string()),
  recipe: RecipeCall.optional(),
  /** Recipes to suggest when no model can answer. */
  nearest: z.array(z.string()),
  /** The scope to fill into those suggestions. */
  scope: Scope.optional(),
  /** What classifying cost, for the evidence. */
  usage: Usage,
});
export type Classified = z.infer<typeof Classified>;
