// The things of the `zones` resource. Each part of a zone takes a call, which is made once and only if it is needed.
import pMap from 'p-map';
import { OpsError } from '#libs/base';
import type { Form } from '#libs/messages';
import type { Fetched, ListedField } from '#libs/sources/kit';
import type { CloudflareApi, Zone } from '../../api.ts';
import { NO_ZONES } from '../../caveats.ts';
import { byAccount, isBulk } from '../../kit/scan.ts';
import { resolveFormScope } from '../scope.ts';
import { listZones, readFromLists, readZone, type ZoneDetails } from './fetch/zones.ts';

export interface Site {
  zone: Zone;
  /** The zone's name, or the host in it whose mail records are asked about. */
  domain: string;
  options: { bulk: boolean; live?: boolean };
  /** The parts that the form's fields need. */
  needs: Set<string>;
  details(): Promise<ZoneDetails>;
  /** Reads a part the first time that it is asked for, and keeps it. */
  once<Value>(part: string, read: () => Promise<Value>): Promise<Value>;
}

export interface SiteField extends ListedField<CloudflareApi, Site> {
  /** The part of a zone that the field is read from: `dnssec`, `mail`, `settings/<id>` or a route's name. */
  needs?: string;
}

export async function fetchSites(
  api: CloudflareApi,
  form: Form,
  fields: Record<string, Pick<SiteField, 'needs' | 'values'>>,
): Promise<Fetched<Site>> {
  const { show = [], where = [], by = [], order } = form;
  const named = [...show, ...by, ...where.map(({ field }) => field), order?.by ?? ''];
  const needs = new Set(named.flatMap((name) => fields[name]?.needs ?? []));
  const { found, scope } = await (Array.isArray(form.scope) ? findNamed(api, form, needs) : findAll(api, form));

  const zones = found.map(({ zone }) => zone);
  const bulk = isBulk({ zones, host: null });
  const callsPerZone = new Set([...needs].map((part) => part.split('/')[0])).size;
  if (bulk && callsPerZone > 0) {
    await pMap(byAccount(zones), ([account, own]) => api.warnIfSlow(account, { rest: own.length * callsPerZone }));
  }
  // "Whose SPF includes this sender?" is a search by a record's content, which never comes from the snapshot.
  const live = where.some(({ field, op }) => fields[field]?.needs === 'mail' && !fields[field].values && op !== 'set');
  const readDetails = bulk ? readFromLists(api) : (zone: Zone) => readZone(api, zone, { bulk });

  const things = found.map(({ zone, domain = zone.name, details }): Site => {
    const parts = new Map<string, Promise<unknown>>();
    function once<Value>(part: string, read: () => Promise<Value>): Promise<Value> {
      if (!parts.has(part)) parts.set(part, read());
      return parts.get(part) as Promise<Value>;
    }
    return {
      zone,
      domain,
      options: { bulk, live },
      needs,
      once,
      details: async () => details ?? once('details', () => readDetails(zone)),
    };
  });
  return { things, scope, coverage: { read: [...new Set(zones.map(({ name }) => name))], failed: [] } };
}

interface Found {
  found: { zone: Zone; domain?: string; details?: ZoneDetails }[];
  scope: Form['scope'];
}

/** A host has mail records of its own. Everything else belongs to its zone. */
async function findNamed(api: CloudflareApi, form: Form, needs: Set<string>): Promise<Found> {
  const { zones, scope } = await resolveFormScope(api, form, { hosts: needs.has('mail') ? 'narrow' : 'zone' });
  const found = zones.flatMap((zone) =>
    (zone.hosts.length > 0 ? zone.hosts : [zone.name]).map((domain) => ({ zone, domain })),
  );
  return { found, scope };
}

async function findAll(api: CloudflareApi, form: Form): Promise<Found> {
  const found = await listZones(api);
  if (found.length === 0) throw new OpsError(NO_ZONES, { code: 'cloudflare_no_zones' });
  return { found, scope: form.scope ?? (found.length === 1 ? found.map(({ zone }) => zone.name) : 'all') };
}
