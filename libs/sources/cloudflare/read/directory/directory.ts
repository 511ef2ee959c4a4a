import { z } from 'zod';
import type { Phrase } from '#libs/base';
import type { Run } from '#libs/sources/kit';
import { PlanTier, type Zone } from '../../catalog/api.ts';
import { isWithin, parseHost } from '../../catalog/names.ts';
import { classify } from '../../catalog/rules/index.ts';
import { ignoringPlan, SOURCE, type Connection } from '../http/connection.ts';
import { readList } from '../http/paging.ts';
import { readEachInstance, tryEachInstance, uniqueById } from './instances.ts';
import { createSharedCache } from './shared-cache.ts';
import { unknownZone, zoneCandidates } from './zone-names.ts';

/** How long the zone list is cached. The time is short, because a scan cannot notice that a new zone is missing. */
const LIST_TTL_MS = 60_000;
const HOST_TTL_MS = 300_000;
/** Past this many look-ups by name in one run, reading the whole list is cheaper. */
const MAX_NAME_LOOKUPS = 6;
const ZONE_ID = /^[a-f\d]{32}$/;

const ZoneRows = z.array(
  z.object({
    id: z.string(),
    name: z.string().transform(parseHost),
    status: z.string().nullish(),
    type: z.string().nullish(),
    plan: PlanTier,
    account: z.object({ id: z.string(), name: z.string().nullish() }).optional().catch(undefined),
  }),
);

interface ZoneList {
  zones: Zone[];
  gaps: Phrase[];
}

/**
 * A cache of which zones exist and which instance reaches each. Use it to find a zone, never for facts in an answer.
 */
export interface Directory {
  zones(run: Run): Promise<Zone[]>;
  instanceZones(run: Run, connection: Connection): Promise<Zone[]>;
  /** Finds the zone that holds a host name or URL. If several zones match, the longest name wins. */
  find(run: Run, name: string): Promise<Zone>;
  byId(run: Run, id: string): Promise<Zone | undefined>;
  /** Makes the next list of zones a new one. */
  forgetLists(): void;
  /** Returns an account's name, which is known only after one of the account's zones has been read. */
  accountName(id: string): string | undefined;
}

export function createDirectory(connections: Connection[]): Directory {
  const lists = createSharedCache<ZoneList>(LIST_TTL_MS);
  const hosts = createSharedCache<Zone>(HOST_TTL_MS);
  const seen = new Map<string, Zone>();
  const accountNames = new Map<string, string>();
  const lookups = new WeakMap<Run, number>();

  async function load(run: Run, connection: Connection, name?: string): Promise<ZoneList> {
    const { instance, accountId } = connection;
    const call = classify({ path: '/zones', query: { name, 'account.id': accountId } });
    // Other requests may be waiting for this load, so one request's plan must not pause it.
    const { rows, gaps } = await readList(ignoringPlan(run), connection, call);
    const zones = ZoneRows.parse(rows).map((row) => {
      const account = { instance, id: row.account?.id ?? accountId ?? '', name: row.account?.name ?? instance };
      const zone = {
        id: row.id,
        name: row.name,
        plan: row.plan ?? 'unknown',
        active: row.status === 'active',
        ...(row.type === 'partial' && { partial: true }),
        ...(row.type === 'secondary' && { secondary: true }),
        account,
      };
      seen.set(zone.id, zone);
      accountNames.set(account.id, account.name);
      return zone;
    });
    return { zones, gaps };
  }

  async function instanceZones(run: Run, connection: Connection): Promise<Zone[]> {
    const { zones, gaps } = await lists.get(connection.instance, run, () => load(run, connection));
    for (const gap of gaps) run.incomplete(gap);
    return zones;
  }

  async function zones(run: Run): Promise<Zone[]> {
    return uniqueById(
      (await readEachInstance(run, connections, (connection) => instanceZones(run, connection))).flat(),
    );
  }

  /**
   * Picks the matching zone with the longest name. A zone that is moving between accounts appears in both accounts, and
   * the active copy wins.
   */
  function longestMatch(host: string, among: Zone[]): Zone | undefined {
    return among
      .filter(({ name }) => isWithin(host, name))
      .sort((a, b) => b.name.length - a.name.length || Number(b.active) - Number(a.active))[0];
  }

  function cachedMatch(host: string): Zone | undefined {
    const listed = connections.map(({ instance }) => lists.peek(instance)?.zones);
    return listed.every((list) => list !== undefined) ? longestMatch(host, listed.flat()) : undefined;
  }

  function forgetLists(): void {
    for (const { instance } of connections) lists.forget(instance);
  }

  /** Asks Cloudflare afresh, so a zone is found as soon as it exists. */
  async function lookUp(run: Run, host: string): Promise<Zone | undefined> {
    const names = zoneCandidates(host);
    const spent = (lookups.get(run) ?? 0) + names.length;
    lookups.set(run, spent);
    const listed = spent > MAX_NAME_LOOKUPS ? longestMatch(host, await zones(run)) : undefined;
    if (listed) return listed;

    const likely = names.slice(-MAX_NAME_LOOKUPS);
    const { values } = await tryEachInstance(run, connections, (one) =>
      Promise.all(likely.map((name) => load(run, one, name))),
    );
    const found = longestMatch(
      host,
      values.flat().flatMap((list) => list.zones),
    );
    // A cached list that lacks this zone is out of date.
    if (found) forgetLists();
    return found;
  }

  async function byId(run: Run, id: string): Promise<Zone | undefined> {
    run.requireGrant(SOURCE);
    if (seen.has(id)) return seen.get(id);
    forgetLists();
    return (await zones(run)).find((zone) => zone.id === id);
  }

  async function find(run: Run, name: string): Promise<Zone> {
    run.requireGrant(SOURCE);
    const host = parseHost(name);
    async function locate(): Promise<Zone> {
      const zone = await (ZONE_ID.test(host) ? byId(run, host) : lookUp(run, host));
      if (zone) return zone;
      const all = await zones(run);
      const listed = longestMatch(host, all);
      if (listed) return listed;
      throw unknownZone(name, all);
    }
    return cachedMatch(host) ?? (host === '' ? locate() : hosts.get(host, run, locate));
  }

  return { zones, instanceZones, find, byId, forgetLists, accountName: (id) => accountNames.get(id) };
}
