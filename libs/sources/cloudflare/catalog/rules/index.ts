// The rules for a call to Cloudflare. Every read is classified here, from its real arguments, before the gate sees it.
import { counted } from '#libs/base';
import type { CallClass } from '#libs/sources/kit';
import { ForbiddenCall, malformed, REASONS } from '../forbidden.ts';
import {
  CallArgument,
  queryText,
  readAddress,
  resourceKey,
  summarize,
  type Address,
  type QueryValues,
} from './address.ts';
import { costOf } from './cost.ts';
import { readGraphql, type GraphqlRead } from './graphql.ts';
import { readRoutes, type Route } from './routes.ts';
import type { Match } from './template.ts';

export type { Dataset, GraphqlRead } from './graphql.ts';

export interface RestRead extends Match {
  kind: 'rest';
  route: Route;
  query: QueryValues;
  jurisdiction: string | undefined;
  /** Keeps secrets in the reply. Only the writer sets it, so that an edit does not replace a secret with its mask. */
  unmasked?: true;
}

export type Read = RestRead | GraphqlRead;

/**
 * Paths that get the "credentials or stored data" refusal. These patterns only choose the wording, because any path
 * that is not on the allow-list is refused anyway.
 */
const SENSITIVE = [
  /token|secret|credential|webhook|keys?(?:\/|$)|override_codes/,
  /member|billing|billable|payment|subscription|(?:^|\/)(?:user|iam)(?:\/|$)/,
  /\/(?:objects|values|metadata|content|blob|download)(?:\/|$)/,
  /\/(?:tsigs|widgets|live_inputs|zaraz|logpush|identity_providers|ai-gateway|origin_tls_client_auth)/,
  /\/workers\/(?:scripts|workers|dispatch)\//,
];

/** Decides whether a call is an allowed read. `given` is untrusted. Every write is forbidden here: see `matchWrite`. */
export function classify(given: unknown): CallClass<Read> {
  const call = CallArgument.safeParse(given).data;
  const summary = call ? summarize(`${call.method} ${call.path}`) : 'Malformed call';
  try {
    if (!call) throw malformed('A call is {method, path, query, body}, with a path such as /zones.');
    const address = readAddress(call.path, call.query);
    if (call.method === 'GET') {
      const read = restRead(address);
      requireNothingIgnored(given, call.body);
      return asRead(read);
    }
    if (call.method === 'POST' && address.segments.join('/') === 'graphql') return asRead(readGraphql(call.body));
    throw new ForbiddenCall(call.method === 'DELETE' ? REASONS.delete : REASONS.write);
  } catch (error) {
    if (!(error instanceof ForbiddenCall)) throw error;
    return error.toCallClass(summary);
  }
}

/**
 * Refuses a GET with a body or an unknown key such as `params`. A filter there would be ignored, and the program would
 * trust an unfiltered list.
 */
function requireNothingIgnored(given: unknown, body: unknown): void {
  const unknown = Object.keys(given ?? {}).filter((key) => !(key in CallArgument.shape));
  if (Object.keys(body ?? {}).length > 0) unknown.push('body');
  if (unknown.length === 0) return;
  throw malformed(
    `A GET takes {method, path, query} and no ${unknown.join(' or ')}. An R2 jurisdiction goes in query.`,
  );
}

function restRead(address: Address): RestRead {
  const { segments } = address;
  const { jurisdiction: jurisdictions, ...query } = address.query;
  const jurisdiction = jurisdictions?.[0];
  if (jurisdiction !== undefined && !/^[a-z-]{2,16}$/.test(jurisdiction)) {
    throw malformed('jurisdiction is a word such as default, eu or fedramp.');
  }
  for (const route of readRoutes) {
    const match = route.match(segments);
    if (match) return { kind: 'rest', route, query, jurisdiction, ...match };
  }
  const path = summarize(`/${segments.join('/')}`);
  if (SENSITIVE.some((pattern) => pattern.test(path))) throw new ForbiddenCall(REASONS.sensitive);
  if (segments[0] === 'zones' && segments[1]?.includes('.')) {
    throw malformed("A path takes a zone's id, not its name: (await cloudflare.zone(name)).id.");
  }
  throw new ForbiddenCall(
    {
      en: `GET ${path} is not a route that opsgate may read. search(text) finds those that are.`,
      ko: `GET ${path} 경로는 opsgate가 조회할 수 있는 API가 아닙니다. 조회 가능한 경로는 search(text)로 찾을 수 있습니다.`,
    },
    true,
  );
}

function asRead(read: Read): CallClass<Read> {
  const resource = read.kind === 'rest' ? resourceKey(read.path, read.query) : undefined;
  return { class: 'read', read, resource, cost: costOf(read), summary: summarize(describe(read)) };
}

function describe(read: Read): string {
  if (read.kind === 'rest') {
    return `GET ${read.path}${queryText(read.query)}${read.jurisdiction ? ` (${read.jurisdiction})` : ''}`;
  }
  const datasets = [...new Set(read.datasets.map(({ name }) => name))].join(', ') || 'settings';
  const scope =
    read.zoneIds.length > 1 ? counted(read.zoneIds.length, 'zone') : (read.zoneIds[0] ?? read.accountIds[0]);
  return `POST /graphql ${datasets}${scope ? ` (${scope})` : ''}`;
}
