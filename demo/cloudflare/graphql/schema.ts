import {
  GraphQLInputObjectType,
  GraphQLList,
  GraphQLNonNull,
  GraphQLObjectType,
  GraphQLSchema,
  type GraphQLFieldConfig,
  type GraphQLFieldConfigMap,
} from 'graphql';
import type { Account } from '../account/account.ts';
import { allows, reaches } from '../account/tokens.ts';
import type { Zone } from '../account/zones.ts';
import type { ApiCall } from '../http/route.ts';
import { datasetField, listOf, mapValues, required } from './dataset-types.ts';
import type { Dataset } from './dataset.ts';
import { ACCOUNT_DATASETS, ZONE_DATASETS } from './datasets.ts';
import { queryError } from './document.ts';
import { datasetLimits } from './limits.ts';
import { SCALARS } from './scalars.ts';

const MAX_ZONES = 10;

interface ZoneArguments {
  filter?: { zoneTag?: string | null; zoneTag_in?: string[] | null } | null;
}

function selectZones({ filter }: ZoneArguments, { account, token }: ApiCall): Zone[] {
  const readable = allows(token, 'analytics:read') ? account.zones.filter((zone) => reaches(token, zone)) : [];
  const tags = new Set(filter?.zoneTag ? [filter.zoneTag] : (filter?.zoneTag_in ?? readable.map(({ id }) => id)));
  if (tags.size > MAX_ZONES) throw queryError('too many zones requested');

  const zones = readable.filter(({ id }) => tags.has(id));
  const denied = [...tags].filter((tag) => !zones.some(({ id }) => id === tag));
  if (denied.length > 0) throw queryError(`zones [${denied.join(' ')}] are not authorized`, 'authz');
  // Cloudflare does not promise to return zones in the requested order, so a client must match them by `zoneTag`.
  return zones.sort((left, right) => left.id.localeCompare(right.id));
}

function selectAccounts(
  { filter }: { filter?: { accountTag: string } | null },
  { account, token }: ApiCall,
): Account[] {
  if (allows(token, 'analytics:read') && (filter?.accountTag ?? account.id) === account.id) return [account];
  throw queryError('not authorized for that account', 'authz');
}

function ownerFields(
  scope: 'Zone' | 'Account',
  datasets: Dataset[],
  limits: GraphQLObjectType,
): GraphQLFieldConfigMap<Zone | Account, ApiCall> {
  const byName = Object.fromEntries(datasets.map((dataset) => [dataset.name, dataset]));
  const settings = new GraphQLObjectType({
    name: `${scope}Settings`,
    fields: mapValues(byName, (dataset) => ({
      type: new GraphQLNonNull(limits),
      resolve: (owner: Zone | Account) => datasetLimits(dataset, owner),
    })),
  });
  return {
    [`${scope.toLowerCase()}Tag`]: { type: required('string'), resolve: ({ id }) => id },
    settings: { type: settings, resolve: (owner) => owner },
    ...mapValues(byName, (dataset) => datasetField(scope, dataset)),
  };
}

/** Builds a subset of Cloudflare's GraphQL schema. A query that is valid here is also valid at Cloudflare. */
export function createSchema(): GraphQLSchema {
  const whole = { type: required('int64') };
  const limits = new GraphQLObjectType({
    name: 'Settings',
    fields: {
      enabled: { type: required('bool') },
      availableFields: { type: listOf(SCALARS.string) },
      maxDuration: whole,
      maxNumberOfFields: whole,
      maxPageSize: whole,
      notOlderThan: whole,
    },
  });
  const zoneFilter = new GraphQLInputObjectType({
    name: 'ZoneFilter_InputObject',
    fields: { zoneTag: { type: SCALARS.string }, zoneTag_in: { type: new GraphQLList(required('string')) } },
  });
  const accountFilter = new GraphQLInputObjectType({
    name: 'AccountFilter_InputObject',
    fields: { accountTag: { type: required('string') } },
  });

  const zones: GraphQLFieldConfig<unknown, ApiCall> = {
    type: listOf(new GraphQLObjectType({ name: 'zone', fields: ownerFields('Zone', ZONE_DATASETS, limits) })),
    args: { filter: { type: zoneFilter } },
    resolve: (_parent, args: ZoneArguments, call) => selectZones(args, call),
  };
  const accountFields = { ...ownerFields('Account', ACCOUNT_DATASETS, limits), zones };
  const accounts: GraphQLFieldConfig<unknown, ApiCall> = {
    type: listOf(new GraphQLObjectType({ name: 'account', fields: accountFields })),
    args: { filter: { type: accountFilter } },
    resolve: (_parent, args: object, call) => selectAccounts(args, call),
  };
  const viewer = new GraphQLObjectType({ name: 'viewer', fields: { zones, accounts } });
  return new GraphQLSchema({
    query: new GraphQLObjectType({ name: 'Query', fields: { viewer: { type: viewer, resolve: () => ({}) } } }),
  });
}
