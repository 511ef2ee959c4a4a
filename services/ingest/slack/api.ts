import { setTimeout as sleep } from 'node:timers/promises';
import { WebAPIPlatformError, WebAPIRateLimitedError, WebClient } from '@slack/web-api';
import type { Redis } from 'ioredis';
import { boundedFetch, OpsError, type Logger } from '#libs/base';
import { libraryLog } from './library-log.ts';
import type { SlackSettings } from './settings.ts';

const TIMEOUT_MS = 10_000;
const MAX_REPLY_BYTES = 32_000_000;
/** Slack may have done the work before it gave one of these. */
const UNCLEAR_ERRORS = new Set([
  'fatal_error',
  'internal_error',
  'service_unavailable',
  'request_timeout',
  'update_failed',
]);
/** Slack did nothing, and may well do it after this many milliseconds. The last three are given during a migration. */
const PASSING_ERRORS = new Map([
  ['ratelimited', 1_000],
  ['rate_limited', 1_000],
  ['external_channel_migrating', 30_000],
  ['org_login_required', 30_000],
  ['team_added_to_org', 30_000],
]);
/** A post waits out a pause this short, so that a burst in one channel does not use up the queue's retries. */
export const PATIENCE_MS = 4_000;

/**
 * Makes one call, and throws a `SlackFailure` when it fails. `quota` names the rate limit that the call counts
 * against: after a 429 no replica calls on it until Slack's `Retry-After` has passed, and other quotas carry on.
 * A pause is waited out only if it ends within `patienceMs`.
 */
export type SlackApi = <T>(quota: string, call: (client: WebClient) => Promise<T>, patienceMs?: number) => Promise<T>;

export class SlackFailure extends OpsError {
  /** Slack's own word for it, such as `missing_scope`. */
  readonly reason: string;
  /** Whether the call may have taken effect all the same. */
  readonly unclear: boolean;

  constructor(reason: string, options: { unclear?: boolean; retryAfterMs?: number; cause?: unknown }) {
    const { unclear = false, retryAfterMs, cause } = options;
    const retryable = unclear || retryAfterMs !== undefined;
    super(`A call to Slack failed: ${reason}.`, { code: `slack_${reason}`, retryable, retryAfterMs, cause });
    this.reason = reason;
    this.unclear = unclear;
  }
}

/** Slack said no, and would say it again. */
export function isRefusal(error: unknown): error is SlackFailure {
  return error instanceof SlackFailure && !error.retryable;
}

/** Slack objects to what a message holds, not to where it goes. */
export function isContentRefusal(error: unknown): boolean {
  return isRefusal(error) && /blocks|attachments|too_long|invalid_arguments/.test(error.reason);
}

export function createSlackApi({ botToken, apiUrl }: SlackSettings, redis: Redis, log: Logger): SlackApi {
  // The client's own retries would post twice after a 500, and its own pause after a 429 would stop every channel.
  const client = new WebClient(botToken, {
    slackApiUrl: apiUrl,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: TIMEOUT_MS,
    fetch: boundedFetch(MAX_REPLY_BYTES, () => new Error('The reply is too large')),
    logger: libraryLog(log),
  });

  return async (quota, call, patienceMs = 0) => {
    const pauseKey = `slack:pause:${quota}`;
    const giveUpAt = performance.now() + patienceMs;
    for (;;) {
      const pauseMs = await redis.pttl(pauseKey);
      if (pauseMs >= 0) {
        if (performance.now() + pauseMs > giveUpAt) throw new SlackFailure('ratelimited', { retryAfterMs: pauseMs });
        await sleep(pauseMs + 1);
        continue;
      }
      try {
        return await call(client);
      } catch (error) {
        if (!(error instanceof WebAPIRateLimitedError)) throw failureOf(error);
        await redis.set(pauseKey, 1, 'EX', Math.max(error.retryAfter, 1));
      }
    }
  };
}

export function failureOf(cause: unknown): SlackFailure {
  // A proxy's error page reaches us as a platform error too, with the page in place of a code.
  const reason = cause instanceof WebAPIPlatformError ? /^\w{1,60}$/.exec(cause.data.error)?.[0] : undefined;
  if (reason === undefined) return new SlackFailure('no_answer', { unclear: true, cause });
  return new SlackFailure(reason, {
    unclear: UNCLEAR_ERRORS.has(reason),
    retryAfterMs: PASSING_ERRORS.get(reason),
    cause,
  });
}
