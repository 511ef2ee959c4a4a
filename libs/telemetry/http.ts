import { z } from 'zod';
import { readBounded } from '#libs/bounded';
import { OpsError } from '#libs/errors';
import type { Instance } from '#libs/source';
import type { Window } from '#libs/time';
import { redirected, rejected, timeout, tooLarge, unauthorized, unreachable, unrecognized } from './failures.ts';
import { clip } from './findings.ts';
import { exploreUrl } from './grafana.ts';
import { readHttpSettings, type HttpPolicy } from './settings.ts';
import type { Visit } from './visit.ts';

const MAX_REPLY_MEGABYTES = 16;
const MAX_REASON_CHARS = 600;
const MAX_LABEL_CHARS = 60;
/** A longer link would not fit a chat message. */
const MAX_LINK_CHARS = 2_000;
const QUERY_FAULTS = [400, 413, 414, 422, 431];

const Complaint = z.object({ errorType: z.string().optional(), error: z.string() });
const SystemError = z.object({ cause: z.object({ code: z.string() }) });

type Params = Record<string, string | number | undefined>;

export interface HttpVisit extends Visit {
  policy: HttpPolicy;
  tenant: string | undefined;
  get<Body>(summary: string, path: string, params: Params, schema: z.ZodType<Body>): Promise<Body>;
  /** Links the answer to the same query in Grafana, if there is one. */
  link(query: string, fields: Record<string, unknown>, window: Window): void;
}

/** The `connect` of a source that speaks HTTP. */
export function connectHttp<Api>(
  source: string,
  policy: HttpPolicy,
  openApi: (visit: HttpVisit) => Api,
): (instance: Instance) => (visit: Visit) => Api {
  return (instance) => {
    const overHttp = createClient(source, instance, policy);
    return (visit) => openApi(overHttp(visit));
  };
}

function createClient(source: string, instance: Instance, policy: HttpPolicy): (visit: Visit) => HttpVisit {
  const { base, grafana, tenant, headers, secrets } = readHttpSettings(source, instance);
  const prefix = source.toUpperCase();
  const uid =
    policy.grafanaUids[instance.name] ?? (instance.name === 'default' ? source : `${source}-${instance.name}`);

  function failureOf(title: string, { status, headers }: Response, text: string): OpsError {
    const complaint = Complaint.safeParse(jsonOf(text)).data;
    const said = secrets.reduce((rest, secret) => rest.replaceAll(secret, '[SECRET]'), complaint?.error ?? text);
    const reason = clip(said.trim(), MAX_REASON_CHARS);
    if (status < 400) return redirected(title, `${prefix}_URL`);
    if (QUERY_FAULTS.includes(status)) return rejected(title, reason || `HTTP ${status}`);
    if (status === 401 || status === 403) {
      const variables = /no org id/i.test(reason) ? ['TENANT'] : ['TOKEN', 'USERNAME', 'PASSWORD', 'TENANT'];
      return unauthorized(title, `HTTP ${status}`, variables.map((name) => `${prefix}_${name}`).join(', '));
    }
    if (status === 504 || complaint?.errorType === 'timeout') return timeout(title);
    if (status < 500 && status !== 429) return unrecognized(title, `HTTP ${status}`, `${prefix}_URL`);
    return unreachable(title, `HTTP ${status}`, Number(headers.get('retry-after')) * 1_000 || undefined);
  }

  async function exchange(title: string, url: URL, signal: AbortSignal): Promise<unknown> {
    try {
      const response = await fetch(url, { headers, signal, redirect: 'manual' });
      const overflow = (): OpsError => tooLarge(title, MAX_REPLY_MEGABYTES);
      const text = String(await readBounded(response.body, MAX_REPLY_MEGABYTES * 1e6, overflow));
      if (!response.ok) throw failureOf(title, response, text);
      return jsonOf(text);
    } catch (error) {
      if (error instanceof OpsError) throw error;
      throw unreachable(title, SystemError.safeParse(error).data?.cause.code ?? 'no connection');
    }
  }

  return (visit) => ({
    ...visit,
    policy,
    tenant,
    get(summary, path, params, schema) {
      const url = new URL(base + path);
      for (const [name, value] of Object.entries(params)) {
        if (value !== undefined) url.searchParams.set(name, String(value));
      }
      return visit.send(summary, async (signal) => {
        const body = schema.safeParse(await exchange(visit.title, url, signal));
        if (body.success) return body.data;
        throw unrecognized(visit.title, String(body.error.issues[0]?.path[0] ?? 'body'), `${prefix}_URL`);
      });
    },
    link(query, fields, window) {
      const url = grafana && exploreUrl(grafana, { type: source, uid }, fields, window);
      if (!url || url.length > MAX_LINK_CHARS) return;
      visit.run.link({ label: `${visit.title}: ${clip(query.replaceAll(/\s+/g, ' '), MAX_LABEL_CHARS)}`, url });
    },
  });
}

/** Errors are often plain text, and a proxy may answer with a page. */
function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
