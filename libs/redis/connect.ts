import { readFileSync } from 'node:fs';
import { Redis } from 'ioredis';
import type { Environment } from '#libs/config';
import { messageOf, OpsError } from '#libs/errors';
import type { Logger } from '#libs/log';
import { KEY_PREFIX } from '#libs/messages';

const COMMAND_TIMEOUT_MS = 5_000;

/** Reconnects for ever, but fails a command that has waited too long, so that its message is retried. */
export function connectRedis(url: string, log: Logger, env: Environment = {}): Redis {
  const { REDIS_TLS_CERT: cert, REDIS_TLS_KEY: key } = env;
  const redis = new Redis(url, {
    keyPrefix: KEY_PREFIX,
    ...(cert && key && { tls: { cert: readFileSync(cert), key: readFileSync(key) } }),
    disableClientInfo: true,
    enableAutoPipelining: true,
    commandTimeout: COMMAND_TIMEOUT_MS,
    retryStrategy: (attempt) => Math.min(attempt * 100, 1_000),
  });
  redis.on('error', (err) => log.warn({ err }, 'redis unreachable'));
  return redis;
}

/** The server at `REDIS_URL`, once it has answered. */
export async function reachRedis(env: Environment, log: Logger): Promise<Redis> {
  if (!env.REDIS_URL) throw new OpsError('Set REDIS_URL.', { code: 'settings_invalid' });
  const redis = connectRedis(env.REDIS_URL, log, env);
  // The command only times out. The connection's own error says why.
  let refusal: unknown;
  redis.once('error', (error) => (refusal = error));
  await redis.ping().catch((error: unknown) => {
    redis.disconnect();
    const [cause, { host }] = [refusal ?? error, new URL(env.REDIS_URL ?? '')];
    throw new OpsError(`Redis at ${host} cannot be reached (${messageOf(cause)}). Check REDIS_URL.`, {
      code: 'redis_unreachable',
      cause,
    });
  });
  return redis;
}
