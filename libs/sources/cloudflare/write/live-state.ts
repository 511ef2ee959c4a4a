import { z } from 'zod';
import { OpsError } from '#libs/base';
import type { Instance, ReaderOptions, Run } from '#libs/sources/kit';
import { Plan, type Account, type ReadOptions } from '../catalog/api.ts';
import { isRefusal } from '../catalog/errors.ts';
import { DnsName, isWithin } from '../catalog/names.ts';
import { classify } from '../catalog/rules/index.ts';
import { createFleet, openApi } from '../read/api.ts';
import { connectionOf } from '../read/directory/instances.ts';
import { createSharedCache, type SharedCache } from '../read/directory/shared-cache.ts';
import { readList } from '../read/http/paging.ts';
import { cannot } from './procedure.ts';

const RECENT_MS = 5_000;

export const ZoneFacts = z.object({
  id: z.string(),
  name: DnsName,
  /** Null when Cloudflare does not say. Then no limit of a plan is assumed. */
  plan: Plan,
  status: z.string().catch('active'),
  paused: z.boolean().catch(false),
  type: z.string().catch('full'),
  account: z.object({ id: z.string() }),
});
export type ZoneFacts = z.infer<typeof ZoneFacts>;

/** One instance as its read token sees it. A step's arguments are claims: these tell what is so. */
export interface Site {
  /** A plan's steps share it for a few seconds. */
  zone(id: string): Promise<ZoneFacts>;
  account(id: string): Promise<Account>;
  /** With its secrets, which must be written back as they are. Undefined when there is no such thing. */
  get(path: string, jurisdiction?: string): Promise<unknown>;
  list(path: string, options?: ReadOptions): Promise<unknown[]>;
  /** The same, but a plan's steps share a list for a few seconds. Only for what a warning rests on. */
  recent(): Pick<Site, 'list'>;
  graphql(account: Account, query: string, variables: object): Promise<unknown>;
}

export function createSite(instance: Instance, options: ReaderOptions): (run: Run) => Site {
  const fleet = createFleet({ ...options, instances: [instance] });
  const connection = connectionOf(fleet.connections, instance.name);
  const recentOf = new WeakMap<Run, { zones: SharedCache<ZoneFacts>; lists: SharedCache<unknown[]> }>();

  return (run) => {
    const api = openApi(run, fleet);
    const recent = recentOf.get(run) ?? { zones: createSharedCache(RECENT_MS), lists: createSharedCache(RECENT_MS) };
    recentOf.set(run, recent);

    async function list(path: string, { query, jurisdiction }: ReadOptions = {}): Promise<unknown[]> {
      const { rows, gaps } = await readList(run, connection, classify({ path, query: { ...query, jurisdiction } }));
      // A card must not rest on part of a list.
      if (gaps[0]) throw new OpsError(gaps[0], { code: 'cloudflare_unavailable' });
      return rows;
    }

    async function get(path: string, jurisdiction?: string): Promise<unknown> {
      const verdict = classify({ path, query: { jurisdiction } });
      if (verdict.class === 'read' && verdict.read.kind === 'rest') verdict.read.unmasked = true;
      try {
        return (await connection.call(run, verdict, false)).result ?? undefined;
      } catch (error) {
        if (error instanceof OpsError && error.code === 'cloudflare_not_found') return undefined;
        throw error;
      }
    }

    async function readZone(id: string): Promise<ZoneFacts> {
      const found = await get(`/zones/${id}`);
      const zone = found === undefined ? undefined : ZoneFacts.parse(found);
      if (zone && (connection.accountId ?? zone.account.id) === zone.account.id) return zone;
      throw cannot(`This account has no zone with the id ${id}.`, `이 계정에는 ID가 ${id}인 존이 없습니다.`);
    }

    return {
      get,
      zone: (id) => recent.zones.get(id, run, () => readZone(id)),
      list,
      recent: () => ({ list: (...asked) => recent.lists.get(JSON.stringify(asked), run, () => list(...asked)) }),
      graphql: (account, query, variables) => api.graphql(account, query, variables),
      async account(id) {
        const account = (await api.accounts()).find((one) => one.id === id);
        if (account) return account;
        throw cannot(`opsgate is not set up for the account ${id}.`, `opsgate에 설정되지 않은 계정입니다: ${id}`);
      },
    };
  };
}

export function requireWithin(host: string, { name }: ZoneFacts): void {
  if (isWithin(host, name)) return;
  throw cannot(
    `${host} is not in the zone ${name}. Ask for it in its own zone.`,
    `${host} 이름은 ${name} 존에 속하지 않습니다. 해당 이름이 속한 존에서 요청해 주세요.`,
  );
}

export const isBelowEnterprise = ({ plan }: ZoneFacts): boolean => plan !== null && plan !== 'enterprise';

/** For a read that only a warning rests on, and whose permission the action does not need. An outage still throws. */
export async function ifPermitted<Value>(read: Promise<Value>): Promise<Value | undefined> {
  try {
    return await read;
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}
