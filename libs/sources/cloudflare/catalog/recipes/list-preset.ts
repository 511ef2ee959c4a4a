// Makes a recipe that is a form about a resource. The list reader reads and answers it, and the recipe keeps its `data`.
import type { z } from 'zod';
import type { Form } from '#libs/messages';
import {
  parseParams,
  readListWithMatches,
  type ListedResource,
  type Match,
  type Recipe,
  type RecipeResult,
} from '#libs/sources/kit';
import type { CloudflareApi } from '../api.ts';
import { resolveScope, scopeOf, type Coverage, type ScopeParams, type ScopeRules } from '../kit/scope.ts';

interface ListPreset<Params, Thing> extends Omit<Recipe, 'params' | 'answer' | 'form'> {
  params: z.ZodType<Params>;
  resource: ListedResource<CloudflareApi, Thing>;
  /** What the recipe makes of no zone and of a host. A form would take the fleet, and narrow to the host. */
  scope: ScopeRules;
  /** Throws if the recipe does not apply to these parameters. */
  check?(params: Params): void;
  asks(params: Params): Omit<Form, 'of' | 'scope'>;
  data(matches: Match<Thing>[], scope: Coverage, params: Params): unknown;
}

export function defineListPreset<Params extends ScopeParams, Thing>(
  preset: ListPreset<Params, Thing>,
): Recipe<CloudflareApi> {
  const { name, topics, summary, example, returns, resource, scope: rules } = preset;
  function form(params: Params): Form {
    const fleet = rules.unnamed === 'all' && { scope: 'all' as const };
    return { of: resource.name, ...fleet, ...scopeOf(params), ...preset.asks(params) };
  }

  async function answer(api: CloudflareApi, given: unknown): Promise<RecipeResult> {
    const params = parseParams(preset, given);
    preset.check?.(params);
    const asked = form(params);
    if (asked.scope !== 'all') asked.scope = (await resolveScope(api, params, rules)).zones.map((zone) => zone.name);
    const { matches, data, ...result } = await readListWithMatches(api, resource, asked, api.run);
    const scope = { zones: data.coverage?.read.toSorted() ?? [], host: null, failed: data.coverage?.failed ?? [] };
    return { ...result, data: await preset.data(matches, scope, params) };
  }
  return { name, topics, summary, example, returns, params: preset.params, form, answer };
}

/** For a recipe with one row for each zone. A zone that has no row could not be read. */
export function withoutUnread(scope: Coverage, rows: { zone: string }[]): Coverage {
  const read = new Set(rows.map(({ zone }) => zone));
  const { zones = [], failed = [] } = Object.groupBy(scope.zones, (zone) => (read.has(zone) ? 'zones' : 'failed'));
  return { ...scope, zones, failed };
}
