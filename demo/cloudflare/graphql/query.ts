// Answers one dataset field of a query: checks the limits, then filters, groups and sorts the rows.
import { Kind, type FieldNode, type GraphQLResolveInfo, type SelectionNode } from 'graphql';
import type { Account } from '../account/account.ts';
import type { Zone } from '../account/zones.ts';
import { compare } from '../http/listing.ts';
import type { ApiCall } from '../http/route.ts';
import { cell, type Dataset, type Row } from './dataset.ts';
import { queryError } from './document.ts';
import { timeBounds, timeWindows, filteredFields, toPredicate, type Filter } from './filter.ts';
import { countNode, enforceLimits } from './limits.ts';
import { total } from './metrics.ts';

/** The rows behind one result, which share the value of every selected dimension. A raw event is a group of one row. */
export type Group = [Row, ...Row[]];

export interface Ordering {
  /** Set when ordering by a dimension. */
  dimension?: string;
  of: (group: Group) => unknown;
  sign: 1 | -1;
}

export interface Arguments {
  filter: Filter;
  limit: number;
  orderBy?: Ordering[] | null;
}

const SCALED = ['count', 'edgeResponseBytes', 'edgeRequestBytes', 'visits'];

export function countEvents(rows: Row[]): number {
  return total(rows, 'count');
}

function fieldsUnder(parents: readonly FieldNode[], fragments: GraphQLResolveInfo['fragments']): FieldNode[] {
  const expand = (node: SelectionNode): FieldNode[] => {
    if (node.kind === Kind.FIELD) return node.name.value === '__typename' ? [] : [node];
    const fragment = node.kind === Kind.INLINE_FRAGMENT ? node : fragments[node.name.value];
    return fragment?.selectionSet.selections.flatMap(expand) ?? [];
  };
  return parents.flatMap((parent) => parent.selectionSet?.selections.flatMap(expand) ?? []);
}

function selectedFields({ fieldNodes, fragments }: GraphQLResolveInfo): { selected: string[]; groupBy: string[] } {
  const names = (nodes: FieldNode[]): string[] => [...new Set(nodes.map(({ name }) => name.value))];
  const top = fieldsUnder(fieldNodes, fragments);
  const dimensions = top.filter(({ name }) => name.value === 'dimensions');
  return {
    selected: names([...top.filter(({ selectionSet }) => !selectionSet), ...fieldsUnder(top, fragments)]),
    groupBy: names(fieldsUnder(dimensions, fragments)),
  };
}

function halved(row: Row): Row {
  const halves = SCALED.map((name) => [name, Math.ceil(Number(cell(row, name)) / 2)] as const);
  return { ...row, ...Object.fromEntries(halves) };
}

function grouped(dataset: Dataset, rows: Row[], groupBy: string[]): Group[] {
  if (dataset.shape === 'events') return rows.map((row) => [row]);
  const readers = groupBy.flatMap((name) => dataset.dimensions[name]?.read ?? []);
  const keyOf = (row: Row): string => readers.reduce((key, read) => `${key}\0${read(row)}`, '');
  return [...Map.groupBy(rows, keyOf).values()] as Group[];
}

function sorted(groups: Group[], orderBy: Ordering[]): Group[] {
  return groups
    .map((group) => ({ group, keys: orderBy.map(({ of }) => of(group)) }))
    .sort((left, right) =>
      orderBy.reduce((order, { sign }, index) => order || sign * compare(left.keys[index], right.keys[index]), 0),
    )
    .map(({ group }) => group);
}

export function queryDataset(
  dataset: Dataset,
  owner: Zone | Account,
  { filter, limit, orderBy }: Arguments,
  call: ApiCall,
  info: GraphQLResolveInfo,
): Group[] {
  countNode(call);
  const { account, now } = call;
  const { selected, groupBy } = selectedFields(info);
  const window = timeBounds(dataset, filter);
  enforceLimits(dataset, owner, { window, limit, selected, filtered: filteredFields(dataset, filter) }, now);

  const loose = orderBy?.find(({ dimension }) => dimension !== undefined && !groupBy.includes(dimension));
  if (loose && dataset.shape !== 'events') {
    throw queryError(`cannot order by ${loose.dimension}: it is neither aggregated, nor a dimension`);
  }

  const isWanted = toPredicate(dataset, filter);
  const rows = timeWindows(dataset, filter)
    .flatMap(({ since, until }) => dataset.rows(owner, { since, until: Math.min(until, now) }))
    .filter((row) => (row.arrivesAt ?? now) <= now && isWanted(row))
    .map((row) => (row.time > now - account.unsettledMs ? halved(row) : row));
  return sorted(grouped(dataset, rows, groupBy), orderBy ?? []).slice(0, limit);
}
