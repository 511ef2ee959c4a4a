// Works out who really answers for a name: this zone, a child zone, or the servers that it is delegated to.
import type { Phrase } from '#libs/base';
import type { CloudflareApi, Zone } from '../../../api.ts';
import { isWithin } from '../../../names.ts';
import { readRecords, recordName, type DnsRecord } from './records.ts';
import { readZone } from './zones.ts';

/** The point at which a zone hands a name, and all below it, to other name servers. */
export interface Delegation {
  name: string;
  name_servers: string[];
}

export async function readDelegation(
  api: CloudflareApi,
  zone: Zone,
  name: string,
  options: object,
): Promise<Delegation | undefined> {
  if (name === zone.name) return undefined;
  return findDelegation(zone, name, await readRecords(api, zone, { ...options, query: { type: 'NS' } }));
}

/**
 * Finds the delegation that covers a name. Of nested delegations the outermost counts: resolvers leave the zone there.
 */
export function findDelegation(zone: Zone, name: string, records: DnsRecord[]): Delegation | undefined {
  const above = records.filter(
    (record) => record.type === 'NS' && recordName(record) !== zone.name && isWithin(name, recordName(record)),
  );
  const [highest] = above.map(recordName).sort((a, b) => a.length - b.length);
  if (highest === undefined) return undefined;
  return {
    name: highest,
    name_servers: above.filter((one) => recordName(one) === highest).map(({ content }) => content),
  };
}

/** Whether a delegation hides a record. The zone still serves only the delegation's own NS and DS records. */
export function isShadowed(record: DnsRecord, delegation: Delegation | undefined): boolean {
  return delegation !== undefined && !(recordName(record) === delegation.name && ['NS', 'DS'].includes(record.type));
}

/** The wildcards that could answer for a name, nearest first. */
export function wildcardNames(name: string, zone: Zone): string[] {
  const labels = name.split('.');
  const depth = labels.length - zone.name.split('.').length;
  return Array.from({ length: depth }, (_, index) => ['*', ...labels.slice(index + 1)].join('.'));
}

/** Finds the zone that answers for a name: the active zone with the longest matching name, or else the nearest zone. */
export async function servingZone(api: CloudflareApi, name: string, type: string | undefined): Promise<Zone> {
  const nearest = await api.zone(name);
  const holders = [nearest, ...(await parentsOf(api, nearest))];
  // A DS record belongs to the parent's side of a delegation.
  if (type === 'DS' && name === nearest.name && holders.length > 1) holders.shift();
  for (const [index, zone] of holders.entries()) {
    const status = zone.active ? 'active' : (await readZone(api, zone, { bulk: false })).status;
    const parent = holders[index + 1];
    if (status === 'active') {
      if (parent) api.run.notice(childZone(zone, parent));
      return zone;
    }
    api.run.notice(notLive(zone, status));
  }
  return nearest;
}

/** Lists the zones that contain this zone, with the nearest parent first. */
async function parentsOf(api: CloudflareApi, { name }: Zone): Promise<Zone[]> {
  if (name.split('.').length <= 2) return [];
  const parents = (await api.directory()).filter((zone) => name.endsWith(`.${zone.name}`));
  return parents.sort((a, b) => b.name.length - a.name.length);
}

function childZone(child: Zone, parent: Zone): Phrase {
  return {
    en: `${child.name} is a zone of its own, so this comes from it and not from ${parent.name}.`,
    ko: `${child.name}은(는) 별도의 존이므로 ${parent.name}이(가) 아닌 그 존에서 조회했습니다.`,
  };
}

function notLive({ name }: Zone, status: string): Phrase {
  return {
    en: `The zone ${name} is ${status}, so resolvers do not get the records that Cloudflare holds in it.`,
    ko: `${name} 존은 활성 상태가 아니어서(${status}) 그 존에 저장된 레코드는 실제 DNS 응답에 쓰이지 않습니다.`,
  };
}

export function delegatedLine(name: string, { name: cut, name_servers }: Delegation): Phrase {
  const servers = name_servers.join(', ');
  return {
    en: `${name} is answered by other name servers: ${cut} is delegated to ${servers}.`,
    ko: `${name}의 응답은 다른 네임서버가 합니다. ${cut}이(가) ${servers}에 위임되어 있습니다.`,
  };
}

/** Says so if a zone's records are not the ones that resolvers get. */
export function noteNotLive({ run }: CloudflareApi, { name, active, partial }: Zone): void {
  if (active && !partial) return;
  run.notice({
    en: `The name servers of ${name} are not Cloudflare's, so resolvers may get other records than these.`,
    ko: `${name}의 네임서버가 Cloudflare가 아니어서 실제 DNS 응답은 여기 저장된 레코드와 다를 수 있습니다.`,
  });
}
