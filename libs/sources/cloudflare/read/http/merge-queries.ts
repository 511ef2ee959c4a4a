// Makes one GraphQL query of several, by giving the variables and the top fields of each a prefix of its own.
import { Kind, OperationTypeNode, parse, print, visit, type NameNode, type OperationDefinitionNode } from 'graphql';
import { isRecord } from '#libs/base';
import type { GraphqlRead } from '../../catalog/rules/index.ts';

const prefixOf = (index: number): string => `q${index}_`;

/** Fragments would need prefixes too. Only programs use them, so such a query is simply sent alone. */
export const canMerge = ({ body }: GraphqlRead): boolean => !body.query.includes('...');

export function mergeQueries(reads: GraphqlRead[]): GraphqlRead {
  const operations = reads.map(({ body }, index) => prefixed(body.query, prefixOf(index)));
  const query = print({
    kind: Kind.OPERATION_DEFINITION,
    operation: OperationTypeNode.QUERY,
    variableDefinitions: operations.flatMap(({ variableDefinitions = [] }) => variableDefinitions),
    selectionSet: {
      kind: Kind.SELECTION_SET,
      selections: operations.flatMap(({ selectionSet }) => selectionSet.selections),
    },
  });
  const variables = reads.flatMap(({ body }, index) =>
    Object.entries(body.variables).map(([name, value]) => [prefixOf(index) + name, value] as const),
  );
  const zoneIds = reads.flatMap((read) => read.zoneIds);
  const body = { query, variables: Object.fromEntries(variables) };
  return { kind: 'graphql', body, zoneIds, accountIds: [], datasets: [] };
}

/** The `data` that one of the merged queries would have got by itself. */
export function partOf(data: unknown, index: number): Record<string, unknown> {
  const prefix = prefixOf(index);
  const own = Object.entries(isRecord(data) ? data : {}).filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(own.map(([name, value]) => [name.slice(prefix.length), value]));
}

function prefixed(query: string, prefix: string): OperationDefinitionNode {
  const rename = (name: NameNode): NameNode => ({ ...name, value: prefix + name.value });
  const document = visit(parse(query, { noLocation: true }), {
    Variable: { leave: (node) => ({ ...node, name: rename(node.name) }) },
  });
  const operation = document.definitions.find((each) => each.kind === Kind.OPERATION_DEFINITION);
  if (!operation) throw new Error('A classified query has one operation');
  const selections = operation.selectionSet.selections.map((field) =>
    field.kind === Kind.FIELD ? { ...field, alias: rename(field.alias ?? field.name) } : field,
  );
  return { ...operation, selectionSet: { ...operation.selectionSet, selections } };
}
