// Reads analytics for any number of zones. It batches the zones, splits a window that is too wide for their pricing
// plan, and isolates a zone that makes its batch fail.
import pMap from 'p-map';
import { OpsError } from '#libs/base';
import type { CloudflareApi, Zone } from '../api.ts';
import { markUnsettled } from '../caveats.ts';
import { WindowError, withheldField } from '../errors.ts';
import {
  byAccount,
  collectZones,
  CONCURRENCY,
  isBulk,
  scanAccounts,
  sumBy,
  trackProgress,
  tryRead,
  type ReadResult,
  type Scanned,
} from '../kit/scan.ts';
import type { ZoneScope } from '../kit/scope.ts';
import {
  ACCOUNT,
  chunks,
  halves,
  nodesPerQuery,
  partition,
  queryPages,
  type Node,
  type NonEmpty,
  type Owner,
  type Page,
  type Selection,
} from './query.ts';
import type { AnalyticsCoverage, Question } from './question.ts';
import { DAY_SECONDS, splitWindow } from './window.ts';

const ZONES_PER_QUERY = 10;
/** One denied zone fails its whole query. A scan may spend this many more queries to find such zones. */
const MAX_RETRIES = 60;
/** Failures that one zone can cause for its whole batch. */
const ZONE_FAULTS = new Set(['cloudflare_denied', 'cloudflare_not_found', 'cloudflare_plan']);

/** Reads one selection for the question's zones. */
export async function scanAnalytics<Row>(
  api: CloudflareApi,
  { scope, window }: Question,
  select: () => Omit<Selection<Row>, 'window'>,
): Promise<AnalyticsCoverage & { pages: Page<Row>[] }> {
  const own = select();
  const filter = { ...own.filter, ...(scope.host !== null && { clientRequestHTTPHost: scope.host }) };
  const selection = { ...own, window, filter: scope.filter ? { AND: [filter, scope.filter] } : filter };
  const { scope: covered, rows } = await scanZoneAnalytics(api, scope, { select: () => [selection] });
  markUnsettled(api.run, window);
  return { scope: covered, window, pages: rows };
}

export interface Selector<Row> {
  /** Chooses what to read for a batch. Its zones are all on the Free plan or none is, and likewise for their `hosts`. */
  select(zones: NonEmpty<Owner>, widestSeconds: number): Selection<Row>[];
  /** Rewords a failure for the asker. */
  explain?(error: OpsError): OpsError;
}

export async function scanZoneAnalytics<Row>(
  api: CloudflareApi,
  scope: ZoneScope,
  selector: Selector<Row>,
): Promise<Scanned<Page<Row>>> {
  const bulk = isBulk(scope);
  const read = batchReader(api, selector, bulk);
  const batches = await pMap(byAccount(scope.zones), async ([account, zones]) => {
    const own = batchZones(zones);
    if (bulk) await api.warnIfSlow(account, { graphql: sumBy(own, (batch) => queriesFor(batch, selector)) });
    return own;
  });
  const advance = trackProgress(api, scope);
  const results = await pMap(batches.flat(), (zones) => read(zones).finally(() => advance(zones.length)), {
    concurrency: CONCURRENCY,
  });
  return collectZones(api, scope, results.flat());
}

/** Reads datasets that belong to an account and not to a zone. */
export function scanAccountAnalytics<Row>(api: CloudflareApi, selector: Selector<Row>): Promise<Page<Row>[]> {
  return scanAccounts(api, async (account) => {
    const owner = { id: account.id, name: account.name, plan: ACCOUNT, active: true, account };
    const results = await batchReader(api, selector, false)([owner]);
    return results.flatMap((result) => {
      if ('error' in result) throw result.error;
      return result.rows;
    });
  });
}

function queriesFor(zones: NonEmpty<Owner>, selector: Selector<unknown>): number {
  return Math.ceil(selector.select(zones, Infinity).length / nodesPerQuery(zones));
}

function batchReader<Row>(
  api: CloudflareApi,
  selector: Selector<Row>,
  bulk: boolean,
): (zones: NonEmpty<Owner>) => Promise<ReadResult<Zone, Page<Row>>[]> {
  // The widest window that each pricing plan allows. The whole window is tried first, and a refusal gives the limit.
  const widest = new Map<string, number>();
  let retries = 0;

  function nodesFor(zones: NonEmpty<Owner>): Node<Row>[] {
    const stated = Math.min(...zones.map(({ plan }) => widest.get(plan) ?? Infinity));
    return selector.select(zones, stated).flatMap((selection) => {
      const limit = selection.daily ? Math.floor(stated / DAY_SECONDS) * DAY_SECONDS : stated;
      const slices = splitWindow(selection.window, Math.min(limit, selection.widestSeconds ?? Infinity));
      return slices.map((slice) => ({ selection, slice }));
    });
  }

  return async function read(zones): Promise<ReadResult<Zone, Page<Row>>[]> {
    const nodes = nodesFor(zones);
    const result = await tryRead(api, zones, () => queryPages(api, { zones, nodes, bulk }));
    if ('rows' in result) return zones.map((zone) => zoneResult(zone, result.rows));

    const { error } = result;
    if (error instanceof WindowError && error.exceeded === 'width') {
      const stated = error.limitSeconds ?? DAY_SECONDS;
      for (const { plan } of zones) widest.set(plan, Math.min(stated, widest.get(plan) ?? Infinity));
      if (nodesFor(zones).length > nodes.length) return read(zones);
    }
    const parts = retries < MAX_RETRIES ? divide(zones, error) : [];
    if (parts.length < 2) return zones.map((target) => ({ target, error: selector.explain?.(error) ?? error }));
    retries += parts.length;
    return (await pMap(parts, read)).flat();
  };
}

/** Groups zones into batches. Free zones have different datasets, so they never share a query with paid zones. */
function batchZones(zones: Owner[]): NonEmpty<Owner>[] {
  const byPlan = zones.toSorted((a, b) => a.plan.localeCompare(b.plan));
  const tiers = Map.groupBy(byPlan, ({ plan, hosts = [] }) => `${plan === 'free'} ${hosts.length > 0}`);
  return [...tiers.values()].flatMap((tier) => chunks(tier, ZONES_PER_QUERY));
}

/**
 * Splits a failed batch into smaller batches to retry. With fewer than two batches, the failure applies to every zone.
 */
function divide(zones: Owner[], error: OpsError): NonEmpty<Owner>[] {
  // Only Enterprise zones of one plan differ in their fields, because they buy products one by one.
  const isPlanWide = withheldField(error) !== undefined && zones.some(({ plan }) => plan !== 'enterprise');
  if (error instanceof WindowError || isPlanWide) return partition(zones, ({ plan }) => plan);
  const isNamed = ({ id }: Zone): boolean => error.message.includes(id);
  if (zones.some(isNamed) && error.code !== 'rate_limited') return partition(zones, isNamed);
  return ZONE_FAULTS.has(error.code) ? halves(zones) : [];
}

function zoneResult<Row>(target: Zone, pages: Page<Row>[]): ReadResult<Zone, Page<Row>> {
  const rows = pages.filter(({ zone }) => zone === target.name);
  if (rows.length > 0) return { target, rows };
  const [en, ko, permission] =
    target.plan === ACCOUNT ? ['account', '계정', 'Account Analytics Read'] : ['zone', '존', 'Analytics Read'];
  const reason = {
    en: `Cloudflare returned no analytics for the ${en}. Check that the token has ${permission} for it.`,
    ko: `Cloudflare가 이 ${ko}의 분석 데이터를 돌려주지 않았습니다. 토큰에 해당 ${ko}의 ${permission} 권한이 있는지 확인해 주세요.`,
  };
  return { target, error: new OpsError(reason, { code: 'cloudflare_denied' }) };
}
