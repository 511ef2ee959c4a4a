import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { OpsError } from '#libs/base';
import { TIMINGS } from '#libs/runtime';
import type { Instance, ReaderOptions, Run, SendResult } from '#libs/sources/kit';
import { CloudflarePolicy } from '../catalog/policy.ts';
import { createClient, type HttpReply } from '../read/http/client.ts';
import { openEnvelope } from '../read/http/envelope.ts';
import { createQuotas, retryAfterMs, type Quotas } from '../read/http/quotas.ts';
import { markWrite } from '../read/snapshot/marks.ts';
import { dryRunOf, requirePassed } from './dry-run.ts';
import type { Write } from './procedure.ts';

/** The part of the send timeout that is reserved for marking the snapshot and making the receipt. */
const RECEIPT_MS = 1_000;
const NO_CONTENT = 204;
/** The prefix of an account-owned token. Such a token has its own rate limit. */
const ACCOUNT_OWNED = 'cfat_';

type WriteResult = { kind: 'applied'; result: unknown } | Exclude<SendResult, { kind: 'applied' }>;

/** The only holder of an instance's write token. */
export interface Sender extends Pick<Quotas, 'book' | 'roomInMs'> {
  /** `send` returns within this time. */
  sendTimeoutMs: number;
  /** Throws when a dry run shows that the write would fail. Most routes have no dry run. */
  rehearse(run: Run, write: Write, permission: string): Promise<void>;
  reserve(run: Run): Promise<void>;
  send(write: Write, permission: string): Promise<WriteResult>;
}

export function createSender(token: string, { name, variables }: Instance, options: ReaderOptions): Sender {
  const { sendTimeoutMs } = options.timings ?? TIMINGS.sources;
  const timeoutMs = Math.max(sendTimeoutMs - RECEIPT_MS, Math.ceil(sendTimeoutMs / 2));
  const client = createClient({ token, baseUrl: variables.CLOUDFLARE_BASE_URL, timeoutMs });
  const policy = CloudflarePolicy.parse(options.policy ?? {});
  const readToken = variables.CLOUDFLARE_READ_TOKEN?.trim() ?? token;
  // Cloudflare counts all of a user's tokens together. To be safe, assume that one user owns both tokens.
  const isShared = ![token, readToken].some((one) => one.startsWith(ACCOUNT_OWNED));
  const reading = createQuotas(options.redis, readToken, policy);
  const quotas = isShared ? reading : createQuotas(options.redis, token, policy);
  const reserve = (run: Run): Promise<void> => quotas.acquire(run, 'rest', false);
  const slowDown = ({ status, headers }: HttpReply): Promise<void> =>
    status === 429 ? quotas.backOff('rest', headers) : quotas.observeHeaders(headers);

  /** Waits only briefly, so that a slow Redis neither holds up the write nor loses its outcome. */
  async function mark(write: Write, state: 'sending' | 'settled'): Promise<void> {
    const marked = markWrite(options.redis, write, state).catch(() =>
      options.log.warn({ instance: name }, 'could not mark a write in the fleet snapshot'),
    );
    await Promise.race([marked, sleep((sendTimeoutMs - timeoutMs) / 3, undefined, { ref: false })]);
  }

  async function sendOnce(write: Write, permission: string): Promise<WriteResult> {
    // Only the timeout ends a write early. Cancelling it would not stop the change, and would lose the reply.
    const reply = await client(write, new AbortController().signal).catch(() => undefined);
    if (!reply) return unclear('no whole answer came', '응답을 끝까지 받지 못함');

    // Do not await this: the write's outcome must not be delayed or lost if Redis is slow or down.
    slowDown(reply).catch(() => options.log.warn({ instance: name }, 'could not record the cloudflare rate limit'));
    return classifyReply(reply, permission);
  }

  return {
    sendTimeoutMs,
    // Calls are booked on the read token's quota: a plan mostly reads, and questions compete for that quota.
    book: (run, calls, forMs) => reading.book(run, calls, forMs),
    roomInMs: (run, calls) => reading.roomInMs(run, calls),
    reserve,

    async rehearse(run, write, permission) {
      const dryRun = dryRunOf(write);
      if (!dryRun) return;
      await reserve(run);
      const reply = await client(dryRun, run.signal);
      await slowDown(reply);
      requirePassed(reply, permission);
    },

    async send(write, permission) {
      await mark(write, 'sending');
      const result = await sendOnce(write, permission);
      await mark(write, result.kind === 'unclear' ? 'sending' : 'settled');
      return result;
    },
  };
}

const Declined = z.object({ success: z.literal(false), errors: z.array(z.unknown()).min(1) });

function classifyReply(reply: HttpReply, permission: string): WriteResult {
  const { status, body } = reply;
  if (status === NO_CONTENT) return { kind: 'applied', result: null };
  try {
    return { kind: 'applied', result: openEnvelope(reply, permission).result };
  } catch (error) {
    const isRefusal = status < 300 ? Declined.safeParse(body).success : status >= 400 && status < 500;
    if (isRefusal && error instanceof OpsError && error.code === 'rate_limited')
      return { kind: 'throttled', retryAfterMs: retryAfterMs(reply.headers) };
    // A timeout or an internal error proves nothing, whatever status it comes with.
    if (isRefusal && error instanceof OpsError && error.code !== 'cloudflare_unavailable') {
      return { kind: 'rejected', reason: error.phrase };
    }
    return unclear(`HTTP ${status}`, `HTTP ${status}`);
  }
}

function unclear(en: string, ko: string): WriteResult {
  return {
    kind: 'unclear',
    reason: {
      en: `Cloudflare did not say whether it made the change (${en}).`,
      ko: `Cloudflare가 변경 적용 여부를 알려 주지 않았습니다(${ko}).`,
    },
  };
}
