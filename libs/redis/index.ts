import { Redis } from 'ioredis';
import type { Logger } from '#libs/log';

const COMMAND_TIMEOUT_MS = 5_000;

/** Reconnects for ever, but fails a command that has waited too long, so that its message is retried. */
export function connectRedis(url: string, log: Logger): Redis {
  const redis = new Redis(url, {
    // The layout's version: a later layout can live beside this one while it is migrated.
    keyPrefix: 'opsgate:1:',
    enableAutoPipelining: true,
    commandTimeout: COMMAND_TIMEOUT_MS,
    retryStrategy: (attempt) => Math.min(attempt * 100, 1_000),
  });
  redis.on('error', (err) => log.warn({ err }, 'redis unreachable'));
  return redis;
}
