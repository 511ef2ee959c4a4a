// The four tools that an agent is offered, and their arguments.
import type { Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { AgentTool } from '#libs/access';
import { isTimezone, OpsError } from '#libs/base';
import { MAX_CODE_CHARS, MAX_TEXT_CHARS } from '#libs/messages';
import { parseForm, type Input } from '../requests/input.ts';

const MAX_QUERY_CHARS = 500;
/** The longest that a call waits for a reply. Clients give up on a call after a minute. */
export const MAX_WAIT_SECONDS = 50;

/** A tool call either starts a new request, or asks for the status of an earlier one. */
export type ToolCall = NewRequest | { id: string; waitSeconds: number };

export interface NewRequest {
  input: Input;
  timezone?: string | undefined;
  idempotencyKey?: string | undefined;
}

interface Definition {
  description: string;
  readOnly: boolean;
  args: z.ZodType<ToolCall>;
}

const filled = (maxChars: number): z.ZodString => z.string().trim().min(1).max(maxChars);

/** Models write null or an empty string for an argument that they mean to leave out. */
const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodPreprocess<z.ZodOptional<Schema>> =>
  z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional());

const common = {
  timezone: optional(z.string().trim().refine(isTimezone, 'Use an IANA time zone such as Asia/Seoul')).describe(
    'IANA name, for "today" and the like',
  ),
  idempotencyKey: optional(filled(200)).describe('A repeated call gives the same plan. A new value here asks anew'),
};

const DEFINITIONS: Record<AgentTool, Definition> = {
  ask: {
    description:
      'Ask about the infrastructure, or for a change, in plain English or Korean: "dns records of example.com". ' +
      'Each question stands alone. "help" lists what is answered at once. A change only returns a plan, for a person to decide.',
    readOnly: false,
    args: z
      .strictObject({
        text: optional(filled(MAX_TEXT_CHARS)),
        form: optional(z.looseObject({})).describe(
          "In place of text: a result's form, edited, or one that search describes",
        ),
        ...common,
      })
      .refine(({ text, form }) => (text === undefined) !== (form === undefined), 'Give either text or form')
      .transform(({ text, form, ...rest }) => ({
        input: text === undefined ? { form: parseForm(form) } : { text },
        ...rest,
      })),
  },
  search: {
    description:
      'Learn how to write a program for execute: the functions, forms, recipes, API routes, schemas and allowed changes that bear on a task. Call it first.',
    readOnly: true,
    args: z
      .strictObject({ query: filled(MAX_QUERY_CHARS).describe('The task, in a few words') })
      .transform(({ query }) => ({ input: { code: `return await guide(${JSON.stringify(query)});` } })),
  },
  execute: {
    description:
      'Run JavaScript in a sandbox, with the functions that search describes. Reads happen at once. ' +
      'Writes are not sent: they return as one plan, for a person to decide. Return only what you need.',
    readOnly: false,
    args: z
      .strictObject({ code: filled(MAX_CODE_CHARS).describe('The body of an async function'), ...common })
      .transform(({ code, ...rest }) => ({ input: { code }, ...rest })),
  },
  status: {
    description: 'The current result of an earlier call: whether it has finished, or what became of its plan.',
    readOnly: true,
    args: z.strictObject({
      id: filled(100).toLowerCase().describe('Of a result or a plan'),
      waitSeconds: optional(z.coerce.number().min(0).max(MAX_WAIT_SECONDS))
        .describe('How long to wait for the outcome')
        .transform((seconds) => seconds ?? 0),
    }),
  },
};

export function describeTool(name: AgentTool): Tool {
  const { description, readOnly, args } = DEFINITIONS[name];
  const { $schema: _dialect, ...schema } = z.toJSONSchema(args, { io: 'input' });
  return { name, description, inputSchema: schema as Tool['inputSchema'], annotations: { readOnlyHint: readOnly } };
}

export function parseToolCall(name: AgentTool, given: unknown): ToolCall {
  const parsed = DEFINITIONS[name].args.safeParse(given ?? {});
  if (parsed.success) return parsed.data;
  throw new OpsError(`Bad arguments for ${name}:\n${z.prettifyError(parsed.error)}`, { code: 'bad_arguments' });
}
