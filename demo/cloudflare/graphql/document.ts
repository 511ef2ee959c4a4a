import {
  GraphQLError,
  Kind,
  KnownTypeNamesRule,
  OperationTypeNode,
  TypeInfo,
  VariablesInAllowedPositionRule,
  getNullableType,
  parse,
  parseType,
  specifiedRules,
  validate,
  visit,
  visitWithTypeInfo,
  type DocumentNode,
  type GraphQLSchema,
  type VariableDefinitionNode,
} from 'graphql';

const MAX_TOKENS = 20_000;
const RULES = specifiedRules.filter((rule) => rule !== KnownTypeNamesRule && rule !== VariablesInAllowedPositionRule);

export function queryError(message: string, code?: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code } });
}

/** Gives each variable the type that is expected where it is used, because Cloudflare ignores declared types. */
function retypeVariables(schema: GraphQLSchema, document: DocumentNode): DocumentNode {
  const typeInfo = new TypeInfo(schema);
  const types = new Map<string, string>();
  visit(
    document,
    visitWithTypeInfo(typeInfo, {
      VariableDefinition: () => false,
      Variable({ name }) {
        const type = typeInfo.getInputType();
        if (type) types.set(name.value, getNullableType(type).toString());
      },
    }),
  );
  return visit(document, {
    VariableDefinition(node): VariableDefinitionNode {
      const mark = node.type.kind === Kind.NON_NULL_TYPE ? '!' : '';
      return { ...node, type: parseType(`${types.get(node.variable.name.value)}${mark}`) };
    },
  });
}

/** Parses and validates a query, or throws what Cloudflare would answer. */
export function prepareDocument(schema: GraphQLSchema, query: string): DocumentNode {
  const document = parse(query, { maxTokens: MAX_TOKENS });
  const writes = document.definitions.some(
    (node) => node.kind === Kind.OPERATION_DEFINITION && node.operation !== OperationTypeNode.QUERY,
  );
  if (writes) throw queryError('only queries are supported');

  const [problem] = validate(schema, document, RULES);
  if (problem === undefined) return retypeVariables(schema, document);
  const field = /^Cannot query field ("\w+")/.exec(problem.message)?.[1];
  throw queryError(field ? `unknown field ${field}` : `error parsing args: ${problem.message}`);
}
