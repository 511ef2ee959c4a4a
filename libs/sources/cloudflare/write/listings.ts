// The listings that the steps of a large plan share: the account's zones, and each zone's records. One listing answers
// what would otherwise be several reads for each step. Whatever a listing lacks is read by itself.
import { isRecord } from '#libs/base';
import type { Run, Sharing } from '#libs/sources/kit';
import { classify } from '../catalog/rules/index.ts';
import { createSharedCache, type SharedCache } from '../read/directory/shared-cache.ts';
import type { Connection } from '../read/http/connection.ts';
import { MASK } from '../catalog/mask.ts';
import { readList } from '../read/http/paging.ts';

/** A zone's name, plan and status rarely change, and no write overwrites them. */
const ZONES_MS = 60_000;
/** How old a listing of records may be. Those for a card are all checked again before their writes. */
const RECORDS_MS: Record<Sharing, number> = { card: 10 * 60_000, wave: 2_000 };
/** A run reads this many zones one by one before it lists them all, which takes a call for every 50. */
const FEW_ZONES = 3;

const ZONE_PATH = /^\/zones\/(\w+)$/;
const RECORD_PATH = /^\/zones\/(\w+)\/dns_records\/(\w+)$/;

/** `rows` is absent if the list could not be read whole. */
interface Listing {
  rows: unknown[] | undefined;
  byId: Map<unknown, unknown>;
}

interface Listings {
  records(zoneId: string): Promise<unknown[] | undefined>;
  /** The zone or record at a path, if a listing may answer for it. */
  find(path: string): Promise<unknown>;
}

export function createListings(connection: Connection): (run: Run, sharing: Sharing) => Listings {
  const zones = createSharedCache<Listing>(ZONES_MS);
  const byRun = new WeakMap<Run, { records: SharedCache<Listing>; zoneIds: Set<string> }>();

  return (run, sharing) => {
    const own = byRun.get(run) ?? { records: createSharedCache<Listing>(RECORDS_MS[sharing]), zoneIds: new Set() };
    byRun.set(run, own);

    const listed = (cache: SharedCache<Listing>, path: string, query = {}): Promise<Listing> =>
      cache.get(path, run, async () => {
        const { rows, gaps } = await readList(run, connection, classify({ path, query }), { bulk: sharing === 'card' });
        const byId = new Map(rows.filter(isRecord).map((row) => [row.id, row]));
        return { rows: gaps.length > 0 ? undefined : rows, byId };
      });
    const records = (zoneId: string): Promise<Listing> => listed(own.records, `/zones/${zoneId}/dns_records`);

    async function findZone(id: string): Promise<unknown> {
      if (own.zoneIds.add(id).size <= FEW_ZONES) return zones.peek('/zones')?.byId.get(id);
      return (await listed(zones, '/zones', { 'account.id': connection.accountId })).byId.get(id);
    }

    async function findRecord(zoneId: string, id: string): Promise<unknown> {
      const row = (await records(zoneId)).byId.get(id);
      // A list masks the secrets in comments, and a step needs them whole.
      return row && !JSON.stringify(row).includes(MASK) ? row : undefined;
    }

    return {
      records: async (zoneId) => (await records(zoneId)).rows,
      async find(path) {
        const [, id] = ZONE_PATH.exec(path) ?? [];
        if (id) return findZone(id);
        const [, zoneId, recordId] = RECORD_PATH.exec(path) ?? [];
        return zoneId && recordId && sharing === 'card' ? findRecord(zoneId, recordId) : undefined;
      },
    };
  };
}
