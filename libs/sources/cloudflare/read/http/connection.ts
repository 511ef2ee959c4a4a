import { setTimeout as sleep } from 'node:timers/promises';
import { OpsError } from '#libs/base';
import { TIMINGS } from '#libs/runtime';
import type { CallClass, Instance, ReaderOptions, Run } from '#libs/sources/kit';
import { CloudflarePolicy } from '../../catalog/policy.ts';
import type { Read } from '../../catalog/rules/index.ts';
import type { Envelope } from './envelope.ts';
import { NOTICES } from './notices.ts';
import { createQuotas, type Quotas } from './quotas.ts';
import { exchangeOf, openReply, readCredentials } from './read-request.ts';

export const SOURCE = 'cloudflare';

const RETRIED = new Set(['cloudflare_unavailable', 'rate_limited']);
export const NOTICEABLE_WAIT_MS = 5_000;

/** One configured instance: a token, its quotas, and the only way to send with it. */
export interface Connection {
  instance: string;
  /** Set when the instance is confined to one account. */
  accountId: string | undefined;
  quotas: Quotas;
  /** Passes the gate, then the limiter. The only layer that retries. */
  call(run: Run, verdict: CallClass<Read>, bulk: boolean): Promise<Envelope>;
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
    const reply = await client(exchangeOf(read), run.signal);
    await quotas.heed(reply.headers);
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
        // The limiter's own refusal says when to come back, and that is too late for this request.
        if (!(error instanceof OpsError) || !RETRIED.has(error.code) || error.retryAfterMs !== undefined) throw error;
        log.warn({ instance: instance.name, code: error.code }, 'retrying a cloudflare read');
        await sleep(delayMs * (0.5 + Math.random()), undefined, { signal: run.signal });
      }
    }
    return attempt(run, read, bulk);
  }

  return {
    instance: instance.name,
    accountId,
    quotas,
    call: (run, verdict, bulk) =>
      run.pass({ source: SOURCE, instance: instance.name }, verdict, (read) => send(run, read, bulk)),
  };
}

/** The same run, for reads that are not the program's own and so need not wait for its planned writes. */
export function unordered(run: Run): Run {
  return {
    ...run,
    pass: (target, verdict, send) =>
      run.pass(target, verdict.class === 'read' ? { ...verdict, resource: undefined } : verdict, send),
  };
}
