// Cloudflare's part of the timeline: its audit log, the deployments of Workers and Pages, and opsgate's own writes.
import pMap from 'p-map';
import type { Window } from '#libs/base';
import type { OwnWrite, TimelineEntry, TimelineSearch } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { CONCURRENCY, leftOut, tryRead } from '../../../kit/scan.ts';
import type { ScopedZone } from '../../scope.ts';
import { newestFirst } from '../reading.ts';
import { hostsIn, listChangedApps, type ChangedApp } from './apps.ts';
import { changedSomething, mayAffect, toEntry, type Change } from './change.ts';
import { readDeployed, withDeployments } from './deployed.ts';
import { readLogs, type Logs } from './logs.ts';
import { withOwnWrites } from './own.ts';

/** How much to read. What a limit leaves out is named under the answer. */
export interface Depth {
  /** Audit entries, for each zone or account. */
  entries: number;
  /** Deployments, for each Worker or project. With 0, no deployment is read. */
  deployments: number;
  /** The calls for each zone, and for the fleet. Deployments get those that the other reads leave. */
  calls: { zone: number; fleet: number };
}

/** A report has many other things to read, so its timeline takes few calls, in three round trips. */
const FOR_REPORT: Depth = { entries: 400, deployments: 10, calls: { zone: 6, fleet: 25 } };

export interface Search {
  window: Window;
  /** Undefined for every account, with the changes that belong to no zone. */
  zones: ScopedZone[] | undefined;
  writes: OwnWrite[];
  /** Keeps only the audit entries of the person with this address. */
  email?: string | undefined;
}

export async function timelineEntries(
  api: CloudflareApi,
  { window, zones: named }: TimelineSearch,
  writes: OwnWrite[],
): Promise<TimelineEntry[]> {
  const locate = async ({ name, hosts }: { name: string; hosts: string[] }): Promise<ScopedZone> => ({
    ...(await api.zone(name)),
    hosts,
  });
  const zones = named && (await pMap(named, locate, { concurrency: CONCURRENCY }));
  const { things } = await readTimeline(api, { window, zones, writes }, FOR_REPORT);
  return things.filter(changedSomething).map(toEntry);
}

/** Reads the changes, newest first. If no audit log can be read and nothing else is found, the cause is the answer. */
export async function readTimeline(api: CloudflareApi, search: Search, depth: Depth): Promise<Logs> {
  const { window, zones } = search;
  let calls = 0;
  const counting: CloudflareApi = {
    ...api,
    list(...args) {
      calls += 1;
      return api.list(...args);
    },
  };
  const [log, apps] = await Promise.all([
    tryRead(api, null, async () => [await readLogs(counting, search, depth.entries)]),
    depth.deployments > 0 ? findApps(counting, search) : [],
  ]);
  const allowed = zones ? depth.calls.zone * zones.length : depth.calls.fleet;
  const deployments = await readDeployed(api, apps, {
    window,
    zones: zones ?? (apps.some(({ hosts }) => hosts.length > 0) ? await api.directory() : []),
    apps: Math.max(1, allowed - calls),
    deployments: depth.deployments,
  });

  const [logs] = 'rows' in log ? log.rows : [];
  const writes = search.writes.filter(({ zone }) => zones?.some(({ name }) => name === zone) ?? true);
  const joined = withDeployments(withOwnWrites(logs?.things ?? [], writes), deployments);
  const things = joined.filter((change) => isWithin(window, change.at) && isInScope(change, zones));
  if ('error' in log) {
    if (things.length === 0) throw log.error;
    api.run.incomplete(leftOut({ en: "Cloudflare's audit log", ko: 'Cloudflare 감사 로그' }, log.error));
  }
  return { accounts: new Set(), ...logs, things: newestFirst(things, ({ at }) => at) };
}

async function findApps(api: CloudflareApi, { window, zones }: Search): Promise<ChangedApp[]> {
  const accounts = zones?.map(({ account }) => account) ?? (await api.accounts());
  const owners = new Map(accounts.map((account) => [account.id, account])).values();
  const apps = (await pMap(owners, (owner) => listChangedApps(api, owner, window.from))).flat();
  if (!zones) return apps;
  return apps.map((app) => ({ ...app, hosts: hostsIn(zones, app) })).filter(({ hosts }) => hosts.length > 0);
}

function isWithin({ from, to }: Window, at: string): boolean {
  return Date.parse(at) >= Date.parse(from) && Date.parse(at) < Date.parse(to);
}

function isInScope(change: Change, zones: ScopedZone[] | undefined): boolean {
  return mayAffect(change, zones?.find(({ name }) => name === change.zone)?.hosts ?? []);
}
