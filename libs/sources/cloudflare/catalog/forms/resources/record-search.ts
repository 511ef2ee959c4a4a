// Fetches the DNS records of a form. Cloudflare's filters keep the replies small, and the list reader decides the rest.
import type { Condition, Form } from '#libs/messages';
import type { Fetched } from '#libs/sources/kit';
import type { CloudflareApi, Query } from '../../api.ts';
import { readEachZone, type ScopedZone } from '../scope.ts';
import { delegatedLine, findDelegation, noteNotLive, wildcardNames } from './fetch/authority.ts';
import { canonical, readRecords, recordName, type DnsRecord } from './fetch/records.ts';

export type ZoneRecord = DnsRecord & { zone: string };

/** Finds the records that can answer in a name's place: delegations and wildcards. */
const STAND_INS = { match: 'any', type: 'NS', 'name.startswith': '*' };
/** Past this many hosts of one zone, its whole list is cheaper. */
const MAX_HOST_LOOKUPS = 3;
/** Text that Cloudflare stores as it is typed, apart from case. */
const PLAIN = /^[\w.-]+$/;
const TEXT_TESTS = ['is', 'contains', 'startsWith', 'endsWith'];

export function fetchRecords(api: CloudflareApi, form: Form): Promise<Fetched<ZoneRecord>> {
  const { where = [] } = form;
  const query = Object.fromEntries(where.flatMap(toFilter)) as Query;
  // "Does anything point at this?" is about every zone.
  const unnamed = where.some(({ field }) => field === 'content') ? 'all' : 'default';
  // People shut a server down on the strength of that answer, so it never comes from the snapshot.
  const live = where.some(({ field }) => field === 'content' || field === 'text');
  return readEachZone(
    api,
    form,
    (zone, { bulk }) => {
      const options = { bulk, live };
      if (!bulk) noteNotLive(api, zone);
      return zone.hosts.length > 0 ? readHosts(api, zone, options) : readRecords(api, zone, { ...options, query });
    },
    { unnamed },
  );
}

/** Returns a filter that lets through at least the records that meet the condition. */
function toFilter({ field, op, values: [value, ...others], not }: Condition): [string, Query[string]][] {
  if (not || value === undefined || others.length > 0 || !TEXT_TESTS.includes(op)) return [];
  const text = String(value);
  if (field === 'type') return [['type', text]];
  if (field === 'proxied') return [['proxied', text === 'on']];
  if (field === 'content' && op === 'is') {
    const target = canonical(text.replace(/^\*\./, ''));
    return /^[\w.:-]+$/.test(text) && target === text.toLowerCase().replace(/\.$/, '')
      ? [['content.contains', target]]
      : [];
  }
  // A long TXT value is stored in several strings, so Cloudflare may not find a piece of it.
  const isStoredWhole = field === 'name' || field === 'comment';
  return isStoredWhole && PLAIN.test(text) ? [[`${field}.contains`, text.replace(/\.$/, '')]] : [];
}

/**
 * Reads every record of the named hosts, whatever the conditions, so that an answer can show what is there instead. It
 * also says if a delegation or a wildcard answers for a host.
 */
async function readHosts(api: CloudflareApi, zone: ScopedZone, options: object): Promise<DnsRecord[]> {
  const { hosts } = zone;
  const queries =
    hosts.length > MAX_HOST_LOOKUPS ? [{}] : [...hosts.map((host) => ({ 'name.exact': host })), STAND_INS];
  const replies = await Promise.all(queries.map((query) => readRecords(api, zone, { ...options, query })));
  const standIns = replies.at(-1) ?? [];
  return hosts.flatMap((host, index) => {
    const own = (replies[queries.length > 1 ? index : 0] ?? []).filter((record) => recordName(record) === host);
    const delegation = findDelegation(zone, host, standIns);
    const wildcard = wildcardNames(host, zone).find((name) => standIns.some((record) => recordName(record) === name));
    if (delegation) api.run.notice(delegatedLine(host, delegation));
    else if (own.length === 0 && wildcard) {
      api.run.notice({
        en: `${host} has no record of its own, but the wildcard ${wildcard} may answer for it.`,
        ko: `${host}에는 자체 레코드가 없지만 와일드카드 ${wildcard} 레코드가 대신 응답할 수 있습니다.`,
      });
    }
    return own;
  });
}
