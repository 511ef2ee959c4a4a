// Turns a form's scope into the zones to read, and the hosts that narrow them.
import { domainToUnicode } from 'node:url';
import pMap from 'p-map';
import { OpsError } from '#libs/base';
import { isUsualHost } from '#libs/forms';
import type { Form } from '#libs/messages';
import type { Fetched } from '#libs/sources/kit';
import type { CloudflareApi, Zone } from '../api.ts';
import { CONCURRENCY, scanZones, type ReadOptional } from '../kit/scan.ts';
import { everyZone, notApplicable, noteDefaultZone, noteWholeZone, parseAddress } from '../kit/scope.ts';
import { listed, readableName } from '../kit/wording.ts';

export interface ScopedZone extends Zone {
  /** The hosts that were named in this zone, in lower case and punycode. Empty if the whole zone is meant. */
  hosts: string[];
}

export interface FormScope {
  zones: ScopedZone[];
  /** The scope as an answer says it back: with full names, and filled in if the form had none. */
  scope: NonNullable<Form['scope']>;
}

export interface ScopeRules {
  /** What a form without a scope means where the policy has a default zone. Defaults to that zone. */
  unnamed?: 'default' | 'all';
  /** Set to `zone` if the subject cannot be narrowed to a host. The answer then says that it is for the whole zone. */
  hosts?: 'narrow' | 'zone';
}

type ScopedForm = Pick<Form, 'scope' | 'by' | 'where'>;

export async function resolveFormScope(
  api: CloudflareApi,
  form: ScopedForm,
  { unnamed = 'default', hosts = 'narrow' }: ScopeRules = {},
): Promise<FormScope> {
  const names = form.scope ?? (unnamed === 'default' ? defaultScope(api, form) : undefined);
  if (names === undefined || names === 'all') {
    const zones = (await everyZone(api)).map((zone) => ({ ...zone, hosts: [] }));
    return { zones, scope: names ?? (zones.length === 1 ? zones.map(({ name }) => name) : 'all') };
  }

  const found = await pMap(names, (name) => locate(api, name), { concurrency: CONCURRENCY });
  const zones = [...Map.groupBy(found, ({ zone }) => zone.id).values()].flatMap((named) => {
    const zone = named[0]?.zone;
    if (!zone) return [];
    const isWhole = named.some(({ host }) => host === zone.name);
    if (!isWhole && hosts === 'zone') noteWholeZone(api, zone);
    return { ...zone, hosts: isWhole || hosts === 'zone' ? [] : [...new Set(named.map(({ host }) => host))] };
  });
  const scope = zones.flatMap((zone) => (zone.hosts.length > 0 ? zone.hosts : zone.name));
  return { zones, scope: scope.map((name) => domainToUnicode(name) || name) };
}

interface ReadRules extends ScopeRules {
  /** How many calls `read` makes for a zone, to warn of a slow scan. Defaults to 1. */
  calls?: (zone: Zone) => number;
}

/**
 * Reads things from each zone of a form's scope, and gives each its zone's name. A zone that fails is named under the
 * answer, which is marked incomplete. If every zone fails, this throws.
 */
export async function readEachZone<Thing>(
  api: CloudflareApi,
  form: ScopedForm,
  read: (zone: ScopedZone, options: { bulk: boolean }, readOptional: ReadOptional) => Promise<Thing[]>,
  rules: ReadRules = {},
): Promise<Fetched<Thing & { zone: string }>> {
  const { zones, scope } = await resolveFormScope(api, form, rules);
  const { scope: covered, rows } = await scanZones(api, { zones, host: null }, read, rules.calls);
  return { things: rows, coverage: { read: covered.zones, failed: covered.failed }, scope };
}

/** A question that tells zones apart is about the fleet, even if the policy has a default zone. */
function defaultScope(api: CloudflareApi, { by = [], where = [] }: ScopedForm): string[] | undefined {
  const name = api.run.defaults.zone;
  if (name === undefined || by.includes('zone') || where.some(({ field }) => field === 'zone')) return undefined;
  noteDefaultZone(api, name);
  return [name];
}

async function locate(api: CloudflareApi, typed: string): Promise<{ zone: Zone; host: string }> {
  if (typed.startsWith('.')) {
    const zone = await onlyZone(api, typed, (name) => name.endsWith(typed));
    return { zone, host: zone.name };
  }
  const { host, hasPath } = parseAddress(typed);
  if (hasPath) throw notApplicable('a scope holds zones and hosts, and no paths');
  if (host.includes('.')) return { zone: await api.zone(typed), host };
  const isZone = (name: string): boolean => name.startsWith(`${host}.`);
  if (isUsualHost(host) && !(await api.directory()).some(({ name }) => isZone(name))) return locateHost(api, host);
  const zone = await onlyZone(api, typed, isZone);
  return { zone, host: zone.name };
}

/** "api" is a host of the default zone, or of the only one. */
async function locateHost(api: CloudflareApi, label: string): Promise<{ zone: Zone; host: string }> {
  const [only, ...others] = await api.directory();
  const name = api.run.defaults.zone ?? (others.length === 0 ? only?.name : undefined);
  if (name !== undefined) return locate(api, `${label}.${name}`);
  const example = `${label}.${only?.name ?? 'example.com'}`;
  throw new OpsError(
    {
      en: `Which zone's "${label}" do you mean? Ask again with its full name, such as ${example}.`,
      ko: `어느 존의 "${label}"인가요? ${example}처럼 전체 이름으로 다시 물어봐 주세요.`,
    },
    { code: 'zone_unknown', failure: 'clarify' },
  );
}

/** Finds "example.com" by "example" or ".com". `api.zone` takes over for an id, and suggests the nearest names for a slip. */
async function onlyZone(api: CloudflareApi, typed: string, fits: (name: string) => boolean): Promise<Zone> {
  const names = [...new Set((await api.directory()).map(({ name }) => name).filter(fits))].sort();
  if (names.length <= 1) return api.zone(names[0] ?? typed);
  const { en, ko } = listed(names.map(readableName));
  throw new OpsError(
    { en: `Which zone do you mean: ${en}?`, ko: `어느 존인가요? ${ko}` },
    { code: 'zone_unknown', failure: 'clarify' },
  );
}
