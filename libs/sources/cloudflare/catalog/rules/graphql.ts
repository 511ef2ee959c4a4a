import {
  Kind,
  OperationTypeNode,
  parse,
  valueFromASTUntyped,
  type DocumentNode,
  type FieldNode,
  type OperationDefinitionNode,
  type SelectionSetNode,
} from 'graphql';
import { z } from 'zod';
import { clip, messageOf } from '#libs/base';
import { ForbiddenCall, malformed, REASONS } from '../forbidden.ts';
import { Filter, timeSpans, toNumber, type Span } from './time-filter.ts';

const MAX_BODY_LENGTH = 100_000;
const MAX_TOKENS = 15_000;
/** The most selections in a query. They are counted as fragments are expanded, so the limit also stops a cycle. */
const MAX_SELECTIONS = 2_000;
/** The most values in all of a query's arguments. A variable or fragment is counted each time it is used. */
const MAX_VALUES = 20_000;
const MAX_DEPTH = 50;
const SCOPES = new Set(['viewer', 'zones', 'accounts', 'organizations']);

/** One use of a dataset in a query. */
export interface Dataset {
  name: string;
  /** The keys that lead to the dataset's rows in the reply's `data`. */
  path: string[];
  spans: Span[];
  /** The row limit. Undefined for a total without dimensions, which is always a single row. */
  limit: number | undefined;
  orderBy: string | undefined;
}

export interface GraphqlRead {
  kind: 'graphql';
  body: { query: string; variables: Record<string, unknown> };
  zoneIds: string[];
  accountIds: string[];
  datasets: Dataset[];
}

const Body = z.object({ query: z.string(), variables: z.record(z.string(), z.unknown()).nullish() });

/** Accepts one query operation in which every dataset has a time filter, and says what it asks for. */
export function readGraphql(given: unknown): GraphqlRead {
  const parsed = Body.safeParse(given);
  if (!parsed.success) throw malformed('A GraphQL call takes a query string and an object of variables.');
  const body = { query: parsed.data.query, variables: parsed.data.variables ?? {} };
  valueCounter()(body.variables);
  if (JSON.stringify(body).length > MAX_BODY_LENGTH) {
    throw malformed(`A GraphQL query and its variables have at most ${MAX_BODY_LENGTH} characters.`);
  }

  const document = parseDocument(body.query);
  const operation = soleQuery(document);
  const variables = { ...variableDefaults(operation), ...body.variables };
  const fieldsOf = fieldReader(document);
  const count = valueCounter();
  const read: GraphqlRead = { kind: 'graphql', body, zoneIds: [], accountIds: [], datasets: [] };

  function walk(selections: SelectionSetNode | undefined, parent: string[]): void {
    for (const field of fieldsOf(selections)) {
      const name = field.name.value;
      const path = [...parent, field.alias?.value ?? name];
      const { filter, limit, orderBy } = Object.fromEntries(
        (field.arguments ?? []).map((argument) => [
          argument.name.value,
          valueFromASTUntyped(argument.value, variables),
        ]),
      );
      count([filter, orderBy]);
      if (SCOPES.has(name)) {
        read.zoneIds.push(...filterTags(filter, 'zoneTag'));
        read.accountIds.push(...filterTags(filter, 'accountTag'));
        walk(field.selectionSet, path);
      } else if (parent.length > 1 && field.selectionSet && name !== 'settings') {
        const isTotal =
          name.endsWith('Groups') && !fieldsOf(field.selectionSet).some((inner) => inner.name.value === 'dimensions');
        read.datasets.push({
          name,
          path,
          spans: boundedSpans(filter, name),
          limit: isTotal ? undefined : toNumber(limit),
          orderBy: strings(orderBy)[0],
        });
      }
    }
  }
  walk(operation.selectionSet, []);
  return { ...read, zoneIds: [...new Set(read.zoneIds)], accountIds: [...new Set(read.accountIds)] };
}

function parseDocument(query: string): DocumentNode {
  try {
    return parse(query, { maxTokens: MAX_TOKENS, noLocation: true });
  } catch (error) {
    throw malformed(`The GraphQL does not parse. ${clip(messageOf(error), 200)}`);
  }
}

function soleQuery(document: DocumentNode): OperationDefinitionNode {
  const queries = document.definitions
    .filter(({ kind }) => kind !== Kind.FRAGMENT_DEFINITION)
    .map((definition) => {
      if (definition.kind === Kind.OPERATION_DEFINITION && definition.operation === OperationTypeNode.QUERY) {
        return definition;
      }
      throw new ForbiddenCall(REASONS.mutation);
    });
  if (!queries[0] || queries.length > 1) throw malformed('Send exactly one GraphQL query in a call.');
  return queries[0];
}

function variableDefaults({ variableDefinitions = [] }: OperationDefinitionNode): Record<string, unknown> {
  return Object.fromEntries(
    variableDefinitions.map(({ variable, defaultValue }) => [
      variable.name.value,
      defaultValue && valueFromASTUntyped(defaultValue),
    ]),
  );
}

function fieldReader(document: DocumentNode): (selections: SelectionSetNode | undefined) => FieldNode[] {
  const fragments = new Map(
    document.definitions
      .filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION)
      .map(({ name, selectionSet }) => [name.value, selectionSet]),
  );
  let seen = 0;
  return (selections) => {
    const fields: FieldNode[] = [];
    const pending = [...(selections?.selections ?? [])];
    for (const selection of pending) {
      if (++seen > MAX_SELECTIONS) throw malformed(`A GraphQL query selects at most ${MAX_SELECTIONS} fields.`);
      if (selection.kind === Kind.FIELD) fields.push(selection);
      else if (selection.kind === Kind.INLINE_FRAGMENT) pending.push(...selection.selectionSet.selections);
      else pending.push(...(fragments.get(selection.name.value)?.selections ?? []));
    }
    return fields;
  };
}

function valueCounter(): (value: unknown) => void {
  let seen = 0;
  return function count(value: unknown, depth = 0): void {
    if (++seen > MAX_VALUES || depth > MAX_DEPTH) {
      throw malformed(`GraphQL filters hold at most ${MAX_VALUES} values, ${MAX_DEPTH} levels deep.`);
    }
    if (typeof value === 'object' && value) for (const item of Object.values(value)) count(item, depth + 1);
  };
}

function boundedSpans(filter: unknown, dataset: string): Span[] {
  const spans = timeSpans(filter, dataset);
  if (spans.length === 0) throw malformed(`The time filter of ${dataset} selects nothing. Check its start and end.`);
  if (spans.some(({ from }) => from === -Infinity)) {
    throw malformed(`${dataset} needs a time filter with a start, such as datetime_geq and datetime_lt, or date_geq.`);
  }
  return spans;
}

function filterTags(filter: unknown, tag: string): string[] {
  const conditions = Filter.parse(filter);
  const nested = [conditions.AND, conditions.OR].flat().filter(Boolean);
  return [
    ...strings([conditions[tag], conditions[`${tag}_in`]].flat()),
    ...nested.flatMap((one) => filterTags(one, tag)),
  ];
}

function strings(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}
