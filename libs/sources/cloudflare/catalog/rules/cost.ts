// What a read of a watch takes of Cloudflare's quotas, and how much of them watches may have.
import type { Spending } from '#libs/messages';
import type { CloudflarePolicy } from '../policy.ts';
import type { GraphqlRead } from './graphql.ts';

export const QUOTA_NAMES = { rest: 'Cloudflare API', graphql: 'Cloudflare GraphQL' };

const WATCH_SHARE = 1 / 4;
/** The most zones in one call, and the most zones times datasets. Cloudflare publishes only the first limit. */
const PER_CALL = { zones: 10, nodes: 20 };

export function watchShare({ requestsPer5Minutes, graphqlPer5Minutes }: CloudflarePolicy): Spending {
  return {
    [QUOTA_NAMES.rest]: Math.floor(requestsPer5Minutes * WATCH_SHARE),
    [QUOTA_NAMES.graphql]: Math.floor(graphqlPer5Minutes * WATCH_SHARE),
  };
}

/** How many queries of this size fit in one call. Only queries about zones are sent together. */
export function queriesPerCall({ zoneIds, accountIds, datasets }: GraphqlRead): number {
  if (zoneIds.length === 0 || accountIds.length > 0) return 1;
  const room = Math.min(PER_CALL.zones, PER_CALL.nodes / datasets.length) / zoneIds.length;
  return Math.max(1, Math.floor(room));
}

/** A GraphQL query counts as an API call as well. */
export function costOf(read: GraphqlRead | { kind: 'rest' }): Spending {
  if (read.kind === 'rest') return { [QUOTA_NAMES.rest]: 1 };
  const part = 1 / queriesPerCall(read);
  return { [QUOTA_NAMES.rest]: part, [QUOTA_NAMES.graphql]: part };
}
