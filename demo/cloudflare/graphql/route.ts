import { GraphQLError, executeSync, type DocumentNode, type GraphQLSchema } from 'graphql';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { graphqlFailure, type Reply } from '../http/reply.ts';
import type { ApiCall, Route } from '../http/route.ts';
import { prepareDocument, queryError } from './document.ts';
import { createSchema } from './schema.ts';

const Body = z.object({
  query: z.string().min(1),
  variables: z.record(z.string(), z.unknown()).nullish(),
  operationName: z.string().nullish(),
});

let schema: GraphQLSchema | undefined;
const documents = new LRUCache<string, DocumentNode>({ maxSize: 200_000, sizeCalculation: (_, query) => query.length });

function run(call: ApiCall): unknown {
  const body = Body.safeParse(call.body);
  if (!body.success) throw queryError('the request must hold a query, and its variables as an object');
  const { query, variables, operationName } = body.data;

  schema ??= createSchema();
  const document = documents.get(query) ?? prepareDocument(schema, query);
  documents.set(query, document);

  const result = executeSync({ schema, document, operationName, variableValues: variables, contextValue: call });
  const [error] = result.errors ?? [];
  if (error === undefined) return result.data;
  throw error.path ? error : queryError(`error parsing args: ${error.message}`);
}

export const graphqlRoute: Route = {
  method: 'POST',
  path: '/graphql',
  handle(call): Reply {
    try {
      return { status: 200, body: { data: run(call), errors: null } };
    } catch (error) {
      if (!(error instanceof GraphQLError)) throw error;
      return graphqlFailure({ message: error.message, path: error.path, code: error.extensions.code }, call.now);
    }
  },
};
