// Turns a recipe's `zone` and `zones` parameters into the zones to read.
import pMap from 'p-map';
import { z } from 'zod';
import { OpsError } from '#libs/base';
import type { Form } from '#libs/messages';
import type { CloudflareApi, Zone } from '../api.ts';
import { NO_ZONES } from '../caveats.ts';
import { parseHost } from '../names.ts';

const MAX_NAMED_ZONES = 2000;

export const Name = z.string().trim().min(1).max(2048);

/** The parameters that every zone recipe takes. */
export const scopeParams = {
  zone: Name.optional(),
  zones: z.union([z.literal('all'), z.array(Name).min(1).max(MAX_NAMED_ZONES)]).optional(),
};
export type ScopeParams = z.infer<z.ZodObject<typeof scopeParams>>;

/**
 * A zone's name in punycode. Cloudflare returns internationalized names in Unicode, but rows need one spelling so that
 * they can be joined.
 */
export const ZoneName = z.string().transform(parseHost);

/** The zones that a question is about. */
export interface ZoneScope {
  zones: Zone[];
  /** The host name, if the question is about a single host within its zone. */
  host: string | null;
  /** Conditions on the rows of analytics, in Cloudflare's terms. */
  filter?: object;
}

/** The zones that an answer covers. A zone that could not be read is in `failed`, and in no row or total. */
export interface Coverage extends Omit<ZoneScope, 'zones'> {
  zones: string[];
  failed: string[];
}

export interface ScopeRules {
  /** Which zones to read when a question names none: the default zone, or all zones. */
  unnamed?: 'default' | 'all';
  /** What to do with a host name below the apex: answer for its `zone` and say so, `filter` by it, or `decline`. */
  hosts: 'zone' | 'filter' | 'decline';
}

export async function resolveScope(api: CloudflareApi, params: ScopeParams, rules: ScopeRules): Promise<ZoneScope> {
  if (params.zone !== undefined && params.zones !== undefined) {
    throw new OpsError('Give either zone or zones, not both.', { code: 'recipe_params' });
  }
  const named = params.zone === undefined ? params.zones : [params.zone];
  if (named === 'all' || (named === undefined && rules.unnamed === 'all')) {
    return { zones: await everyZone(api), host: null };
  }

  const found = await pMap(named ?? [await defaultZone(api)], async (name) => {
    const zone = await api.zone(name);
    return { zone, ...parseAddress(name) };
  });
  const zones = [...new Map(found.map(({ zone }) => [zone.id, zone])).values()];
  const narrower = found.filter(({ zone, host, hasPath }) => host.endsWith(`.${zone.name}`) || hasPath);
  const [first] = narrower;
  if (first === undefined) return { zones, host: null };

  if (rules.hosts === 'zone') {
    for (const { zone } of narrower) noteWholeZone(api, zone);
    return { zones, host: null };
  }
  const isOneHost = found.length === 1 && !first.hasPath && !first.host.startsWith('*');
  if (rules.hosts === 'filter' && isOneHost) return { zones, host: first.host };
  throw notApplicable(`the question is about only a part of the zone ${first.zone.name}`);
}

/** Makes the error with which a recipe declines a question, so that the question goes to the model. */
export function notApplicable(reason: string): OpsError {
  return new OpsError(`This recipe does not apply: ${reason}. Query the API directly.`, { code: 'not_applicable' });
}

/** Parses a typed host name or URL. The host is returned as Cloudflare stores it, in lower case and punycode. */
export function parseAddress(text: string): { host: string; hasPath: boolean } {
  const wildcard = /^\W*\*\./.test(text) ? '*.' : '';
  return { host: wildcard + parseHost(text), hasPath: /[^/:]\/+[^\s/|>"'`”’).,]/.test(text.split('|')[0] ?? '') };
}

export async function everyZone(api: CloudflareApi): Promise<Zone[]> {
  const zones = await api.directory();
  if (zones.length === 0) throw new OpsError(NO_ZONES, { code: 'cloudflare_no_zones' });
  return zones.toSorted((a, b) => a.name.localeCompare(b.name));
}

async function defaultZone(api: CloudflareApi): Promise<string> {
  const name = api.run.defaults.zone;
  if (name !== undefined) {
    noteDefaultZone(api, name);
    return name;
  }
  const example = (await everyZone(api))[0]?.name;
  throw new OpsError(
    {
      en: `Which zone do you mean? Ask again with its name, such as ${example}, or with "all zones".`,
      ko: `어느 존을 조회할까요? 존 이름(예: ${example})이나 "모든 존"을 넣어 다시 물어봐 주세요.`,
    },
    { code: 'zone_missing', failure: 'clarify' },
  );
}

export function noteDefaultZone({ run }: CloudflareApi, name: string): void {
  run.notice({
    en: `No zone was named, so this is for the default zone, ${name}.`,
    ko: `존을 지정하지 않아 기본 존(${name})을 조회했습니다.`,
  });
}

export function noteWholeZone({ run }: CloudflareApi, { name }: Zone): void {
  run.notice({ en: `This answer is for the whole zone ${name}.`, ko: `${name} 존 전체에 대한 답변입니다.` });
}

/** The scope of the form that a recipe with these parameters stands for. */
export function scopeOf({ zone, zones }: ScopeParams): Pick<Form, 'scope'> {
  const scope = zone === undefined ? zones : [zone];
  return scope ? { scope } : {};
}
