import { GraphQLError } from 'graphql';
import type { Reply } from '../http/reply.ts';

interface Problem {
  message: string;
  code?: unknown;
  path?: readonly (string | number)[];
}

export function queryError(message: string, code?: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code } });
}

/** One fault loses the whole query, and arrives in an HTTP 200. */
export function graphqlFailure({ message, code, path }: Problem, now: number): Reply {
  const extensions = { code, timestamp: new Date(now).toISOString() };
  return { status: 200, body: { data: null, errors: [{ message, path: path?.map(String) ?? null, extensions }] } };
}
