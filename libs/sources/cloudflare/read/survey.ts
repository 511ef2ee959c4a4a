// `opsgate probe`: the shapes of an account's real replies, with no values, so that they can go in a bug report.
import { z } from 'zod';
import { isRecord, OpsError } from '#libs/base';
import type { Instance } from '#libs/sources/kit';
import { NO_ZONES } from '../catalog/caveats.ts';
import { isRefusal, isTokenRefusal } from '../catalog/errors.ts';
import { parseHost } from '../catalog/names.ts';
import { classify } from '../catalog/rules/index.ts';
import { zoneCandidates } from './directory/zone-names.ts';
import type { Envelope } from './http/envelope.ts';
import { pageRows } from './http/paging.ts';
import { openReply, readCredentials, toHttpRequest } from './http/read-request.ts';

const ROUTES = [
  '/zones/{zone}/dns_records',
  '/zones/{zone}/dnssec',
  '/zones/{zone}/settings',
  '/zones/{zone}/settings/ssl',
  '/zones/{zone}/ssl/certificate_packs?status=all',
  '/zones/{zone}/custom_certificates',
  '/zones/{zone}/rulesets',
  '/zones/{zone}/rulesets/phases/http_request_cache_settings/entrypoint',
  '/zones/{zone}/pagerules',
  '/accounts/{account}/r2/buckets',
  '/accounts/{account}/audit_logs',
  '/accounts/{account}/workers/scripts',
];
const DATASETS = [
  ['zone', 'httpRequestsAdaptiveGroups'],
  ['zone', 'httpRequests1hGroups'],
  ['zone', 'httpRequests1dGroups'],
  ['zone', 'firewallEventsAdaptive'],
  ['zone', 'firewallEventsAdaptiveGroups'],
  ['zone', 'dnsAnalyticsAdaptiveGroups'],
  ['account', 'r2StorageAdaptiveGroups'],
  ['account', 'r2OperationsAdaptiveGroups'],
] as const;

const Zones = z.array(z.object({ id: z.string(), account: z.object({ id: z.string() }) }));
const Limits = z.object({
  enabled: z.boolean(),
  maxDuration: z.number(),
  notOlderThan: z.number(),
  maxPageSize: z.number(),
  maxNumberOfFields: z.number(),
});
const Settings = z.object({
  viewer: z.object({ scope: z.array(z.object({ settings: z.object({ limits: Limits }) })) }),
});

interface Cost {
  status: number;
  bytes: number;
  ms: number;
}

/** The outcome of one read, named by its route template or dataset. It holds no id, name or value from the account. */
export interface Finding extends Cost {
  name: string;
  error?: string;
  needs?: string;
  rows?: number | undefined;
  total?: number | undefined;
  shape?: string;
  limits?: z.infer<typeof Limits> | undefined;
}

/** Reads one page of each main route, and each dataset's limits. Its few calls go one at a time, with no limiter. */
export async function* survey(instance: Instance, zoneName: string | undefined): AsyncGenerator<Finding> {
  const { client, accountId } = readCredentials(instance);

  async function read(call: object): Promise<{ cost: Cost; needs: string | undefined; open: () => Envelope }> {
    const classified = classify(call);
    if (classified.class !== 'read')
      throw new OpsError(`Not a read: ${classified.summary}`, { code: 'call_forbidden' });
    const started = performance.now();
    const reply = await client(toHttpRequest(classified.read), new AbortController().signal);
    return {
      cost: { status: reply.status, bytes: reply.bytes, ms: Math.round(performance.now() - started) },
      needs: classified.read.kind === 'rest' ? classified.read.route.permission : undefined,
      open: () => openReply(classified.read, reply),
    };
  }

  async function examine(name: string, call: object, describe: (page: Envelope) => object): Promise<Finding> {
    const { cost, needs, open } = await read(call);
    try {
      return { name, ...cost, ...describe(open()) };
    } catch (error) {
      // A refusal of one route is worth reporting. A bad token or an outage ends the survey.
      if (!isRefusal(error) || isTokenRefusal(error)) throw error;
      return { name, ...cost, error: error.code, ...(error.code === 'cloudflare_denied' && needs && { needs }) };
    }
  }

  async function findZone(): Promise<{ zone: string; account: string }> {
    for (const name of zoneName === undefined ? [undefined] : zoneCandidates(parseHost(zoneName))) {
      const { open } = await read({ path: '/zones', query: { name, 'account.id': accountId } });
      const [zone] = Zones.parse(open().result);
      if (zone) return { zone: zone.id, account: zone.account.id };
    }
    const message = zoneName === undefined ? NO_ZONES : `The token sees no zone that holds ${zoneName}.`;
    throw new OpsError(message, { code: 'zone_unknown' });
  }

  const ids = await findZone();
  for (const route of ['/zones', ...ROUTES]) {
    const path = route.replace('{zone}', ids.zone).replace('{account}', ids.account);
    yield await examine(`GET ${route}`, { path }, describePage);
  }
  for (const [scope, dataset] of DATASETS) {
    const query = `query ($tag: string) { viewer { scope: ${scope}s(filter: {${scope}Tag: $tag}) {
      settings { limits: ${dataset} { ${Object.keys(Limits.shape).join(' ')} } } } } }`;
    const call = { method: 'POST', path: '/graphql', body: { query, variables: { tag: ids[scope] } } };
    yield await examine(dataset, call, ({ data }) => ({
      limits: Settings.safeParse(data).data?.viewer.scope[0]?.settings.limits,
    }));
  }
}

function describePage(page: Envelope): Partial<Finding> {
  const { result, result_info } = page;
  return {
    rows: pageRows(page)?.length,
    total: result_info?.total_count ?? undefined,
    shape: shapeOfValues([{ result, ...(result_info && { result_info }) }]),
  };
}

/** In these objects the keys are the account's own data, not Cloudflare's field names. */
const KEYED_BY_DATA = /^(?:headers?|env_vars|metadata|\w*Value(?:Json)?|request|response)$/;
const FIELD_NAME = /^[a-z_][a-z\d_]{0,63}$/i;

/** The type that covers all of these values, in TypeScript's notation. It shows no value. */
function shapeOfValues(values: unknown[], key = ''): string {
  const arrays = values.filter((value) => Array.isArray(value));
  const records = values.filter(isRecord);
  const scalars = values.filter((value) => value === null || typeof value !== 'object');
  const types: string[] = [...new Set(scalars.map((value) => (value === null ? 'null' : typeof value)))].sort();
  if (arrays.length > 0) types.push(`Array<${shapeOfValues(arrays.flat(), key)}>`);
  if (records.length > 0) types.push(shapeOfRecords(records, key));
  return types.join(' | ') || 'unknown';
}

function shapeOfRecords(records: Record<string, unknown>[], key: string): string {
  const fields = Map.groupBy(records.flatMap(Object.entries<unknown>), ([name]) =>
    KEYED_BY_DATA.test(key) || !FIELD_NAME.test(name) ? '[key]' : name,
  );
  const members = [...fields].map(([name, entries]) => {
    const values = entries.map(([, value]) => value);
    return `${name}${entries.length < records.length ? '?' : ''}: ${shapeOfValues(values, name)}`;
  });
  return `{${members.join(', ')}}`;
}
