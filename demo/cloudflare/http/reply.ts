import type { z } from 'zod';

export interface Reply {
  status: number;
  /** A string is sent as plain text, anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export function success(result: unknown, resultInfo?: object): Reply {
  return { status: 200, body: { success: true, errors: [], messages: [], result, result_info: resultInfo } };
}

export function failure(status: number, code: number, message: string, chain?: object[]): Reply {
  const errors = [{ code, message, error_chain: chain }];
  return { status, body: { success: false, errors, messages: [], result: null } };
}

/** Ends a request with an error envelope. */
export class Refusal extends Error {
  readonly reply: Reply;

  constructor(status: number, code: number, message: string, chain?: object[]) {
    super(message);
    this.reply = failure(status, code, message, chain);
  }
}

/** Parses a body or a query, or refuses it with the route's validation code. */
export function accept<T>(schema: z.ZodType<T>, input: unknown, code: number): T {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'request'}: ${message}`);
  throw new Refusal(400, code, problems.join('; '));
}

export function found<T>(value: T | undefined, code: number, message: string): T {
  if (value === undefined) throw new Refusal(404, code, message);
  return value;
}
