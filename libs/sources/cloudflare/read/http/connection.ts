import { setTimeout as sleep } from 'node:timers/promises';
import { OpsError } from '#libs/base';
import { TIMINGS } from '#libs/runtime';
import type { CallClass, Instance, ReaderOptions, Run } from '#libs/sources/kit';
import { SOURCE } from '../../catalog/api.ts';
import { CloudflarePolicy } from '../../catalog/policy.ts';
import type { Read } from '../../catalog/rules/index.ts';
import type { Envelope } from './envelope.ts';
import { NOTICES } from './notices.ts';
import { createQuotas, type Quotas } from './quotas.ts';
import { openReply, readCredentials, toHttpRequest } from './read-request.ts';
import { shareReads } from './shared-reads.ts';

export { SOURCE };

const RETRIED = new Set(['cloudflare_unavailable', 'rate_limited']);
export const NOTICEABLE_WAIT_MS = 5_000;

/**
 * The connection to one configured instance. It holds the token and its quotas, and is the only way to use the token.
 */
export interface Connection {
  instance: string;
  /** Set when the instance is confined to one account. */
  accountId: string | undefined;
  quotas: Quotas;
  /** Sends one read through the gate and the rate limiter. Retries happen here and nowhere else. */
  call(run: Run, classified: CallClass<Read>, bulk: boolean): Promise<Envelope>;
}

export function connect(
  instance: Instance,
  { redis, policy, log, timings = TIMINGS.sources }: Omit<ReaderOptions, 'instances'>,
): Connection {
  const { token, accountId, client } = readCredentials(instance);
  const quotas = createQuotas(redis, token, CloudflarePolicy.parse(policy ?? {}));

  async function attempt(run: Run, read: Read, bulk: boolean): Promise<Envelope> {
    await quotas.acquire(run, read.kind, bulk, (waitMs) => {
      if (waitMs >= NOTICEABLE_WAIT_MS) run.progress(NOTICES.slow(waitMs));
    });
    const reply = await client(toHttpRequest(read), run.signal);
    await quotas.observeHeaders(reply.headers);
    try {
      return openReply(read, reply);
    } catch (error) {
      if (error instanceof OpsError && error.code === 'rate_limited') await quotas.backOff(read.kind, reply.headers);
      throw error;
    }
  }

  async function send(run: Run, read: Read, bulk: boolean): Promise<Envelope> {
    for (const delayMs of timings.retryDelaysMs) {
      try {
        return await attempt(run, read, bulk);
      } catch (error) {
        // An error with `retryAfterMs` comes from our own rate limiter. That wait is too long for this request to
        // retry.
        if (!(error instanceof OpsError) || !RETRIED.has(error.code) || error.retryAfterMs !== undefined) throw error;
        log.warn({ instance: instance.name, code: error.code }, 'retrying a cloudflare read');
        await sleep(delayMs * (0.5 + Math.random()), undefined, { signal: run.signal });
      }
    }
    return attempt(run, read, bulk);
  }

  const sendShared = shareReads((run, read) => send(run, read, false), timings.gatherMs);

  return {
    instance: instance.name,
    accountId,
    quotas,
    call: (run, classified, bulk) =>
      run.pass({ source: SOURCE, instance: instance.name }, classified, (read) =>
        run.allowance ? sendShared(run, read) : send(run, read, bulk),
      ),
  };
}

/**
 * Wraps a run so that its reads never wait for planned writes. Use it for look-ups that the program did not ask for.
 */
export function ignoringPlan(run: Run): Run {
  return {
    ...run,
    pass: (target, classified, send) =>
      run.pass(target, classified.class === 'read' ? { ...classified, resource: undefined } : classified, send),
  };
}
