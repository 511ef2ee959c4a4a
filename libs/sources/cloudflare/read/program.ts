import { OpsError } from '#libs/base';
import type { CallClass, Run, Session } from '#libs/sources/kit';
import { blockVisitors, limitRate } from '../catalog/actions/firewall.ts';
import { NO_ZONES } from '../catalog/caveats.ts';
import { classify, type Read, type RestRead } from '../catalog/rules/index.ts';
import { firewallWrite, matchWrite } from '../catalog/rules/writes.ts';
import { openApi, type ConnectedInstances } from './api.ts';
import { readEachInstance, withoutRepeats } from './directory/instances.ts';
import { fieldPicker } from './fields.ts';
import { noteMissingRows, noteUnsettled, recordWindows } from './graphql-notices.ts';
import type { Connection } from './http/connection.ts';
import type { Envelope } from './http/envelope.ts';
import { NOTICES } from './http/notices.ts';
import { hasOtherPages, pageRows, readList, type Listing } from './http/paging.ts';
import { isEntryPoint } from './http/read-request.ts';
import type { Planning } from './planning.ts';
import { routeCall } from './routing.ts';

/** A program that makes more calls than this is a scan, and gives way to small reads. */
const SMALL_PROGRAM_CALLS = 20;

/** The `cloudflare` global of a program. */
export function programFunctions(run: Run, connected: ConnectedInstances, planning: Planning): Session['functions'] {
  const api = openApi(run, connected);
  let calls = 0;
  const countCall = (): boolean => ++calls > SMALL_PROGRAM_CALLS;

  /** Sends `/zones` and `/accounts` to every instance, and any other call to the instance that owns its target. */
  async function dispatch<Result>(
    classified: CallClass<Read>,
    send: (connection: Connection, classified: CallClass<Read>) => Promise<Result>,
  ): Promise<Result[]> {
    const read = asRestRead(classified);
    if (read?.path !== '/zones' && read?.path !== '/accounts') {
      return [await send(await routeCall(run, connected, classified), classified)];
    }
    return readEachInstance(run, connected.connections, (connection) => {
      const scope = read.path === '/zones' ? { 'account.id': connection.accountId } : {};
      return send(connection, classify({ path: read.path, query: { ...scope, ...read.query } }));
    });
  }

  async function request(call: unknown): Promise<Envelope> {
    const classified = classify(call);
    const bulk = countCall();
    const pages = await dispatch(classified, (connection, own) => connection.call(run, own, bulk));
    const envelope = joinPages(pages);
    if (classified.class !== 'read') return envelope;

    const { read } = classified;
    if (read.kind === 'graphql') {
      recordWindows(run, read);
      noteUnsettled(run, read);
      noteMissingRows(run, read, envelope.data);
      // Cloudflare's own Code Mode puts GraphQL data in `result`. Programs read either `data` or `result`, so set both.
      return { ...envelope, success: true, result: envelope.data };
    }
    if (pages.some((page) => hasOtherPages(read, page))) {
      // A program that names a page may be reading every page. That is unknown until it ends, so it only gets a notice.
      if (read.query.page ?? read.query.cursor) run.notice(NOTICES.pagedByHand(read.path));
      else run.incomplete(NOTICES.firstPageOnly(read.path));
    }
    noteUnlisted(read, pageRows(envelope));
    return isEntryPoint(read) ? { ...envelope, result: envelope.result ?? { rules: [] } } : envelope;
  }

  async function list(path: unknown, query: unknown, fields: unknown): Promise<unknown[]> {
    const pick = fieldPicker(fields);
    const classified = classify({ path, query });
    const bulk = countCall();
    const listings: Listing[] = await dispatch(classified, (connection, own) =>
      readList(run, connection, own, { bulk }),
    );
    for (const gap of listings.flatMap(({ gaps }) => gaps)) run.incomplete(gap);
    const rows = withoutRepeats(listings.map((listing) => listing.rows));
    noteUnlisted(asRestRead(classified), rows);
    return rows.map(pick);
  }

  /**
   * Adds a note where Cloudflare silently omits rows: zones hidden from the token, and buckets in other jurisdictions.
   */
  function noteUnlisted(read: RestRead | undefined, rows: unknown[] | undefined): void {
    const isUnfiltered = Object.keys(read?.query ?? {}).every((name) => name === 'per_page' || name === 'account.id');
    if (read?.path === '/zones' && isUnfiltered && rows?.length === 0) run.notice(NO_ZONES);
    if (read?.path.endsWith('/r2/buckets') && !read.jurisdiction) run.notice(NOTICES.defaultJurisdiction());
  }

  return {
    async 'cloudflare.request'(call) {
      const write = matchWrite(call);
      return write ? planning.plan(write) : request(call);
    },
    'cloudflare.block': (given) => planning.plan(firewallWrite(blockVisitors, given)),
    'cloudflare.rateLimit': (given) => planning.plan(firewallWrite(limitRate, given)),
    'cloudflare.list': list,
    'cloudflare.graphql': async (query, variables) =>
      (await request({ method: 'POST', path: '/graphql', body: { query, variables } })).data,
    async 'cloudflare.zone'(name) {
      if (typeof name !== 'string') {
        throw new OpsError('cloudflare.zone takes a name, such as "example.com".', { code: 'call_malformed' });
      }
      const bulk = countCall();
      const zone = await api.zone(name);
      return api.get(zone.account, `/zones/${zone.id}`, { bulk });
    },
  };
}

function asRestRead(classified: CallClass<Read>): RestRead | undefined {
  return classified.class === 'read' && classified.read.kind === 'rest' ? classified.read : undefined;
}

/** Merges the pages that the instances returned for the same call into one page. */
function joinPages(pages: Envelope[]): Envelope {
  const [first = {}] = pages;
  if (pages.length === 1) return first;
  const result = withoutRepeats(pages.map((page) => pageRows(page) ?? []));
  const result_info = {
    ...first.result_info,
    count: result.length,
    total_count: pages.reduce((sum, page) => sum + (page.result_info?.total_count ?? 0), 0),
    total_pages: Math.max(...pages.map((page) => page.result_info?.total_pages ?? 1)),
  };
  return { ...first, result, result_info };
}
