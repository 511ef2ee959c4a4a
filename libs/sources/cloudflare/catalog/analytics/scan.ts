// Reads one analytics dataset for any number of zones. It batches the zones, splits a window that is too wide for their
// pricing plan, and isolates a zone that makes its batch fail.
import pMap from 'p-map';
import { z } from 'zod';
import { OpsError, resolveWindow, windowParams, type Window } from '#libs/base';
import type { CloudflareApi, Zone } from '../api.ts';
import { markUnsettled } from '../caveats.ts';
import { WindowError } from '../errors.ts';
import {
  byAccount,
  collectZones,
  CONCURRENCY,
  isBulk,
  trackProgress,
  tryRead,
  type ReadResult,
} from '../kit/scan.ts';
import { resolveScope, scopeParams, type Coverage, type ZoneScope } from '../kit/scope.ts';
import { listed } from '../kit/wording.ts';
import { chunks, halves, MAX_ROWS, partition, queryPages, type NonEmpty, type Page, type Selection } from './query.ts';
import { DAY_SECONDS, splitWindow } from './window.ts';

const ZONES_PER_QUERY = 10;
/** One denied zone fails its whole query. A scan may spend this many more queries to find such zones. */
const MAX_RETRIES = 60;
/** Failures that one zone can cause for its whole batch. */
const ZONE_FAULTS = new Set(['cloudflare_denied', 'cloudflare_not_found', 'cloudflare_plan']);

const Operand = z.union([z.string().max(2048), z.number()]);
/** A caller's filter. It may have no condition on time, so the window shown is always the window that was counted. */
const Filter = z.record(
  z.string().regex(/^(?!date|AND$|OR$)\w{1,64}$/),
  z.union([Operand, z.array(Operand).min(1).max(1000)]),
  'A filter maps dimensions to values, such as {edgeResponseStatus_geq: 500}, and has no time, AND or OR.',
);

export const analyticsParams = { ...scopeParams, ...windowParams, filter: Filter.optional() };

/** The zones and the period that an analytics question is about. */
export interface Question {
  scope: ZoneScope;
  window: Window;
}

/** The zones and the period that an analytics answer covers. */
export interface AnalyticsCoverage {
  scope: Coverage;
  window: Window;
}

/**
 * Resolves the zones and period of a question. A host name narrows the figures to that host, unless `rules` say
 * otherwise.
 */
export async function resolveQuestion(
  api: CloudflareApi,
  { filter, ...params }: z.infer<z.ZodObject<typeof analyticsParams>>,
  rules: Parameters<typeof resolveScope>[2] = { hosts: 'filter' },
): Promise<Question> {
  const window = resolveWindow(params, api.run);
  return { window, scope: { ...(await resolveScope(api, params, rules)), ...(filter && { filter }) } };
}

/**
 * Reads a dataset for the question's zones. `select` chooses what to read for each batch, given whether the batch's
 * zones are on the Free plan and whether its window is split.
 */
export async function scanAnalytics<Row>(
  api: CloudflareApi,
  { scope, window }: Question,
  select: (batch: { free: boolean; split: boolean }) => Selection<Row>,
): Promise<AnalyticsCoverage & { pages: Page<Row>[] }> {
  const bulk = isBulk(scope);
  // The widest window that each pricing plan allows. The whole window is tried first, and a refusal gives the limit.
  const widest = new Map<string, number>();
  const slicesFor = (zones: Zone[]): Window[] =>
    splitWindow(window, Math.min(...zones.map(({ plan }) => widest.get(plan) ?? Infinity)));
  const conditions = scopeConditions(scope);
  let retries = 0;

  async function read(zones: NonEmpty<Zone>): Promise<ReadResult<Zone, Page<Row>>[]> {
    const slices = slicesFor(zones);
    const selection = select({ free: zones[0].plan === 'free', split: slices.length > 1 });
    const result = await tryRead(api, zones, () => queryPages(api, { zones, slices, conditions, bulk }, selection));
    if ('rows' in result) {
      if (selection.limit === undefined) markCutPages(api, result.rows);
      return zones.map((zone) => zoneResult(zone, result.rows));
    }

    const { error } = result;
    if (error instanceof WindowError && error.exceeded === 'width') {
      const stated = error.limitSeconds ?? DAY_SECONDS;
      const limit = selection.daily ? stated - (stated % DAY_SECONDS) : stated;
      for (const { plan } of zones) widest.set(plan, Math.min(limit, widest.get(plan) ?? Infinity));
      if (slicesFor(zones).length > slices.length) return read(zones);
    }
    const parts = retries < MAX_RETRIES ? divide(zones, error) : [];
    if (parts.length < 2) return zones.map((target) => ({ target, error }));
    retries += parts.length;
    return (await pMap(parts, read)).flat();
  }

  const batches = await pMap(byAccount(scope.zones), async ([account, zones]) => {
    const own = batchZones(zones);
    if (bulk) await api.warnIfSlow(account, { graphql: own.length });
    return own;
  });
  const advance = trackProgress(api, scope);
  const results = await pMap(batches.flat(), (zones) => read(zones).finally(() => advance(zones.length)), {
    concurrency: CONCURRENCY,
  });
  const scanned = await collectZones(api, scope, results.flat());
  markUnsettled(api.run, window);
  return { scope: scanned.scope, window, pages: scanned.rows };
}

function scopeConditions({ host, filter = {} }: ZoneScope): object[] {
  const conditions = [host === null ? {} : { clientRequestHTTPHost: host }, filter];
  return conditions.filter((condition) => Object.keys(condition).length > 0);
}

/** Groups zones into batches. Free zones have different datasets, so they never share a query with paid zones. */
function batchZones(zones: Zone[]): NonEmpty<Zone>[] {
  const byPlan = zones.toSorted((a, b) => a.plan.localeCompare(b.plan));
  const tiers = Map.groupBy(byPlan, ({ plan }) => plan === 'free');
  return [...tiers.values()].flatMap((tier) => chunks(tier, ZONES_PER_QUERY));
}

/**
 * Splits a failed batch into smaller batches to retry. With fewer than two batches, the failure applies to every zone.
 */
function divide(zones: Zone[], error: OpsError): NonEmpty<Zone>[] {
  if (error instanceof WindowError) return partition(zones, ({ plan }) => plan);
  const isNamed = ({ id }: Zone): boolean => error.message.includes(id);
  if (zones.some(isNamed) && error.code !== 'rate_limited') return partition(zones, isNamed);
  return ZONE_FAULTS.has(error.code) ? halves(zones) : [];
}

function zoneResult<Row>(target: Zone, pages: Page<Row>[]): ReadResult<Zone, Page<Row>> {
  const rows = pages.filter(({ zone }) => zone === target.name);
  if (rows.length > 0) return { target, rows };
  const reason = {
    en: 'Cloudflare returned no analytics for the zone. Check that the token has Analytics Read for it.',
    ko: 'Cloudflare가 이 존의 분석 데이터를 돌려주지 않았습니다. 토큰에 해당 존의 Analytics Read 권한이 있는지 확인해 주세요.',
  };
  return { target, error: new OpsError(reason, { code: 'cloudflare_denied' }) };
}

function markCutPages({ run }: CloudflareApi, pages: Page<unknown>[]): void {
  const cut = new Set(pages.filter(({ full }) => full).map(({ zone }) => zone));
  if (cut.size === 0) return;
  const names = listed([...cut]);
  const limit = MAX_ROWS.toLocaleString('en');
  run.incomplete({
    en: `Cloudflare returns at most ${limit} rows, so the figures for ${names.en} are too low. Ask for a shorter window.`,
    ko: `Cloudflare는 최대 ${limit}행만 돌려주므로 ${names.ko}의 수치가 실제보다 적습니다. 구간을 줄여서 다시 조회해 주세요.`,
  });
}
