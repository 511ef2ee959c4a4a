// Every call to Slack's Web API goes through this module. It shares rate limits among replicas and classifies failures.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  LogLevel,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
  type Logger as LibraryLogger,
} from '@slack/web-api';
import type { Redis } from 'ioredis';
import { boundedFetch, OpsError, type Logger } from '#libs/base';
import type { SlackSettings } from './settings.ts';

const MAX_REPLY_BYTES = 32_000_000;
/** After one of these errors, the call may still have taken effect. */
const UNCLEAR_ERRORS = new Set([
  'fatal_error',
  'internal_error',
  'service_unavailable',
  'request_timeout',
  'update_failed',
]);
/**
 * Errors after which Slack has done nothing, each with the milliseconds to wait before a retry. The last three errors
 * occur while Slack migrates a workspace or a channel.
 */
const TEMPORARY_ERRORS = new Map([
  ['ratelimited', 1_000],
  ['rate_limited', 1_000],
  ['external_channel_migrating', 30_000],
  ['org_login_required', 30_000],
  ['team_added_to_org', 30_000],
]);
/**
 * How long a post may wait for a rate limit to end. Waiting keeps a burst in one channel from using up the queue's
 * retries.
 */
export const MAX_PAUSE_MS = 4_000;

/**
 * Makes one call, and throws a `SlackFailure` if the call fails. `quota` names the rate limit that the call counts
 * against. After a 429, no replica makes a call under that quota until Slack's `Retry-After` has passed. Other quotas
 * are not affected. The call waits for such a pause only if the pause ends within `maxPauseMs`.
 */
export type SlackApi = <T>(quota: string, call: (client: WebClient) => Promise<T>, maxPauseMs?: number) => Promise<T>;

export class SlackFailure extends OpsError {
  /** Slack's error code, such as `missing_scope`. */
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

/** Slack refused the call, and a retry would be refused too. */
export function isRefusal(error: unknown): error is SlackFailure {
  return error instanceof SlackFailure && !error.retryable;
}

/** Slack refused the content of a message, so a simpler form of it may be accepted. */
export function isContentRefusal(error: unknown): boolean {
  return isRefusal(error) && /blocks|attachments|too_long|invalid_arguments/.test(error.reason);
}

export function createSlackApi(
  { botToken, apiUrl }: SlackSettings,
  redis: Redis,
  log: Logger,
  timeoutMs: number,
): SlackApi {
  // The client's own retries are off, because they would post twice after a 500. Its own pause after a 429 is off too,
  // because it would stop every channel.
  const client = new WebClient(botToken, {
    slackApiUrl: apiUrl,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: timeoutMs,
    fetch: boundedFetch(MAX_REPLY_BYTES, () => new Error('The reply is too large')),
    logger: slackLibraryLogger(log),
  });

  return async (quota, call, maxPauseMs = 0) => {
    const pauseKey = `slack:pause:${quota}`;
    const giveUpAt = performance.now() + maxPauseMs;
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
        if (!(error instanceof WebAPIRateLimitedError)) throw toSlackFailure(error);
        await redis.set(pauseKey, 1, 'EX', Math.max(error.retryAfter, 1));
      }
    }
  };
}

export function toSlackFailure(cause: unknown): SlackFailure {
  // A proxy's error page reaches us as a platform error too, with the page in place of a code.
  const reason = cause instanceof WebAPIPlatformError ? /^\w{1,60}$/.exec(cause.data.error)?.[0] : undefined;
  if (reason === undefined) return new SlackFailure('no_answer', { unclear: true, cause });
  return new SlackFailure(reason, {
    unclear: UNCLEAR_ERRORS.has(reason),
    retryAfterMs: TEMPORARY_ERRORS.get(reason),
    cause,
  });
}

/**
 * A logger for Slack's packages. Their messages quote payloads after a fixed opening phrase, so only that phrase is
 * logged.
 */
export function slackLibraryLogger(log: Logger): LibraryLogger {
  const ignore = (): void => {};
  const report = (message: unknown): void => {
    const phrase = typeof message === 'string' ? /^[a-z ]{0,80}/i.exec(message)?.[0].trim() : undefined;
    log.warn({ phrase }, 'slack library reported a problem');
  };
  return {
    debug: ignore,
    info: ignore,
    warn: report,
    error: report,
    setLevel: ignore,
    setName: ignore,
    getLevel: () => LogLevel.WARN,
  };
}
