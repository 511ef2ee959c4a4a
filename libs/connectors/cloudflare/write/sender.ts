import { z } from 'zod';
import { OpsError } from '#libs/errors';
import { SEND_TIMEOUT_MS, type Instance, type ReaderOptions, type Run, type Sent } from '#libs/source';
import { CloudflarePolicy } from '../catalog/policy.ts';
import { createClient, type Reply } from '../read/client.ts';
import { openEnvelope } from '../read/envelope.ts';
import { createQuotas } from '../read/quotas.ts';
import type { Write } from './procedure.ts';

/** Leaves time to make the receipt. */
const TIMEOUT_MS = SEND_TIMEOUT_MS - 1_000;
const NO_CONTENT = 204;

type Answer = { kind: 'applied'; result: unknown } | Exclude<Sent, { kind: 'applied' }>;

/** The only holder of an instance's write token. */
export interface Sender {
  reserve(run: Run): Promise<void>;
  send(write: Write, permission: string): Promise<Answer>;
}

export function createSender(token: string, { name, variables }: Instance, options: ReaderOptions): Sender {
  const client = createClient({ token, baseUrl: variables.CLOUDFLARE_BASE_URL, timeoutMs: TIMEOUT_MS });
  // Counted under the write token, so a write never queues behind reads.
  const quotas = createQuotas(options.redis, token, CloudflarePolicy.parse(options.policy ?? {}));

  return {
    reserve: (run) => quotas.acquire(run, 'rest', false),

    async send(write, permission) {
      // Nothing but the deadline cuts a write short: hanging up would only lose its answer.
      const reply = await client(write, new AbortController().signal).catch(() => undefined);
      if (!reply) return unclear('no whole answer came', '응답을 끝까지 받지 못함');

      // The outcome must not wait for Redis, or be lost with it.
      const slowing = reply.status === 429 ? quotas.backOff('rest', reply.headers) : quotas.heed(reply.headers);
      slowing.catch(() => options.log.warn({ instance: name }, 'could not record the cloudflare rate limit'));
      return answerIn(reply, permission);
    },
  };
}

const Declined = z.object({ success: z.literal(false), errors: z.array(z.unknown()).min(1) });

function answerIn(reply: Reply, permission: string): Answer {
  const { status, body } = reply;
  if (status === NO_CONTENT) return { kind: 'applied', result: null };
  try {
    return { kind: 'applied', result: openEnvelope(reply, permission).result };
  } catch (error) {
    const isRefusal = status < 300 ? Declined.safeParse(body).success : status >= 400 && status < 500;
    // A timeout or an internal error proves nothing, whatever status it comes with.
    if (isRefusal && error instanceof OpsError && error.code !== 'cloudflare_unavailable') {
      return { kind: 'rejected', reason: error.phrase };
    }
    return unclear(`HTTP ${status}`, `HTTP ${status}`);
  }
}

function unclear(en: string, ko: string): Answer {
  return {
    kind: 'unclear',
    reason: {
      en: `Cloudflare did not say whether it made the change (${en}).`,
      ko: `Cloudflare가 변경 적용 여부를 알려 주지 않았습니다(${ko}).`,
    },
  };
}
