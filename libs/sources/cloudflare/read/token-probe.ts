import { z } from 'zod';
import { OpsError } from '#libs/base';
import type { Instance, Run } from '#libs/sources/kit';
import { isRefusal, isTokenRefusal } from '../catalog/errors.ts';
import type { DryRunRule, ReadPermission, TokenOwner } from '../catalog/permissions.ts';
import { classify } from '../catalog/rules/index.ts';
import { expandScope } from '../catalog/rules/routes.ts';
import { createClient, type HttpRequest } from './http/client.ts';
import { SOURCE } from './http/connection.ts';
import { openEnvelope, type Envelope } from './http/envelope.ts';
import { openReply, toHttpRequest } from './http/read-request.ts';

const HOUR_MS = 3_600_000;
const IDLE_RULE = { description: 'opsgate doctor', expression: 'http.host eq "doctor.invalid"', enabled: false };

const Validity = z.object({ status: z.string(), expires_on: z.string().nullish() });
const EntryPoint = z.object({ id: z.string().regex(/^\w+$/) }).nullable();
const Rights = z.object({ permissions: z.array(z.string()).min(1) });
const Analytics = z.object({ viewer: z.object({ scope: z.array(z.unknown()).min(1) }) });

/** The zone and account on which permissions are tried. */
export interface SampleIds {
  zone: string;
  account: string;
}

/**
 * The outcome of trying a permission. `closed` means that no token of this kind may use the product. `unclear` means
 * that the refusal says nothing about the token, as when the account lacks the product.
 */
export type Access = 'granted' | 'denied' | 'closed' | 'unclear';

export type Validity = z.infer<typeof Validity> & { owner: TokenOwner };

/** Finds out what one token may do, without changing anything. */
export interface TokenProbe {
  read(call: object): Promise<Envelope>;
  access(sample: ReadPermission['sample'], ids: SampleIds): Promise<Access>;
  /** Asks Cloudflare whether it would take a new rule, in a dry run. */
  mayAdd(dryRunRule: DryRunRule, ids: SampleIds): Promise<Access>;
  /** Returns the token's status, expiry and kind of owner, or the refusal if Cloudflare will not verify the token. */
  verify(account: string): Promise<Validity | OpsError>;
  /** Whether the zone's details show that the token may edit. Undefined if that deprecated field does not say. */
  showsEditing(ids: SampleIds): Promise<boolean | undefined>;
}

/** Turns a refusal by Cloudflare into a value. Any other failure, such as a timeout, ends the check. */
export function keepRefusal(error: unknown): OpsError {
  if (isRefusal(error)) return error;
  throw error;
}

/** Interprets a refusal. If the token itself was refused, this throws, since every permission would look absent. */
function accessAfter(error: OpsError): Access {
  if (isTokenRefusal(error)) throw error;
  if (error.code === 'cloudflare_token_owner') return 'closed';
  return error.code === 'cloudflare_denied' ? 'denied' : 'unclear';
}

function dryRunIgnored(phase: string): OpsError {
  return new OpsError(
    `Cloudflare took a dry run for a real write, so ${phase} may hold a disabled rule "${IDLE_RULE.description}". Remove it, and see that nothing on the way to Cloudflare drops query strings.`,
    { code: 'dry_run_ignored' },
  );
}

export function createTokenProbe(token: string, instance: Instance, run: Run): TokenProbe {
  const client = createClient({ token, baseUrl: instance.variables.CLOUDFLARE_BASE_URL });

  const read = (call: object): Promise<Envelope> =>
    run.pass({ source: SOURCE, instance: instance.name }, classify(call), async (allowed) =>
      openReply(allowed, await client(toHttpRequest(allowed), run.signal)),
    );

  const send = (request: HttpRequest): Promise<Envelope | OpsError> =>
    client(request, run.signal)
      .then((reply) => openEnvelope(reply, 'any'))
      .catch(keepRefusal);

  function sampleCall(sample: ReadPermission['sample'], { zone, account }: SampleIds): object {
    const from = new Date(Date.parse(run.asOf) - HOUR_MS).toISOString();
    if (sample !== 'zone analytics' && sample !== 'account analytics') {
      const path = expandScope(sample).replace('{zone}', zone).replace('{account}', account);
      return { path: path.replace('{from}', from).replace('{to}', run.asOf) };
    }
    const window = `limit: 1, filter: {datetime_geq: "${from}", datetime_lt: "${run.asOf}"}`;
    // Every pricing plan has these two datasets.
    const scope =
      sample === 'zone analytics'
        ? `zones(filter: {zoneTag: "${zone}"}) { httpRequestsAdaptiveGroups(${window}) { count } }`
        : `accounts(filter: {accountTag: "${account}"}) { r2OperationsAdaptiveGroups(${window}) { sum { requests } } }`;
    return { method: 'POST', path: '/graphql', body: { query: `{ viewer { scope: ${scope} } }` } };
  }

  return {
    read,

    async access(sample, ids) {
      const isAnalytics = sample.endsWith(' analytics');
      const reply = await read(sampleCall(sample, ids)).catch(keepRefusal);
      if (!(reply instanceof OpsError))
        return !isAnalytics || Analytics.safeParse(reply.data).success ? 'granted' : 'denied';
      return isAnalytics && reply.code === 'cloudflare_plan' ? 'denied' : accessAfter(reply);
    },

    async mayAdd({ phase, rule }, { zone }) {
      const rulesets = `/zones/${zone}/rulesets`;
      const found = await read({ path: `${rulesets}/phases/${phase}/entrypoint` }).catch(keepRefusal);
      if (found instanceof OpsError) return accessAfter(found);
      const entryPoint = EntryPoint.parse(found.result);
      // Both bodies are harmless, in case a proxy drops `dry_run`: one is a disabled rule, the other an empty ruleset.
      const write = entryPoint
        ? { path: `${rulesets}/${entryPoint.id}/rules`, body: { ...rule, ...IDLE_RULE } }
        : { path: rulesets, body: { name: 'default', kind: 'zone', phase, rules: [] } };
      const reply = await send({ method: 'post', ...write, query: { dry_run: ['true'] } });
      if (reply instanceof OpsError) return accessAfter(reply);
      if (reply.result) throw dryRunIgnored(phase);
      return 'granted';
    },

    async verify(account) {
      // Personal tokens and account tokens are verified on different routes. No program may read either route.
      const asPerson = await send({ method: 'get', path: '/user/tokens/verify' });
      if (!(asPerson instanceof OpsError)) return { ...Validity.parse(asPerson.result), owner: 'person' };
      if (asPerson.code === 'cloudflare_token_location') return asPerson;
      const asAccount = await send({ method: 'get', path: `/accounts/${account}/tokens/verify` });
      return asAccount instanceof OpsError ? asAccount : { ...Validity.parse(asAccount.result), owner: 'account' };
    },

    async showsEditing({ zone }) {
      const reply = await read({ path: `/zones/${zone}` }).catch(keepRefusal);
      const rights = reply instanceof OpsError ? undefined : Rights.safeParse(reply.result).data;
      return rights?.permissions.some((right) => right.endsWith(':edit'));
    },
  };
}
