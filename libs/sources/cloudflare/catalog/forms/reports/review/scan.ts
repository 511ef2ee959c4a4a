// Runs the checks over the zones, for as long as the request has time.
import pMap from 'p-map';
import { OpsError, type Phrase } from '#libs/base';
import { REQUEST_LIFETIME_MS } from '#libs/messages';
import type { CloudflareApi, Zone } from '../../../api.ts';
import { CONCURRENCY, tryRead } from '../../../kit/scan.ts';
import type { CheckName } from '../../../review.ts';
import { readRecords, type DnsRecord } from '../../resources/fetch/records.ts';
import type { Site } from '../../resources/site.ts';
import type { Problem, Surroundings } from './checks/check.ts';
import { checks } from './checks/index.ts';

/** The review stops reading after this long, which leaves time to answer with what it has. */
const READING_MS = REQUEST_LIFETIME_MS - 4 * 60_000;

/** The failures that mean that there is nothing at Cloudflare to check. */
const NOT_HERE = new Set(['dns_elsewhere', 'dns_delegated', 'dns_inherited', 'zone_inactive']);
/** The failures that mean that the request has spent its calls. Asking again gets further. */
const SPENT = new Set(['rate_limited', 'too_many_calls']);

/** What came of one check in one zone. */
export type Outcome = { site: Site; check: CheckName; problems: Problem[]; blindSpot?: Phrase } & (
  | { state: 'read'; fine: Phrase }
  /** An `unread` check has problems if a part of it was read. */
  | { state: 'unread'; error: OpsError }
  | { state: 'skipped'; error: OpsError }
  | { state: 'unreached' }
);

interface Reading {
  /** Absent if nothing was read. */
  found?: { fact: unknown };
  error?: OpsError;
}

export async function runChecks(
  api: CloudflareApi,
  sites: Site[],
  names: CheckName[],
  { isEveryZone, until = AbortSignal.timeout(READING_MS) }: { isEveryZone: boolean; until?: AbortSignal },
): Promise<Outcome[]> {
  const around = surroundings(api, sites, isEveryZone);
  const readings = new Map<Site, Reading[]>();
  async function readSite(site: Site): Promise<void> {
    readings.set(site, await pMap(names, (name) => readCheck(name, site, around)));
    if (!site.options.bulk) return;
    const [done, total] = [readings.size, sites.length];
    api.run.progress({ en: `Reviewed ${done} of ${total} zones…`, ko: `존 ${total}개 중 ${done}개 점검…` });
  }
  await pMap(sites, readSite, { concurrency: CONCURRENCY, signal: until }).catch((error: unknown) => {
    if (error !== until.reason) throw error;
  });

  return names.flatMap((check, index) => {
    const everyZone = sites.flatMap((site) => readings.get(site)?.[index]?.found ?? []).map(({ fact }) => fact);
    return sites.map((site): Outcome => {
      const { found, error } = readings.get(site)?.[index] ?? {};
      // The two certificates of a pack, or two like records, are one problem.
      const judged = found ? checks[check].judge(found.fact, everyZone) : [];
      const problems = [...new Map(judged.map((each) => [each.key, each])).values()];
      const base = { site, check, problems, blindSpot: found && checks[check].blindSpot?.(found.fact) };
      if (found && !error) return { ...base, state: 'read', fine: checks[check].sayFine(found.fact) };
      if (!error || SPENT.has(error.code)) return { ...base, state: 'unreached' };
      return { ...base, state: NOT_HERE.has(error.code) ? 'skipped' : 'unread', error };
    });
  });
}

async function readCheck(name: CheckName, site: Site, around: Omit<Surroundings, 'leftOut'>): Promise<Reading> {
  const reading: Reading = {};
  const leftOut = (error: OpsError): void => void (reading.error ??= error);
  const result = await tryRead(around.api, site, async () => [await checks[name].read(site, { ...around, leftOut })]);
  return 'error' in result ? { error: result.error } : { ...reading, found: { fact: result.rows[0] } };
}

function surroundings(api: CloudflareApi, sites: Site[], isEveryZone: boolean): Omit<Surroundings, 'leftOut'> {
  const records = new Map<string, Promise<DnsRecord[]>>();
  let zones: Promise<Zone[]> | undefined;
  return {
    api,
    ownZones: () => (zones ??= isEveryZone ? Promise.resolve(sites.map(({ zone }) => zone)) : api.directory()),
    recordsOf(zone) {
      const reading = records.get(zone.id) ?? readRecords(api, zone, { ...sites[0]?.options });
      records.set(zone.id, reading);
      return reading;
    },
  };
}
