import { z } from 'zod';
import { Form } from './form.ts';
import { Received, RecipeCall, Scope } from './request.ts';

export const Intent = z.enum(['read', 'write', 'forbidden', 'other']);
export type Intent = z.infer<typeof Intent>;

export const Usage = z.object({ modelCalls: z.number(), tokens: z.number() });
export type Usage = z.infer<typeof Usage>;

/** The recipe call for "help". The query service answers it, since only that service knows the connected sources. */
export const HELP = { name: 'help', params: {} };

/** Calls to an API, by the name of the quota that they count against. A call that is shared counts in part. */
export const Spending = z.record(z.string(), z.number());
export type Spending = z.infer<typeof Spending>;

/** How a watch's read uses the share of each API quota that watches have. */
export const Allowance = z.object({
  /** Someone waits for a `trial`. A `prompt` run cannot wait long, and an `unhurried` one can. */
  pace: z.enum(['trial', 'prompt', 'unhurried']),
  /** The part of the share that this read must leave to the prompt runs. */
  reserved: Spending,
});
export type Allowance = z.infer<typeof Allowance>;

/** What to read about an alert. It holds none of the alert's text but names and words to search by. */
export const AlertLook = z.object({
  /** When the alert began. */
  at: z.iso.datetime(),
  /** First looks to try in turn. A label may name a machine or a cloud's zone, which no source knows. */
  forms: z.array(Form),
  /** The phrases to find a runbook by, with commas between, the most specific first. */
  runbook: z.string(),
});
export type AlertLook = z.infer<typeof AlertLook>;

export const Classified = Received.extend({
  intent: Intent,
  /** The topics of the question. They select the knowledge that goes into a model's prompt. */
  topics: z.array(z.string()),
  recipe: RecipeCall.optional(),
  /** The text of the file that came with the request. Only `recipe` reads it, and no reply holds it. */
  file: z.string().optional(),
  /** The form to read. With a `recipe`, it is the form that the recipe is a preset of. */
  form: Form.optional(),
  /** Set when the recipe gives only `data`, and its form gives the answer. */
  answeredByForm: z.literal(true).optional(),
  /** Set when a model filled in the form. */
  formByModel: z.literal(true).optional(),
  /** Set when the message asks for a live read. A recipe may have no form to say so. */
  fresh: z.literal(true).optional(),
  /** Set on the reads of watches. */
  allowance: Allowance.optional(),
  /** Readings that explain most of the message, best first. They are offered when no model can answer. */
  nearestForms: z.array(Form).optional(),
  /** The first look that a model's answer starts from, if the message speaks of trouble. */
  startsFrom: Form.optional(),
  /** Set in place of a recipe or a form, to look into an alert. */
  alert: AlertLook.optional(),
  /** Recipes to suggest when no model can answer. */
  nearest: z.array(z.string()),
  /** The parameters, such as a zone, to fill into the suggested recipes. */
  scope: Scope.optional(),
  /** The model calls and tokens that the classification used. They are reported in the evidence. */
  usage: Usage,
});
export type Classified = z.infer<typeof Classified>;
