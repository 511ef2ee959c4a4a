// Derives a dataset's GraphQL types: its result, its filter and its orderings.
import {
  GraphQLEnumType,
  GraphQLInputObjectType,
  GraphQLList,
  GraphQLNonNull,
  GraphQLObjectType,
  type GraphQLFieldConfig,
  type GraphQLInputFieldConfigMap,
  type GraphQLOutputType,
} from 'graphql';
import type { Account } from '../account/account.ts';
import type { Zone } from '../account/zones.ts';
import type { ApiCall } from '../http/route.ts';
import type { Dataset, Metric } from './dataset.ts';
import { countEvents, queryDataset, type Arguments, type Group, type Ordering } from './query.ts';
import { SCALARS, type ScalarName } from './scalars.ts';

type GroupFields = Record<string, GraphQLFieldConfig<Group, ApiCall>>;

export function mapValues<From, To>(
  record: Record<string, From>,
  map: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}

export function required(name: ScalarName): GraphQLNonNull<(typeof SCALARS)[ScalarName]> {
  return new GraphQLNonNull(SCALARS[name]);
}

export function listOf(type: GraphQLObjectType | (typeof SCALARS)[ScalarName]): GraphQLOutputType {
  return new GraphQLNonNull(new GraphQLList(new GraphQLNonNull(type)));
}

function capitalized(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

function metricType(prefix: string, { type }: Metric): GraphQLOutputType {
  if (typeof type === 'string') return required(type);
  const fields = mapValues(type.fields, (name) => ({ type: required(name) }));
  return listOf(new GraphQLObjectType({ name: prefix + type.element, fields }));
}

function resultType(name: string, { shape, dimensions, metrics }: Dataset): GraphQLObjectType {
  const columns: GroupFields = mapValues(dimensions, ({ type, read }) => ({
    type: required(type),
    resolve: ([row]) => read(row),
  }));
  if (shape === 'events') return new GraphQLObjectType({ name, fields: columns });

  const sections: Record<string, GroupFields> = {
    dimensions: columns,
    ...mapValues(metrics, (fields) =>
      mapValues(fields, (metric) => ({ type: metricType(name, metric), resolve: (group: Group) => metric.of(group) })),
    ),
  };
  const fields: GroupFields = mapValues(sections, (members, section) => ({
    type: new GraphQLObjectType({ name: name + capitalized(section), fields: members }),
    resolve: (group) => group,
  }));
  if (shape === 'counted') fields.count = { type: required('uint64'), resolve: countEvents };
  return new GraphQLObjectType({ name, fields });
}

function filterType(name: string, { dimensions }: Dataset): GraphQLInputObjectType {
  const filter: GraphQLInputObjectType = new GraphQLInputObjectType({
    name: `${name}Filter_InputObject`,
    fields() {
      const nested = { type: new GraphQLList(new GraphQLNonNull(filter)) };
      const fields: GraphQLInputFieldConfigMap = { AND: nested, OR: nested };
      for (const [field, { type }] of Object.entries(dimensions)) {
        const suffixes = [
          '',
          '_gt',
          '_geq',
          '_lt',
          '_leq',
          '_neq',
          ...(type === 'string' ? ['_like', '_notlike'] : []),
        ];
        for (const suffix of suffixes) fields[field + suffix] = { type: SCALARS[type] };
        // Cloudflare gives a list of uint8 the type `bytes`. The demo lacks that type, so it skips these filters.
        if (type === 'uint8') continue;
        for (const suffix of ['_in', '_notin']) fields[field + suffix] = { type: new GraphQLList(required(type)) };
      }
      return fields;
    },
  });
  return filter;
}

function orderType(name: string, { shape, dimensions, metrics }: Dataset): GraphQLEnumType {
  const keys: Record<string, Omit<Ordering, 'sign'>> = mapValues(dimensions, ({ read }, dimension) => ({
    dimension,
    of: ([row]) => read(row),
  }));
  if (shape === 'counted') keys.count = { of: countEvents };
  for (const [section, fields] of Object.entries(metrics)) {
    for (const [field, { type, of }] of Object.entries(fields)) {
      if (typeof type === 'string') keys[`${section}_${field}`] = { of };
    }
  }
  const values = Object.entries(keys).flatMap(([key, ordering]): [string, { value: Ordering }][] => [
    [`${key}_ASC`, { value: { ...ordering, sign: 1 } }],
    [`${key}_DESC`, { value: { ...ordering, sign: -1 } }],
  ]);
  return new GraphQLEnumType({ name: `${name}OrderBy`, values: Object.fromEntries(values) });
}

/** Builds the GraphQL field for a dataset, and the types that it needs. The types are named as Cloudflare's are. */
export function datasetField(scope: string, dataset: Dataset): GraphQLFieldConfig<Zone | Account, ApiCall> {
  const name = scope + capitalized(dataset.name);
  return {
    type: listOf(resultType(name, dataset)),
    args: {
      filter: { type: new GraphQLNonNull(filterType(name, dataset)) },
      limit: { type: required('uint64') },
      orderBy: { type: new GraphQLList(new GraphQLNonNull(orderType(name, dataset))) },
    },
    resolve: (owner, args: Arguments, call, info) => queryDataset(dataset, owner, args, call, info),
  };
}
