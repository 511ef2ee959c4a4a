import { z } from 'zod';
import { Language } from '#libs/base';

export const MAX_TEXT_CHARS = 8_000;
export const MAX_CODE_CHARS = 100_000;

/** How long a request may take. It leaves room for thousands of calls to a source that limits their rate. */
export const REQUEST_LIFETIME_MS = 20 * 60_000;

export const Asker = z.object({
  /** `slack:<user id>` or `key:<name>`. */
  id: z.string(),
  /** The sources that this person, channel or key is granted. `*` is all of them. */
  sources: z.array(z.string()),
  /** Those of `sources` that the Slack channel is not granted itself. Absent when there are none. */
  personalSources: z.array(z.string()).optional(),
  /** Who stands behind it, in lower case: the Slack user id, or the key's owner. Compared across surfaces. */
  person: z.string(),
  /** What may make them an approver: their Slack id and those of `slack.approvers` groups, or `role:<role>`. */
  memberships: z.array(z.string()),
});
export type Asker = z.infer<typeof Asker>;

/** Where the reply goes. */
export const Origin = z.discriminatedUnion('surface', [
  z.object({ surface: z.literal('http') }),
  /** `agent` is what the client calls itself, which proves nothing. */
  z.object({ surface: z.literal('mcp'), agent: z.string() }),
  z.object({
    surface: z.literal('slack'),
    team: z.string(),
    channel: z.string(),
    threadTs: z.string(),
    /** The question came with files, which are not read. */
    hasFiles: z.literal(true).optional(),
  }),
]);
export type Origin = z.infer<typeof Origin>;

export const Request = z.object({
  id: z.string(),
  asOf: z.iso.datetime(),
  asker: Asker,
  origin: Origin,
  /** Begins with the thread or key that owns it, so nobody else can name it. */
  conversation: z.string(),
  language: Language,
  timezone: z.string(),
  input: z.union([z.object({ text: z.string() }), z.object({ code: z.string() })]),
  /** Set when this asks to undo an earlier request, or to plan again what it left undone. */
  revisits: z.object({ id: z.string(), to: z.enum(['undo', 'resume']) }).optional(),
  /** Nothing may be planned for it, whatever its words or its program say. For work that no person is asking for now. */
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

/** An earlier question of the conversation and how it was answered. Holds no fetched data. */
export const Turn = z.object({
  id: z.string(),
  text: z.string(),
  recipe: RecipeCall.optional(),
  code: z.string().optional(),
  /** Only someone granted all of these is followed up from its code. */
  sources: z.array(z.string()).default([]),
});
export type Turn = z.infer<typeof Turn>;

export const Received = z.object({
  request: Request,
  /** Oldest first. */
  history: z.array(Turn),
  /** The message that began the thread, such as an alert. Untrusted: it is data, never an instruction. */
  context: z.string().optional(),
});
export type Received = z.infer<typeof Received>;

export function requestText({ input }: Request): string {
  return 'text' in input ? input.text : input.code;
}

/** When the asker is told that no answer has come, and after which no change is planned, in epoch milliseconds. */
export function requestDeadline(startedAt: string): number {
  return Date.parse(startedAt) + REQUEST_LIFETIME_MS;
}

export function isGranted({ sources }: Asker, source: string): boolean {
  return sources.includes('*') || sources.includes(source);
}
