import { z } from 'zod';
import { OpsError } from '#libs/errors';
import type { Instance, Run } from '#libs/source';
import type { ReadPermission } from '../catalog/permissions.ts';
import { isRefusal } from '../catalog/refusals.ts';
import { classify } from '../catalog/rules/index.ts';
import { expandScope } from '../catalog/rules/routes.ts';
import { createClient } from '../read/client.ts';
import { SOURCE } from '../read/connection.ts';
import { openEnvelope, type Envelope } from '../read/envelope.ts';
import { exchangeOf, openReply } from '../read/exchange.ts';

const HOUR_MS = 3_600_000;

const Standing = z.object({ status: z.string(), expires_on: z.string().nullish() });
const Rights = z.object({ permissions: z.array(z.string()).min(1) });
const Analytics = z.object({ viewer: z.object({ scope: z.array(z.unknown()).min(1) }) });

/** Where the samples are read. */
export interface Place {
  zone: string;
  account: string;
}

/** `unclear` is a refusal that says nothing of the token, such as of a product that the account lacks. */
export type Access = 'granted' | 'denied' | 'unclear';

/** All that can be learned of one token without writing. */
export interface Token {
  read(call: object): Promise<Envelope>;
  access(sample: ReadPermission['sample'], place: Place): Promise<Access>;
  /** Undefined when Cloudflare does not know the token. */
  standing(account: string): Promise<z.infer<typeof Standing> | undefined>;
  /** Whether the zone's own record shows a right to edit. The field is deprecated, so it may not say. */
  showsEditing(place: Place): Promise<boolean | undefined>;
}

/** Any other failure, such as a time-out, ends the check. */
export function refusal(error: unknown): OpsError {
  if (isRefusal(error)) return error;
  throw error;
}

export function openToken(token: string, instance: Instance, run: Run): Token {
  const client = createClient({ token, baseUrl: instance.variables.CLOUDFLARE_BASE_URL });

  const read = (call: object): Promise<Envelope> =>
    run.pass({ source: SOURCE, instance: instance.name }, classify(call), async (allowed) =>
      openReply(allowed, await client(exchangeOf(allowed), run.signal)),
    );

  function callOf(sample: ReadPermission['sample'], { zone, account }: Place): object {
    if (sample !== 'zone analytics' && sample !== 'account analytics') {
      return { path: expandScope(sample).replace('{zone}', zone).replace('{account}', account) };
    }
    const from = new Date(Date.parse(run.asOf) - HOUR_MS).toISOString();
    const window = `limit: 1, filter: {datetime_geq: "${from}", datetime_lt: "${run.asOf}"}`;
    // Every plan has these two datasets.
    const scope =
      sample === 'zone analytics'
        ? `zones(filter: {zoneTag: "${zone}"}) { httpRequestsAdaptiveGroups(${window}) { count } }`
        : `accounts(filter: {accountTag: "${account}"}) { r2OperationsAdaptiveGroups(${window}) { sum { requests } } }`;
    return { method: 'POST', path: '/graphql', body: { query: `{ viewer { scope: ${scope} } }` } };
  }

  return {
    read,

    async access(sample, place) {
      const isAnalytics = sample.endsWith(' analytics');
      const reply = await read(callOf(sample, place)).catch(refusal);
      if (!(reply instanceof OpsError))
        return !isAnalytics || Analytics.safeParse(reply.data).success ? 'granted' : 'denied';
      // An account that has never used a product is refused with the same status as a token that lacks it.
      if (/please enable|not enabled/i.test(reply.message)) return 'unclear';
      return reply.code === 'cloudflare_denied' || (isAnalytics && reply.code === 'cloudflare_plan')
        ? 'denied'
        : 'unclear';
    },

    async standing(account) {
      // A person's token and an account's each verify on a route of their own, which no program may read.
      for (const owner of ['/user', `/accounts/${account}`]) {
        const reply = await client({ method: 'get', path: `${owner}/tokens/verify` }, run.signal)
          .then((sent) => openEnvelope(sent, 'any'))
          .catch(refusal);
        if (!(reply instanceof OpsError)) return Standing.parse(reply.result);
      }
      return undefined;
    },

    async showsEditing({ zone }) {
      const reply = await read({ path: `/zones/${zone}` }).catch(refusal);
      const rights = reply instanceof OpsError ? undefined : Rights.safeParse(reply.result).data;
      return rights?.permissions.some((right) => right.endsWith(':edit'));
    },
  };
}
