// Reads Cloudflare's audit log, which has two versions. The second is the main one, and the first fills its gaps.
import { z } from 'zod';
import type { Window } from '#libs/base';
import { formatCount } from '#libs/messages';
import { isoFromMillis } from '#libs/sources/kit';
import type { Account, CloudflareApi, Zone } from '../../../api.ts';
import { Entry, OldEntry } from './entry.ts';
import { parse } from '../../../kit/parse.ts';
import { fallBackOn, readOptionalPart } from '../../../kit/scan.ts';

/** The second version of the log holds nothing from before February 2026. */
const SECOND_VERSION_FROM = '2026-03-01';
const ABSENT = ['cloudflare_not_found', 'cloudflare_retired'];
/** How far apart the two versions may date one change. */
const SKEW_MS = 5_000;
/** How many first-version entries to read for each entry to match. That version has entries that the second lacks. */
const OLD_ENTRIES_PER_ENTRY = 2;

export interface Search {
  account: Account;
  window: Window;
  wanted: number;
  /** The zone to search, or undefined to search the whole account. */
  zone?: Zone | undefined;
  /** Keeps only the entries of the person with this address. */
  email?: string | undefined;
  bulk?: boolean;
}

/** Reads the newest entries: at least `wanted`, if the window has that many. */
export function readEntries(api: CloudflareApi, search: Search): Promise<Entry[]> {
  if (search.window.from < SECOND_VERSION_FROM) return searchOldLog(api, search);
  const entries = searchLog(api, search).then((found) => withEarlierValues(api, search, found));
  return fallBackOn(ABSENT, entries, () => searchOldLog(api, search));
}

function list(
  api: CloudflareApi,
  route: string,
  { account, window, wanted, bulk = false }: Search,
  filter: object,
): Promise<unknown[]> {
  const query = { since: window.from, before: window.to, direction: 'desc', ...filter };
  return api.list(account, `/accounts/${account.id}/${route}`, { query, limit: wanted, bulk });
}

async function searchOldLog(api: CloudflareApi, search: Search): Promise<Entry[]> {
  const name = search.zone?.name;
  const entries = parse(
    z.array(OldEntry),
    await list(api, 'audit_logs', search, { 'zone.name': name, 'actor.email': search.email }),
  );
  return entries.map((entry) => ({ ...entry, zone: entry.zone ?? name ?? null }));
}

async function searchLog(api: CloudflareApi, search: Search): Promise<Entry[]> {
  const { zone, wanted } = search;
  const entries = parse(
    z.array(Entry),
    await list(api, 'logs/audit', search, { zone_id: zone?.id, actor_email: search.email }),
  );
  // Cloudflare's SDK does not list the zone filter, so the entries are filtered again here.
  const found = entries.filter((entry) => !zone || entry.zone_id === zone.id || entry.zone === zone.name);
  if (entries.length >= wanted && found.length < wanted) {
    api.run.incomplete({
      en: `Only the account's newest ${formatCount(entries.length)} entries were searched. Name an earlier period to see older ones.`,
      ko: `계정의 최근 ${formatCount(entries.length)}건만 검색했습니다. 더 오래된 기록은 기간을 지정해 조회해 주세요.`,
    });
  }
  return found;
}

/** Adds `before` to entries of the second version, from the first version, which alone has it. */
async function withEarlierValues(api: CloudflareApi, search: Search, entries: Entry[]): Promise<Entry[]> {
  const times = entries.flatMap(({ action, at }) =>
    at && (action === 'update' || action === 'delete') ? Date.parse(at) : [],
  );
  if (times.length === 0) return entries;
  const window = { from: isoFromMillis(Math.min(...times) - SKEW_MS), to: isoFromMillis(Math.max(...times) + SKEW_MS) };
  const older = await readOptionalPart(api, { en: 'the values before each change', ko: '변경 전 값' }, () =>
    fallBackOn(ABSENT, searchOldLog(api, { ...search, window, wanted: search.wanted * OLD_ENTRIES_PER_ENTRY }), () =>
      Promise.resolve([]),
    ),
  );
  const byResource = Map.groupBy(older ?? [], ({ resource_id }) => resource_id);
  return entries.map((entry) => ({
    ...entry,
    before: findInOldLog(entry, byResource.get(entry.resource_id) ?? [])?.before ?? null,
  }));
}

/** Finds the first version's entry for a change. If several are near in time and no id matches, it picks none. */
function findInOldLog(entry: Entry, ofResource: Entry[]): Entry | undefined {
  if (entry.resource_id === null) return undefined;
  const near = ofResource.filter(
    ({ resource, at }) =>
      resource === entry.resource && Math.abs(Date.parse(at ?? '') - Date.parse(entry.at ?? '')) <= SKEW_MS,
  );
  return near.length === 1 ? near[0] : near.find(({ id }) => id !== null && id === entry.id);
}
