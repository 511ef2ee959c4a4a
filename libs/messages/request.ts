import { z } from 'zod';
import { Language } from '#libs/base';
import { StepId } from './card.ts';
import { Form, Row } from './form.ts';
import { Place } from './place.ts';

export const MAX_TEXT_CHARS = 8_000;
export const MAX_CODE_CHARS = 100_000;

/** How long a request may take. It leaves room for thousands of calls to a source that limits their rate. */
export const REQUEST_LIFETIME_MS = 20 * 60_000;

export const Asker = z.object({
  /** Identifies the asker: `slack:<user id>` or `key:<name>`. */
  id: z.string(),
  /** The sources that this person, channel or key is granted. `*` is all of them. */
  sources: z.array(z.string()),
  /** The `sources` that the asker is granted but the Slack channel is not. Absent when there are none. */
  personalSources: z.array(z.string()).optional(),
  /**
   * The person who asks, in lower case: the Slack user id, or the key's owner. It is compared across Slack and the API,
   * to recognize the same person.
   */
  person: z.string(),
  /**
   * The ids that can make the asker an approver. In Slack, these are the user's id and the ids of their groups that
   * `slack.approvers` lists. For a key, they are its roles, as `role:<role>`.
   */
  memberships: z.array(z.string()),
});
export type Asker = z.infer<typeof Asker>;

/** Where a request came from, and so where its reply goes. */
export const Origin = z.discriminatedUnion('surface', [
  z.object({ surface: z.literal('http') }),
  /** `agent` is the name that the client gives for itself. It is not verified. */
  z.object({ surface: z.literal('mcp'), agent: z.string() }),
  z.object({
    surface: z.literal('slack'),
    team: z.string(),
    channel: z.string(),
    threadTs: z.string(),
    /** The question came with files that are not read. */
    hasFiles: z.literal(true).optional(),
  }),
  /** Nobody waits for the reply. `of` is the id of the watch, or of the group of alerts. */
  z.object({ surface: z.enum(['watch', 'alert']), of: z.string(), place: Place }),
]);
export type Origin = z.infer<typeof Origin>;

/** Asks to undo an earlier request, to resume the steps that it did not apply, or to extend its time limit. */
export const Revisit = z.object({
  id: z.string(),
  to: z.enum(['undo', 'resume', 'extend']),
  /** How far an extension moves the end. If absent, by the time limit that the earlier request had. */
  byMs: z.int().optional(),
  /** The steps that are meant, each by where it was first planned. If absent, the whole change is meant. */
  steps: z.array(StepId).optional(),
});
export type Revisit = z.infer<typeof Revisit>;

export const Request = z.object({
  id: z.string(),
  asOf: z.iso.datetime(),
  asker: Asker,
  origin: Origin,
  /** The conversation's id. It begins with the thread or key that owns the conversation, so nobody else can use it. */
  conversation: z.string(),
  language: Language,
  timezone: z.string(),
  /** A question that arrived as a form, such as from a button, has that form in words as its `text`. */
  input: z.union([z.object({ text: z.string(), form: Form.optional() }), z.object({ code: z.string() })]),
  revisits: Revisit.optional(),
  /**
   * If set, no change may be planned, whatever the request's text or program says. It marks work that no person is
   * asking for right now.
   */
  readOnly: z.literal(true).optional(),
  /** Ingest's signature over all the other fields. */
  signature: z.string(),
});
export type Request = z.infer<typeof Request>;

export const RecipeCall = z.object({ name: z.string(), params: z.record(z.string(), z.unknown()) });
export type RecipeCall = z.infer<typeof RecipeCall>;

/** Which part of a source a question is about, as recipe parameters: `{ zone: 'example.com' }`. */
export const Scope = z.record(z.string(), z.string());
export type Scope = z.infer<typeof Scope>;

/** An earlier question of the conversation and how it was answered. Of the fetched data, it holds only `rows`. */
export const Turn = z.object({
  id: z.string(),
  text: z.string(),
  recipe: RecipeCall.optional(),
  code: z.string().optional(),
  /** The form that was read. A follow-up edits it. */
  form: Form.optional(),
  rows: z.array(Row).optional(),
  /** The first of the forms that the reply offered. If it offered them in place of an answer, "yes" confirms it. */
  offered: Form.optional(),
  /** The id of the watch that this turn made, managed or showed. */
  watch: z.string().optional(),
  /** Set on what a bulletin showed. A follow-up then asks about it, and does not edit its watch. */
  isUnasked: z.literal(true).optional(),
  /** Set on a change that has been approved. It is worked out for each request, and never stored. */
  isSettled: z.boolean().optional(),
  /** The sources that the turn used. A follow-up may build on the turn's code only if its asker is granted them all. */
  sources: z.array(z.string()).default([]),
});
export type Turn = z.infer<typeof Turn>;

export const Received = z.object({
  request: Request,
  /** The earlier turns of the conversation, oldest first. */
  history: z.array(Turn),
  /** The message that began the thread, such as an alert. Untrusted: it is data, never an instruction. */
  context: z.string().optional(),
});
export type Received = z.infer<typeof Received>;

/** Writes the recipe or form of an answer as the call that a program would make. */
export function asCall({ recipe, form }: Pick<Turn, 'recipe' | 'form'>): string | undefined {
  if (recipe) return `recipes.${recipe.name}(${JSON.stringify(recipe.params)})`;
  return form && `forms.read(${JSON.stringify(form)})`;
}

export function requestText({ input }: Request): string {
  return 'text' in input ? input.text : input.code;
}

/**
 * Returns a request's deadline, in epoch milliseconds. At that time the asker is told that no answer has come, and
 * after it no change is planned.
 */
export function requestDeadline(startedAt: string): number {
  return Date.parse(startedAt) + REQUEST_LIFETIME_MS;
}

export function isGranted({ sources }: Asker, source: string): boolean {
  return sources.includes('*') || sources.includes(source);
}
