// Finds the Workers and Pages projects whose deployments a timeline needs, without a call for each.
import type { Account, CloudflareApi } from '../../../api.ts';
import { findUrlMentions, mayMatchUrlHost } from '../../../expressions/mentions.ts';
import { readOptionalPart } from '../../../kit/scan.ts';
import type { ScopedZone } from '../../scope.ts';
import { wentLive, type App } from '../deployments/fetch.ts';
import { listProjects } from '../pages.ts';
import type { Owned } from '../reading.ts';
import { listWorkerDomains, listWorkers } from '../workers.ts';

export type ChangedApp = Owned<App> & {
  /** When it last changed. It has no later deployment. */
  changedAt: string;
  /** The hosts that it serves. One from a route may have a `*`. */
  hosts: string[];
};

/** Lists the apps of an account that have changed since a time. A product that cannot be read is named. */
export async function listChangedApps(api: CloudflareApi, owner: Account, since: string): Promise<ChangedApp[]> {
  const isRecent = (time: string): boolean => Date.parse(time) >= Date.parse(since);
  const owned = { owner, account: owner.name };

  async function workers(): Promise<ChangedApp[]> {
    const changed = (await listWorkers(api, owner)).filter(({ modified_on }) => !modified_on || isRecent(modified_on));
    const domains = changed.length === 0 ? [] : await listWorkerDomains(api, owner);
    return changed.map(({ name, modified_on, routes }) => ({
      ...owned,
      name,
      product: 'worker',
      changedAt: modified_on ?? since,
      hosts: [
        ...(routes ?? []).flatMap(({ pattern }) => findUrlMentions(pattern).host),
        ...domains.filter(({ service }) => service === name).map(({ hostname }) => hostname),
      ],
    }));
  }

  async function pages(): Promise<ChangedApp[]> {
    return (await listProjects(api, owner)).flatMap(({ name, domains, latest_deployment, canonical_deployment }) => {
      // After a rollback, the latest deployment is not the live one.
      const changedAt = [latest_deployment, canonical_deployment].find((one) => one && wentLive(one))?.finished;
      if (!changedAt || !isRecent(changedAt)) return [];
      return { ...owned, name, product: 'pages', liveId: canonical_deployment?.id, changedAt, hosts: domains ?? [] };
    });
  }

  const found = await Promise.all([
    readOptionalPart(api, { en: 'the deployments of Workers', ko: '워커 배포' }, workers),
    readOptionalPart(api, { en: 'the deployments of Pages', ko: 'Pages 배포' }, pages),
  ]);
  return found.flatMap((apps) => apps ?? []);
}

/** Narrows an app to its hosts in these zones. It has none left if it serves none of them. */
export function hostsIn(zones: Pick<ScopedZone, 'name' | 'hosts'>[], { hosts }: ChangedApp): string[] {
  return hosts.filter((host) => zones.some((zone) => isIn(zone.name, host) && mayMatchUrlHost(host, zone.hosts)));
}

/** The zones of some hosts. A subdomain may be a zone of its own, so the longest name wins. */
export function zonesOf(hosts: string[], zones: { name: string }[]): string[] {
  const names = zones.map(({ name }) => name).sort((a, b) => b.length - a.length);
  return [...new Set(hosts.flatMap((host) => names.find((name) => isIn(name, host)) ?? []))];
}

function isIn(zone: string, host: string): boolean {
  return `.${host.toLowerCase().replace(/^\*/, '')}`.endsWith(`.${zone}`);
}
