// Cloudflare's published GraphQL schema, from the reference data. It is large, so a process reads it only once.
import { readFileSync } from 'node:fs';
import { buildSchema, getVariableValues, parse, validate, type GraphQLSchema } from 'graphql';

let schema: GraphQLSchema | undefined;

export function realSchema(): GraphQLSchema {
  const file = `${process.env.OPSGATE_REFERENCE_DATA}/cloudflare/graphql/schema.graphql`;
  return (schema ??= buildSchema(readFileSync(file, 'utf8'), { assumeValid: true, noLocation: true }));
}

/** What the real schema finds wrong with these bodies of requests, in their queries or their variables. */
export function schemaFaults(bodies: Iterable<{ query: string; variables }>): string[] {
  return [...Map.groupBy(bodies, ({ query }) => query)]
    .flatMap(([query, uses]) => {
      const document = parse(query);
      const { variableDefinitions } = document.definitions[0];
      const faultsIn = ({ variables }) => getVariableValues(realSchema(), variableDefinitions, variables).errors ?? [];
      return [...validate(realSchema(), document), ...uses.flatMap(faultsIn)];
    })
    .map(({ message }) => message);
}
