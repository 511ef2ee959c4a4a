// Implements `CloudflareApi`, through which recipes read.
import { isRecord } from '#libs/base';
import type { CallClass, ReaderOptions, Run } from '#libs/sources/kit';
import type { Account, CloudflareApi, ReadOptions } from '../catalog/api.ts';
import { parseHost } from '../catalog/names.ts';
import { resourceKey } from '../catalog/rules/address.ts';
import type { Reviews } from '../catalog/review.ts';
import { classify, type Read } from '../catalog/rules/index.ts';
import { createAccounts, type Accounts } from './directory/accounts.ts';
import { createDirectory, type Directory } from './directory/directory.ts';
import { findConnection } from './directory/instances.ts';
import { recordWindows } from './graphql-notices.ts';
import { connect, NOTICEABLE_WAIT_MS, SOURCE, type Connection } from './http/connection.ts';
import { NOTICES } from './http/notices.ts';
import { readList, SMALLEST_PAGE } from './http/paging.ts';
import { createReviews } from './reviews.ts';

/** Every configured instance, with the caches that all requests share. */
export interface ConnectedInstances {
  connections: Connection[];
  directory: Directory;
  accounts: Accounts;
  reviews: Reviews;
}

export function connectInstances({ instances, ...shared }: ReaderOptions): ConnectedInstances {
  const connections = instances.map((instance) => connect(instance, shared));
  const directory = createDirectory(connections);
  return { connections, directory, accounts: createAccounts(connections, directory), reviews: createReviews(shared) };
}

export function openApi(run: Run, { connections, directory, accounts, reviews }: ConnectedInstances): CloudflareApi {
  const through = ({ instance }: Account): Connection => findConnection(connections, instance);

  /** If the program has planned to add this zone, the gate pauses it here until that step has been applied. */
  function requireZonesSettled(name = ''): void {
    const resource = resourceKey('/zones', { name: [name] });
    for (const { instance } of connections) run.pauseIfAffected({ source: SOURCE, instance }, resource);
  }

  const api: CloudflareApi = {
    run,
    reviews,
    accounts: () => accounts.all(run),
    tokens: () => accounts.onePerInstance(run),

    async directory() {
      requireZonesSettled();
      return directory.zones(run);
    },

    async zone(name) {
      requireZonesSettled(parseHost(name));
      return directory.find(run, name);
    },

    async get(account, path, options = {}) {
      return (await through(account).call(run, restCall(through(account), path, options), options.bulk ?? false))
        .result;
    },

    async list(account, path, options = {}) {
      const { rows, gaps } = await readList(run, through(account), restCall(through(account), path, options), options);
      for (const gap of gaps) run.incomplete(gap);
      return rows;
    },

    async count(account, path, options = {}) {
      const call = restCall(through(account), path, {
        ...options,
        query: { ...options.query, per_page: SMALLEST_PAGE },
      });
      const page = await through(account).call(run, call, options.bulk ?? false);
      return page.result_info?.total_count ?? (await api.list(account, path, options)).length;
    },

    async graphql(account, query, variables, { bulk = false } = {}) {
      const classified = classify({ method: 'POST', path: '/graphql', body: { query, variables } });
      const { data } = await through(account).call(run, classified, bulk);
      if (classified.class === 'read' && classified.read.kind === 'graphql') recordWindows(run, classified.read);
      return isRecord(data) ? data.viewer : undefined;
    },

    async warnIfSlow(account, calls) {
      const waitMs = await through(account).quotas.estimateMs(run, calls);
      if (waitMs >= NOTICEABLE_WAIT_MS) run.progress(NOTICES.slow(waitMs));
    },
  };
  return api;
}

function restCall({ accountId }: Connection, path: string, { query, jurisdiction }: ReadOptions): CallClass<Read> {
  // `/zones` lists every zone that the token reaches, so filter it when the instance is confined to one account.
  const scope = path === '/zones' ? { 'account.id': accountId } : {};
  return classify({ path, query: { ...scope, ...query, jurisdiction } });
}
