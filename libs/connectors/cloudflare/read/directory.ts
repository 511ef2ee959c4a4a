import { z } from 'zod';
import { OpsError } from '#libs/errors';
import type { Phrase } from '#libs/language';
import type { Run } from '#libs/source';
import type { Account, Zone } from '../catalog/api.ts';
import { classify } from '../catalog/rules/index.ts';
import { SOURCE, type Connection } from './connection.ts';
import { fromEach, uniqueById } from './instances.ts';
import { readList } from './paging.ts';
import { createSharedCache } from './shared-cache.ts';
import { hostOf, unknownZone, zoneCandidates } from './zone-names.ts';

/** A scan cannot notice that a new zone is missing from the list, so the list is kept only briefly. */
const LIST_TTL_MS = 60_000;
const NAME_TTL_MS = 300_000;
/** Past this many look-ups by name, reading the whole list is no dearer. */
const MAX_NAME_LOOKUPS = 4;
const ZONE_ID = /^[a-f\d]{32}$/;

const AccountRow = z.object({ id: z.string(), name: z.string().nullish() });
const ZoneRow = z.object({
  id: z.string(),
  name: z.string(),
  status: z.string().nullish(),
  plan: z.object({ legacy_id: z.string() }).catch({ legacy_id: 'free' }),
  account: AccountRow.optional().catch(undefined),
});

interface Zones {
  zones: Zone[];
  gaps: Phrase[];
}

/** Which zones and accounts there are, and which instance reaches each. It remembers nothing that an answer states. */
export interface Directory {
  accounts(run: Run): Promise<Account[]>;
  /** For callers that can go on without knowing. */
  accountsOrNone(run: Run): Promise<Account[]>;
  zones(run: Run): Promise<Zone[]>;
  /** The longest zone that holds a host name or URL. */
  find(run: Run, name: string): Promise<Zone>;
  byId(run: Run, id: string): Promise<Zone | undefined>;
}

export function createDirectory(connections: Connection[]): Directory {
  const lists = createSharedCache<Zones>(LIST_TTL_MS);
  const named = createSharedCache<Zones>(NAME_TTL_MS);
  const accountLists = createSharedCache<Account[]>(NAME_TTL_MS);
  const accountNames = new Map<string, string>();
  const seen = new Map<string, Zone>();
  const active = new WeakSet<Zone>();

  function toAccount({ instance, accountId }: Connection, row?: z.infer<typeof AccountRow>): Account {
    const id = row?.id ?? accountId ?? '';
    if (row?.name) accountNames.set(id, row.name);
    return { instance, id, name: accountNames.get(id) ?? instance };
  }

  async function loadZones(run: Run, connection: Connection, name?: string): Promise<Zones> {
    const query = { name, 'account.id': connection.accountId };
    const { rows, gaps } = await readList(run, connection, classify({ path: '/zones', query }));
    const zones = z
      .array(ZoneRow)
      .parse(rows)
      .map((row) => ({ ...row, name: hostOf(row.name) }))
      .filter((row) => name === undefined || row.name === name)
      .map((row) => {
        const zone = {
          id: row.id,
          name: row.name,
          plan: row.plan.legacy_id,
          account: toAccount(connection, row.account),
        };
        seen.set(zone.id, zone);
        if (row.status === 'active') active.add(zone);
        return zone;
      });
    return { zones, gaps };
  }

  const allZones = (run: Run, connection: Connection): Promise<Zones> =>
    lists.get(connection.instance, run, () => loadZones(run, connection));

  async function zones(run: Run): Promise<Zone[]> {
    const listed = await fromEach(run, connections, (connection) => allZones(run, connection));
    for (const gap of listed.flatMap(({ gaps }) => gaps)) run.incomplete(gap);
    return uniqueById(listed.flatMap((listing) => listing.zones));
  }

  /** A miss is never remembered, so a zone is found as soon as it exists. */
  async function holders(run: Run, connection: Connection, host: string): Promise<Zone[]> {
    const candidates = zoneCandidates(host);
    const holding = (listing?: Zones): Zone[] =>
      listing?.zones.filter(({ name }) => `.${host}`.endsWith(`.${name}`)) ?? [];
    const listed = holding(lists.peek(connection.instance));
    if (listed.length > 0) return listed;

    const key = `${connection.instance} ${host}`;
    const found = await named.get(key, run, async () => {
      if (candidates.length > MAX_NAME_LOOKUPS) return { zones: holding(await loadZones(run, connection)), gaps: [] };
      const each = await Promise.all(candidates.map((name) => loadZones(run, connection, name)));
      return { zones: each.flatMap(holding), gaps: [] };
    });
    if (found.zones.length === 0) named.forget(key);
    // A list that lacks a zone which exists is out of date.
    else lists.forget(connection.instance);
    return found.zones;
  }

  async function byId(run: Run, id: string): Promise<Zone | undefined> {
    run.requireGrant(SOURCE);
    if (seen.has(id)) return seen.get(id);
    for (const { instance } of connections) lists.forget(instance);
    return (await zones(run)).find((zone) => zone.id === id);
  }

  async function accountsOf(run: Run, connection: Connection): Promise<Account[]> {
    if (connection.accountId) return [toAccount(connection)];
    return accountLists.get(connection.instance, run, async () => {
      // A token without account permissions is denied this list, or given an empty one. Its zones name their accounts.
      const { rows } = await readList(run, connection, classify({ path: '/accounts' })).catch((error: unknown) => {
        if (error instanceof OpsError && error.code === 'cloudflare_denied') return { rows: [] };
        throw error;
      });
      if (rows.length > 0) return rows.map((row) => toAccount(connection, AccountRow.parse(row)));
      const owners = uniqueById((await allZones(run, connection)).zones.map(({ account }) => account));
      if (owners.length === 0) throw noAccount();
      return owners;
    });
  }

  const accounts = async (run: Run): Promise<Account[]> =>
    uniqueById((await fromEach(run, connections, (connection) => accountsOf(run, connection))).flat());

  return {
    zones,
    byId,
    accounts,
    accountsOrNone: (run) => accounts(run).catch(() => []),
    async find(run, name) {
      const host = hostOf(name);
      const found = ZONE_ID.test(host)
        ? [await byId(run, host)].filter((zone) => zone !== undefined)
        : (await fromEach(run, connections, (connection) => holders(run, connection, host))).flat();
      // A zone that is moving between accounts is in both, and serves from the active one.
      const [zone] = found.toSorted((a, b) => b.name.length - a.name.length || +active.has(b) - +active.has(a));
      if (zone) return zone;
      const all = await zones(run);
      throw unknownZone(
        name,
        all.map((known) => known.name),
      );
    },
  };
}

function noAccount(): OpsError {
  return new OpsError(
    {
      en: "The Cloudflare token sees no account and no zone. Ask an admin to check the token's scope, or to set CLOUDFLARE_ACCOUNT_ID.",
      ko: 'Cloudflare 토큰으로 조회되는 계정과 존이 없습니다. 관리자에게 토큰 범위 확인이나 CLOUDFLARE_ACCOUNT_ID 설정을 요청하세요.',
    },
    { code: 'cloudflare_denied' },
  );
}
