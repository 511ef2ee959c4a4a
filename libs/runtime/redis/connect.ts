import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';
import { messageOf, OpsError, type Logger } from '#libs/base';
import type { Environment } from '#libs/config';
import { KEY_PREFIX } from '#libs/messages';

const COMMAND_TIMEOUT_MS = 5_000;

/**
 * Connects to Redis, and keeps reconnecting for ever. A command that waits too long fails, so that the bus message
 * being handled is retried.
 */
export function connectRedis(url: string, log: Logger, env: Environment = {}): Redis {
  const { REDIS_TLS_CERT: cert, REDIS_TLS_KEY: key } = env;
  const redis = new Redis(url, {
    keyPrefix: KEY_PREFIX,
    ...tlsFor(url, cert && key ? { cert: readFileSync(cert), key: readFileSync(key) } : undefined),
    disableClientInfo: true,
    enableAutoPipelining: true,
    commandTimeout: COMMAND_TIMEOUT_MS,
    retryStrategy: (attempt) => Math.min(attempt * 100, 1_000),
    // After a failover the old primary stays up as a replica. Only a new connection looks up the host name again.
    reconnectOnError: ({ message }) => message.includes('READONLY'),
  });
  redis.on('error', (err) => log.warn({ err }, 'redis unreachable'));
  return redis;
}

/** Connects to the server at `REDIS_URL`, and resolves once the server has answered. */
export async function reachRedis(env: Environment, log: Logger): Promise<Redis> {
  if (!env.REDIS_URL) throw new OpsError('Set REDIS_URL.', { code: 'settings_invalid' });
  const redis = connectRedis(env.REDIS_URL, log, env);
  // A failed ping reports only a timeout. The connection's own error gives the reason.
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

/**
 * Whether Redis is connected and is a primary. A connection to a replica is reopened, since the host name may now lead
 * to the new primary.
 */
export async function isWritable(redis: Redis): Promise<boolean> {
  if (redis.status !== 'ready') return false;
  const replication = await redis.info('replication').catch(() => undefined);
  const isReplica = replication?.includes('role:slave');
  if (isReplica) redis.disconnect(true);
  return isReplica === false;
}

/**
 * The TLS options for a Redis address. They include the server name (SNI), because ioredis does not send it by itself,
 * and an endpoint that routes by name drops a handshake without it.
 */
export function tlsFor(url: string, clientCertificate?: { cert: Buffer; key: Buffer }): Pick<RedisOptions, 'tls'> {
  const { protocol, hostname } = new URL(url);
  if (protocol !== 'rediss:' && !clientCertificate) return {};
  const isAddress = isIP(hostname.replace(/^\[|\]$/g, '')) !== 0;
  return { tls: { ...clientCertificate, ...(!isAddress && { servername: hostname.replace(/\.$/, '') }) } };
}
