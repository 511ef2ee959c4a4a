// Answers the measure reader's queries from one table, for every zone of a scope or for every account.
import { OpsError } from '#libs/base';
import type { Condition } from '#libs/messages';
import type { MeasurePage, MeasureQuery, MeasureStore } from '#libs/sources/kit';
import type { NonEmpty, Owner, Page, Selection } from '../../analytics/query.ts';
import { scanAccountAnalytics, scanZoneAnalytics, type Selector } from '../../analytics/scan.ts';
import type { CloudflareApi } from '../../api.ts';
import { isBulk } from '../../kit/scan.ts';
import type { Coverage, ZoneScope } from '../../kit/scope.ts';
import type { CloudflareDataset } from '../datasets/declaration.ts';
import { zoneDimension } from '../datasets/request.ts';
import { dimensionOf, toTest } from './conditions.ts';
import { nameWhatPlanLacks } from './refusals.ts';
import { RawRow, type Part, type Table } from './table.ts';

/** The zones to read, each with the hosts that narrow it. */
export type MeasureScope = Omit<ZoneScope, 'zones'> & { zones: Owner[] };

export interface CloudflareStore extends MeasureStore {
  /** The zones that were read and that failed. Undefined for a dataset of accounts. */
  coverage(): Coverage | undefined;
}

/** Returns a test of a zone's name against the conditions that are about zones. */
export function zoneTest(where: Condition[]): (zone: string) => boolean {
  const tests = where.filter(({ field }) => field === 'zone').map((condition) => toTest(zoneDimension, condition));
  return (zone) => tests.every((test) => test(zone));
}

export function openStore(
  api: CloudflareApi,
  dataset: CloudflareDataset,
  table: Table,
  scope: MeasureScope | undefined,
): CloudflareStore {
  let coverage: Coverage | undefined;

  async function scan(selector: Selector<RawRow>, queries: MeasureQuery[]): Promise<Page<RawRow>[]> {
    if (!scope) return scanAccountAnalytics(api, selector);
    const tests = queries.map(({ where }) => zoneTest(where));
    const zones = scope.zones.filter(
      ({ name }) => !coverage?.failed.includes(name) && tests.some((test) => test(name)),
    );
    const scanned = await scanZoneAnalytics(api, { ...scope, zones }, selector);
    if (coverage && scanned.scope.failed.length > 0) throw lostZones();
    coverage ??= scanned.scope;
    return scanned.rows;
  }

  return {
    ...table,
    coverage: () => coverage,
    members: () => coverage?.zones ?? [],
    async read(queries) {
      // Queries often need the same selection, as a total and its grouping by zone do. It is then sent once.
      const uses = new Map<Selection<RawRow>, { index: number; part: Part }[]>();
      function select(zones: NonEmpty<Owner>, widestSeconds: number): Selection<RawRow>[] {
        const batch = {
          isFree: zones[0].plan === 'free',
          isBulk: !!scope && isBulk(scope),
          isAlone: scope?.zones.length === 1,
          widestSeconds,
          filters: scopeFilters(dataset, zones, scope),
        };
        const parts = queries.flatMap((query, index) =>
          table.parts(withoutZone(query), batch).map((part) => ({ index, part })),
        );
        return [...Map.groupBy(parts, ({ part }) => JSON.stringify(part.selection)).values()].flatMap((alike) =>
          alike.slice(0, 1).map(({ part }) => {
            const selection = { ...part.selection, row: RawRow };
            uses.set(selection, alike);
            return selection;
          }),
        );
      }

      const pages = await scan(
        { select, explain: (error) => nameWhatPlanLacks(dataset, error, scope?.zones ?? []) },
        queries,
      );
      const results = queries.map((query) => ({ query, admits: zoneTest(query.where), pages: [] as MeasurePage[] }));
      for (const [selection, ofSelection] of Map.groupBy(pages, (page) => page.selection)) {
        for (const [zone, own] of Map.groupBy(ofSelection, (page) => page.zone)) {
          for (const { index, part } of uses.get(selection) ?? []) {
            const result = results[index];
            if (result?.admits(zone))
              result.pages.push(...part.interpret(own).map((page) => withZone(page, zone, result.query)));
          }
        }
      }
      return results.map((result) => result.pages);
    },
  };
}

function scopeFilters(dataset: CloudflareDataset, zones: Owner[], scope: MeasureScope | undefined): object[] {
  const hosts = zones.flatMap((zone) => zone.hosts ?? []);
  const byHost =
    dataset.host && hosts.length > 0 ? [{ [`${dimensionOf(dataset, dataset.host).column}_in`]: hosts }] : [];
  return [...byHost, ...(scope?.filter ? [scope.filter] : [])];
}

export function withoutZone<Query extends Pick<MeasureQuery, 'by' | 'where'>>(query: Query): Query {
  return {
    ...query,
    by: query.by.filter((name) => name !== 'zone'),
    where: query.where.filter(({ field }) => field !== 'zone'),
  };
}

function withZone(page: MeasurePage, zone: string, { by }: MeasureQuery): MeasurePage {
  const place = by.indexOf('zone');
  const rows = place < 0 ? page.rows : page.rows.map((row) => ({ ...row, keys: row.keys.toSpliced(place, 0, zone) }));
  return { ...page, rows, member: zone };
}

/** The leaders of a ranking are read a second time. Without one zone's part, their figures would be wrong. */
function lostZones(): OpsError {
  return new OpsError(
    {
      en: 'Cloudflare stopped answering for some zones while they were being read. Try again shortly.',
      ko: '조회 도중 일부 존에 대해 Cloudflare가 응답하지 않았습니다. 잠시 후 다시 시도해 주세요.',
    },
    { code: 'cloudflare_unavailable' },
  );
}
