// Reads the audit log of every zone or account that a timeline is about.
import { formatCount } from '#libs/messages';
import type { Fetched } from '#libs/sources/kit';
import type { CloudflareApi, Zone } from '../../../api.ts';
import { scanAccounts, scanZones } from '../../../kit/scan.ts';
import { fromLog, type Change } from './change.ts';
import { entryDetail } from './entry.ts';
import { readEntries, type Search } from './log.ts';

export interface Logs extends Fetched<Change> {
  /** The ids of the accounts whose whole log was read. */
  accounts: Set<string>;
}

/**
 * Reads up to `most` entries of each zone. Without zones it reads each account, whose log has the entries of all its
 * zones and those that belong to none.
 */
export async function readLogs(
  api: CloudflareApi,
  { window, email, zones }: Pick<Search, 'window' | 'email'> & { zones: Zone[] | undefined },
  most: number,
): Promise<Logs> {
  const accounts = new Set<string>();
  let hasMore = false;

  async function read(place: Pick<Search, 'account' | 'zone' | 'bulk'>): Promise<Change[]> {
    const entries = await readEntries(api, { ...place, window, email, wanted: most + 1 });
    if (!place.zone) accounts.add(place.account.id);
    if (entries.length > most) {
      hasMore = true;
      api.run.incomplete({
        en: `Only the newest ${formatCount(most)} entries of the period were read. Ask for a shorter one to see the rest.`,
        ko: `이 기간의 최근 ${formatCount(most)}건만 읽었습니다. 나머지는 기간을 줄여서 조회해 주세요.`,
      });
    }
    return entries.slice(0, most).flatMap((entry) => {
      const { at } = entry;
      return at ? fromLog({ ...entry, at, zone: place.zone?.name ?? entry.zone, detail: entryDetail(entry) }) : [];
    });
  }

  if (!zones) {
    const things = await scanAccounts(api, (account) => read({ account }));
    return { things, hasMore, accounts };
  }
  const { scope, rows } = await scanZones(api, { zones, host: null }, (zone, { bulk }) =>
    read({ account: zone.account, zone, bulk }),
  );
  return { things: rows, hasMore, accounts, coverage: { read: scope.zones, failed: scope.failed } };
}
