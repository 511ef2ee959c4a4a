// Cloudflare's side of the measure reader. It chooses a table (detailed.ts, rollups.ts, levels.ts), and store.ts
// answers the reader's queries from it.
import { OpsError, type Locale, type Phrase, type Window } from '#libs/base';
import { MAX_GROUPINGS, type Form } from '#libs/messages';
import {
  isEmptyMeasure,
  measureData,
  measureRows,
  planMeasure,
  presentMeasure,
  readMeasure,
  termsOf,
  unanswerable,
  type Measured,
  type MeasureData,
  type MeasurePlan,
  type RecipeResult,
} from '#libs/sources/kit';
import type { Question } from '../../analytics/question.ts';
import type { CloudflareApi } from '../../api.ts';
import { markUnsettled } from '../../caveats.ts';
import { WindowError } from '../../errors.ts';
import type { Coverage } from '../../kit/scope.ts';
import { listed, readableName, subjectName } from '../../kit/wording.ts';
import { parseHost } from '../../names.ts';
import type { CloudflareDataset } from '../datasets/declaration.ts';
import { storage } from '../datasets/storage.ts';
import { traffic } from '../datasets/traffic.ts';
import { resolveFormScope } from '../scope.ts';
import { detailedTable, SAMPLED_LOGS } from './detailed.ts';
import { levelTable } from './levels.ts';
import { offerDailyTotals } from './refusals.ts';
import { trimToRetention } from './retention.ts';
import { openStore, zoneTest, type MeasureScope } from './store.ts';
import { trafficAttempts, type Attempt } from './traffic-tables.ts';

/** A scope of up to this many zones or hosts is said by their names. */
const MAX_NAMED = 3;

const HOST_MAY_BE_WRONG = {
  en: 'A host that does not exist, or is not proxied by Cloudflare, has no events either.',
  ko: '존재하지 않거나 Cloudflare 프록시를 거치지 않는 호스트도 이벤트가 없는 것으로 나옵니다.',
};

/** Reads a form that `checkForm` has passed. The form that comes back has the scope and window that were chosen. */
export async function readMeasureForm(
  api: CloudflareApi,
  dataset: CloudflareDataset,
  form: Form,
  locale: Locale,
  whenEmpty?: () => Promise<void>,
): Promise<RecipeResult & { data: MeasureData; form: Form }> {
  // A zone's share is its share of the fleet, so a share counts as a condition in choosing the scope.
  const scoped =
    dataset.scope && (await resolveFormScope(api, { ...form, where: [...(form.where ?? []), ...(form.share ?? [])] }));
  const scope = scoped ? { zones: await admitted(api, form, scoped.zones), host: null } : undefined;
  const { measured, coverage } = await measure(
    api,
    dataset,
    { ...form, ...(scoped && { scope: scoped.scope }) },
    scope,
  );

  if (isEmptyMeasure(measured)) await whenEmpty?.();

  const names = scope?.zones.flatMap(({ name, hosts }) => (hosts.length > 0 ? hosts : name)) ?? [];
  const isNamed = coverage?.failed.length === 0 && (names.length <= MAX_NAMED || coverage.zones.length < names.length);
  const place = isNamed ? listed(names.map(readableName)) : coverage && subjectName(coverage);
  const isOfHosts = scope?.zones.some(({ hosts }) => hosts.length > 0);
  // DNS queries are narrowed by a name, which needs no proxy.
  if (isOfHosts && dataset.host === 'host' && isEmptyMeasure(measured)) api.run.notice(HOST_MAY_BE_WRONG);
  return {
    rows: measureRows(measured),
    data: {
      ...measureData(measured),
      ...(coverage && { coverage: { read: coverage.zones, failed: coverage.failed } }),
    },
    answer: presentMeasure(measured, place, locale),
    form: measured.plan.form,
  };
}

/** Reads a form for a recipe, whose own parameters have given the zones and the window. */
export async function measureQuestion(
  api: CloudflareApi,
  dataset: CloudflareDataset,
  form: Omit<Form, 'of'>,
  { scope, window }: Question,
): Promise<Measured & { scope: Coverage; window: Window }> {
  const zones = scope.zones.map((zone) => ({ ...zone, hosts: scope.host === null ? [] : [scope.host] }));
  const { measured, coverage } = await measure(
    api,
    dataset,
    { ...form, of: dataset.name },
    { ...scope, zones },
    window,
  );
  if (!coverage) throw new Error(`${dataset.name} is not read by zone`);
  return { ...measured, scope: coverage, window: measured.plan.windows[0] };
}

async function measure(
  api: CloudflareApi,
  dataset: CloudflareDataset,
  form: Form,
  scope: MeasureScope | undefined,
  window?: Window,
): Promise<{ measured: Measured; coverage: Coverage | undefined }> {
  const replan = (changed: Form): MeasurePlan => planMeasure(dataset, changed, api.run, window);
  const attempts: Attempt[] =
    dataset.name === traffic.name && scope
      ? trafficAttempts(replan(form), scope, api.run, replan)
      : [
          {
            plan: replan(form),
            table: (dataset.name === storage.name ? levelTable : detailedTable)(dataset),
            notices: [],
          },
        ];

  async function read({ plan, table, notices }: Attempt, ...later: Attempt[]): ReturnType<typeof measure> {
    const store = openStore(api, dataset, table, scope);
    const byZone = needsZonesApart(plan, scope) && replan({ ...plan.form, by: ['zone', ...(plan.form.by ?? [])] });
    try {
      const measured = await readMeasure(api.run, byZone || plan, store);
      const coverage = store.coverage();
      for (const notice of [...notices, ...(byZone ? [ZONES_APART] : []), ...estimates(dataset, scope, coverage)])
        api.run.notice(notice);
      if (dataset.name !== storage.name) for (const each of measured.plan.windows) markUnsettled(api.run, each);
      return { measured, coverage };
    } catch (error) {
      if (!(error instanceof WindowError) || error.exceeded !== 'age') throw error;
      if (later[0]) return read(later[0], ...later.slice(1));
      // A recipe's caller gets the window that it gave, or none.
      const trimmed = !window && error.limitSeconds && trimToRetention(plan, error.limitSeconds, api.run);
      if (trimmed) {
        const result = await read({ plan: trimmed.plan, table, notices });
        api.run[trimmed.isPartial ? 'incomplete' : 'notice'](trimmed.notice);
        return result;
      }
      throw dataset.name === traffic.name && table.finestMinutes === undefined ? offerDailyTotals(error) : error;
    }
  }
  const [first, ...later] = attempts;
  if (!first) throw new Error('No table can answer the form');
  return read(first, ...later);
}

const ZONES_APART = {
  en: 'Percentiles and unique visitors cannot be merged across zones, so each zone has its own figure.',
  ko: '백분위수와 순 방문자 수는 여러 존을 합칠 수 없어 존별로 표시합니다.',
};

/** A form that chooses among its groups would mean something else with one more grouping. */
function needsZonesApart(plan: MeasurePlan, scope: MeasureScope | undefined): boolean {
  const { by = [], grain, having = [], order, top, count } = plan.form;
  const hasRoom = !by.includes('zone') && by.length + (grain ? 1 : 0) < MAX_GROUPINGS;
  const chooses = having.length > 0 || !!count || (!!grain && (!!order || !!top));
  return (scope?.zones.length ?? 0) > 1 && hasRoom && !chooses && termsOf(plan).some(({ kind }) => kind === 'whole');
}

function estimates(
  { table }: CloudflareDataset,
  scope: MeasureScope | undefined,
  coverage: Coverage | undefined,
): Phrase[] {
  const free = scope?.zones.filter(({ name, plan }) => plan === 'free' && coverage?.zones.includes(name)) ?? [];
  if (!SAMPLED_LOGS[table] || free.length === 0) return [];
  const names = listed(free.map(({ name }) => name));
  return [
    {
      en: `The Free plan has no firewall totals, so counts are estimated from the sampled event log for ${names.en}.`,
      ko: `Free 플랜에는 방화벽 집계가 없어 표본 이벤트 로그로 추정한 수치입니다: ${names.ko}`,
    },
  ];
}

/** Keeps the zones that the form's conditions admit. A mistyped zone would match nothing, and so is asked back. */
async function admitted<Zone extends { name: string }>(
  api: CloudflareApi,
  { where = [], share = [] }: Form,
  zones: Zone[],
): Promise<Zone[]> {
  const named = [...where, ...share].filter(({ field, op }) => field === 'zone' && op === 'is');
  for (const name of named.flatMap(({ values }) => values.map(String))) {
    const zone = await api.zone(name);
    if (zone.name === parseHost(name)) continue;
    throw new OpsError(
      {
        en: `${name} is not a zone. Do you mean ${zone.name}?`,
        ko: `${name}은(는) 존이 아닙니다. ${zone.name} 존인가요?`,
      },
      { code: 'zone_unknown', failure: 'clarify' },
    );
  }
  const admits = zoneTest(where);
  const kept = zones.filter(({ name }) => admits(name));
  if (kept.length > 0) return kept;
  throw unanswerable({ en: 'No zone meets the condition on zones.', ko: '존 조건에 맞는 존이 없습니다.' });
}
