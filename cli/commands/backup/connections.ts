// How backup and restore reach Redis and NATS, whether opsgate is running or stopped.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Redis } from 'ioredis';
import { createApiKeys, type ApiKeys } from '#libs/access';
import { createLogger, createSealer, deriveKeyring, type Sealer } from '#libs/base';
import { prepareRedis, reachRedis, type LocalServer, type KeyPurpose } from '#libs/runtime';
import { redisDirectory } from '../../data-directory/files.ts';
import type { Operator } from '../../data-directory/secrets.ts';
import { COMPOSE_FOLDER } from '../compose/folder.ts';

const COMMAND_TIMEOUT_MS = 120_000;

/** Opens a connection that puts this prefix before every key. */
export type Connect = (keyPrefix: string) => Redis;

/** Starts a NATS or Redis server on the data directory, and returns its address. */
export async function startLocalServer(cleanUp: AsyncDisposableStack, server: LocalServer): Promise<string> {
  const child = await server.start();
  cleanUp.defer(async () => {
    if (child.kill()) await once(child, 'exit');
  });
  return server.url;
}

/**
 * Connects to `REDIS_URL`. If that is unset, it starts the data directory's own server, so the caller must hold the
 * data directory's lock.
 */
export async function openRedis({ env, secret }: Operator, cleanUp: AsyncDisposableStack): Promise<Connect> {
  let url = env.REDIS_URL;
  if (!url) {
    if (existsSync(COMPOSE_FOLDER))
      console.error('This is the data of "opsgate up". That of Compose is in its volumes.');
    url = await startLocalServer(cleanUp, await prepareRedis(redisDirectory(env), secret));
  }
  const reached = await reachRedis({ ...env, REDIS_URL: url }, createLogger('cli', 'silent'));
  reached.disconnect();

  // These connections never reconnect, because a scan that went on after a server restart would silently skip keys.
  return (keyPrefix) =>
    cleanUp.adopt(
      reached
        .duplicate({ keyPrefix, commandTimeout: COMMAND_TIMEOUT_MS, retryStrategy: () => null })
        .on('error', () => {}),
      (redis) => redis.disconnect(),
    );
}

export const operatorSealer = ({ secret, former }: Operator, purpose: KeyPurpose): Sealer =>
  createSealer(...deriveKeyring(secret, former, purpose));

export const apiKeysIn = (redis: Redis, operator: Operator): ApiKeys =>
  createApiKeys({ redis, sealer: operatorSealer(operator, 'access'), adminDigest: undefined, defaultSources: [] });
