import { z } from 'zod';
import { OpsError } from '#libs/base';
import type { Instance, ReaderOptions, Run, Sharing } from '#libs/sources/kit';
import { PlanTier, type Account, type ReadOptions } from '../catalog/api.ts';
import { isRefusal } from '../catalog/errors.ts';
import { countEvents, type CountRequest, type Counts } from '../catalog/forms/measure/counts.ts';
import { DnsName, isWithin } from '../catalog/names.ts';
import { classify } from '../catalog/rules/index.ts';
import { connectInstances, openApi } from '../read/api.ts';
import { findConnection } from '../read/directory/instances.ts';
import { createSharedCache, type SharedCache } from '../read/directory/shared-cache.ts';
import { readList } from '../read/http/paging.ts';
import { createListings } from './listings.ts';
import { impossibleChange } from './procedure.ts';

const RECENT_MS = 5_000;
/** A count is of a fixed window, so it can be kept for as long as a plan takes to draft. */
const COUNTS_MS = 10 * 60_000;

interface Caches {
  zones: SharedCache<ZoneFacts>;
  lists: SharedCache<unknown[]>;
  counts: SharedCache<Counts<string>>;
}

export const ZoneFacts = z.object({
  id: z.string(),
  name: DnsName,
  /** The zone's pricing plan. It is null when Cloudflare does not say, and then no plan's limits are assumed. */
  plan: PlanTier,
  status: z.string().catch('active'),
  paused: z.boolean().catch(false),
  type: z.string().catch('full'),
  account: z.object({ id: z.string() }),
});
export type ZoneFacts = z.infer<typeof ZoneFacts>;

/**
 * Reads an instance's current state with its read token. A step's untrusted arguments are checked against this state.
 */
export interface LiveState {
  /** Reads a zone. The result is cached for a few seconds, so that the steps of a plan share one read. */
  zone(id: string): Promise<ZoneFacts>;
  account(id: string): Promise<Account>;
  /** Reads a resource with its secrets unmasked, so they can be written back. Undefined if the resource is absent. */
  get(path: string, jurisdiction?: string): Promise<unknown>;
  list(path: string, options?: ReadOptions): Promise<unknown[]>;
  /** All of a zone's records, if the steps of a large plan share one listing of them. Otherwise undefined. */
  allRecords(zoneId: string): Promise<unknown[] | undefined>;
  /** Lists that are cached for a few seconds. Use them only for warnings, never for what the write depends on. */
  recent(): Pick<LiveState, 'list' | 'allRecords'>;
  graphql(account: Account, query: string, variables: object): Promise<unknown>;
  /** Counts a zone's events. A run reads each count once. */
  count<Kind extends string>(zoneId: string, request: CountRequest<Kind>): Promise<Counts<Kind>>;
}

export function createLiveState(
  instance: Instance,
  options: ReaderOptions,
): (run: Run, sharing?: Sharing) => LiveState {
  const connected = connectInstances({ ...options, instances: [instance] });
  const connection = findConnection(connected.connections, instance.name);
  const cachesByRun = new WeakMap<Run, Caches>();
  const openListings = createListings(connection);

  return (run, sharing) => {
    const listings = sharing && openListings(run, sharing);
    const allRecords = async (zoneId: string): Promise<unknown[] | undefined> => listings?.records(zoneId);
    // The reads for a large card are a scan: they leave room for questions, and wait for the quota rather than fail.
    const bulk = sharing === 'card';
    const api = openApi(run, connected);
    const recent = cachesByRun.get(run) ?? {
      zones: createSharedCache(RECENT_MS),
      lists: createSharedCache(RECENT_MS),
      counts: createSharedCache(COUNTS_MS),
    };
    cachesByRun.set(run, recent);

    async function list(path: string, { query, jurisdiction }: ReadOptions = {}): Promise<unknown[]> {
      const { rows, gaps } = await readList(run, connection, classify({ path, query: { ...query, jurisdiction } }), {
        bulk,
      });
      // An approval card must not be based on an incomplete list.
      if (gaps[0]) throw new OpsError(gaps[0], { code: 'cloudflare_unavailable' });
      return rows;
    }

    async function get(path: string, jurisdiction?: string): Promise<unknown> {
      const listed = await listings?.find(path);
      if (listed) return listed;
      const classified = classify({ path, query: { jurisdiction } });
      if (classified.class === 'read' && classified.read.kind === 'rest') classified.read.unmasked = true;
      try {
        return (await connection.call(run, classified, bulk)).result ?? undefined;
      } catch (error) {
        if (error instanceof OpsError && error.code === 'cloudflare_not_found') return undefined;
        throw error;
      }
    }

    async function readZone(id: string): Promise<ZoneFacts> {
      const found = await get(`/zones/${id}`);
      const facts = found === undefined ? undefined : ZoneFacts.parse(found);
      if (facts && (connection.accountId ?? facts.account.id) === facts.account.id) return facts;
      throw impossibleChange(`This account has no zone with the id ${id}.`, `이 계정에는 ID가 ${id}인 존이 없습니다.`);
    }

    const zone: LiveState['zone'] = (id) => recent.zones.get(id, run, () => readZone(id));

    async function count(zoneId: string, request: CountRequest<string>): Promise<Counts<string>> {
      const { name, plan, status, account } = await zone(zoneId);
      const owner = { instance: instance.name, id: account.id, name: instance.name };
      const counted = { id: zoneId, name, plan: plan ?? 'unknown', active: status === 'active', account: owner };
      const key = JSON.stringify([zoneId, request.dataset.name, request.kinds, request.windows]);
      return recent.counts.get(key, run, () => countEvents(api, counted, request));
    }

    return {
      get,
      zone,
      count,
      list,
      allRecords,
      recent: () => ({
        allRecords,
        list: (...asked) => recent.lists.get(JSON.stringify(asked), run, () => list(...asked)),
      }),
      graphql: (account, query, variables) => api.graphql(account, query, variables),
      async account(id) {
        const account = (await api.accounts()).find((one) => one.id === id);
        if (account) return account;
        throw impossibleChange(
          `opsgate is not set up for the account ${id}.`,
          `opsgate에 설정되지 않은 계정입니다: ${id}`,
        );
      },
    };
  };
}

export function requireWithin(host: string, { name }: ZoneFacts): void {
  if (isWithin(host, name)) return;
  throw impossibleChange(
    `${host} is not in the zone ${name}. Ask for it in its own zone.`,
    `${host} 이름은 ${name} 존에 속하지 않습니다. 해당 이름이 속한 존에서 요청해 주세요.`,
  );
}

export const isBelowEnterprise = ({ plan }: ZoneFacts): boolean => plan !== null && plan !== 'enterprise';

/**
 * Returns undefined if Cloudflare refuses the read. Use it for a read that only feeds a warning, and that needs a
 * permission the action does not need. An outage still throws.
 */
export async function ifPermitted<Value>(read: Promise<Value>): Promise<Value | undefined> {
  try {
    return await read;
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}
