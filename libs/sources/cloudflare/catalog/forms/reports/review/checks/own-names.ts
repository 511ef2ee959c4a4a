// Follows a name through our own zones, as a resolver would. It never asks the public DNS.
import { OpsError } from '#libs/base';
import type { Zone } from '../../../../api.ts';
import { dnsName, isWithin } from '../../../../names.ts';
import { findDelegation, wildcardNames } from '../../../resources/fetch/authority.ts';
import { recordName, type DnsRecord } from '../../../resources/fetch/records.ts';
import type { Surroundings } from './check.ts';

/** Resolvers give up on a longer chain of CNAMEs. */
const MAX_ALIASES = 10;

export interface Destination {
  /** `elsewhere` is a name that other servers answer for. */
  end: 'found' | 'missing' | 'loop' | 'elsewhere' | 'unread';
  /** The last name that was reached. */
  name: string;
  records: DnsRecord[];
}

/** Follows the name that a record of `home` points to. A zone on the way that cannot be read goes to `leftOut`. */
export async function follow(target: string, home: Zone, around: Surroundings): Promise<Destination> {
  let name = target;
  for (let step = 0; step < MAX_ALIASES; step++) {
    name = dnsName(name) ?? '';
    const zone = answeringZone(name, home, await around.ownZones());
    if (!zone || zone.partial) return { end: 'elsewhere', name, records: [] };
    const all = await around.recordsOf(zone).catch((error: unknown) => {
      if (!(error instanceof OpsError)) throw error;
      around.leftOut(error);
    });
    if (!all) return { end: 'unread', name, records: [] };
    const { byName, delegations } = indexOf(all);
    if (findDelegation(zone, name, delegations)) return { end: 'elsewhere', name, records: [] };

    const records = byName.get(name) ?? wildcardFor(name, zone, byName);
    const alias = records.find(({ type }) => type === 'CNAME');
    if (!alias) return { end: records.length > 0 ? 'found' : 'missing', name, records };
    name = alias.content;
  }
  return { end: 'loop', name: target, records: [] };
}

/** A zone that is not active answers nobody. Its own records are judged as they will be once it is. */
function answeringZone(name: string, home: Zone, zones: Zone[]): Zone | undefined {
  const holders = [home, ...zones].filter((zone) => (zone === home || zone.active) && isWithin(name, zone.name));
  return holders.sort((a, b) => b.name.length - a.name.length)[0];
}

/** A wildcard does not reach below a name that has records of its own. */
function wildcardFor(name: string, zone: Zone, byName: Index['byName']): DnsRecord[] {
  const nearest = wildcardNames(name, zone).find((wildcard) => byName.has(wildcard) || byName.has(wildcard.slice(2)));
  return byName.get(nearest ?? '') ?? [];
}

/** The records that the zone answers with. Those below a delegation are stored, but never served. */
export function servedRecords(zone: Zone, records: DnsRecord[]): DnsRecord[] {
  const { delegations } = indexOf(records);
  return records.filter((record) => !findDelegation(zone, recordName(record), delegations));
}

interface Index {
  byName: Map<string, DnsRecord[]>;
  delegations: DnsRecord[];
}

const indexes = new WeakMap<DnsRecord[], Index>();

export function indexOf(records: DnsRecord[]): Index {
  const index = indexes.get(records) ?? {
    byName: Map.groupBy(records, recordName),
    delegations: records.filter(({ type }) => type === 'NS'),
  };
  indexes.set(records, index);
  return index;
}
