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

/** An error that a route throws to answer the request in Cloudflare's JSON error format. */
export class ApiError extends Error {
  readonly reply: Reply;

  constructor(status: number, code: number, message: string, chain?: object[]) {
    super(message);
    this.reply = failure(status, code, message, chain);
  }
}

/** Parses a body or a query, or refuses it with the route's validation code. */
export function parseInput<T>(schema: z.ZodType<T>, input: unknown, code: number): T {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'request'}: ${message}`);
  throw new ApiError(400, code, problems.join('; '));
}

export function found<T>(value: T | undefined, code: number, message: string): T {
  if (value === undefined) throw new ApiError(404, code, message);
  return value;
}

interface GraphqlProblem {
  message: string;
  code?: unknown;
  path?: readonly (string | number)[];
}

/** Builds the reply to a failed GraphQL query. One error fails the whole query, and the HTTP status is still 200. */
export function graphqlFailure({ message, code, path }: GraphqlProblem, now: number): Reply {
  const extensions = { code, timestamp: new Date(now).toISOString() };
  return { status: 200, body: { data: null, errors: [{ message, path: path?.map(String) ?? null, extensions }] } };
}
