import { fastify, type FastifyInstance, type FastifyRequest } from 'fastify';
import { createApiKeys, keyDigest } from '#libs/access';
import { lokiApi, type LokiReply } from '#libs/logql';
import type { Service } from '#libs/runtime';
import type { Readers } from './reading/readers.ts';

/** The header limit must fit a long URL. A query can have 5,000 letters, and a Korean letter takes nine bytes. */
const MAX_HEADER_BYTES = 64_000;

const NO_KEY = { status: 401, body: 'Send an API key with the audit role, as a bearer token or as a password.' };

/** Creates the HTTP server that serves the audit log through Loki's API, to keys with the audit role. */
export async function createHttpApi(
  service: Pick<Service, 'env' | 'redis' | 'log' | 'key' | 'sealer'>,
  readers: Readers,
): Promise<FastifyInstance> {
  const { env, redis, log } = service;
  const sealer = service.sealer('access');
  const keys = createApiKeys({ redis, sealer, adminDigest: env.OPSGATE_ADMIN_DIGEST, defaultSources: [] });
  const servicesDigest = keyDigest(service.key('audit').toString('hex'));

  async function checkKey({ headers }: FastifyRequest): Promise<LokiReply | undefined> {
    const secret = secretIn(headers.authorization);
    if (!secret) return NO_KEY;
    if (keyDigest(secret) === servicesDigest) return undefined;
    const key = await keys.authenticate(secret);
    if (!key) return NO_KEY;
    return key.roles.includes('audit') ? undefined : { status: 403, body: `The key ${key.name} lacks the audit role.` };
  }

  const http = fastify({
    requestTimeout: 30_000,
    forceCloseConnections: true,
    http: { maxHeaderSize: MAX_HEADER_BYTES },
  });
  http.setErrorHandler((err, _, reply) => {
    log.error({ err }, 'audit query failed');
    return reply.code(503).send('The audit log cannot be read just now. Try again shortly, or with a shorter range.');
  });

  await http.register(lokiApi, {
    refusalOf: checkKey,
    respond: (call) => readers.respond(call),
  });
  return http;
}

/** Extracts the bearer token, or the password of basic authentication. The user name is ignored. */
function secretIn(header = ''): string | undefined {
  const [, scheme = '', value = ''] = /^(bearer|basic) +(\S+) *$/i.exec(header) ?? [];
  if (scheme.toLowerCase() === 'bearer') return value;
  return /:(.+)/.exec(Buffer.from(value, 'base64').toString())?.[1];
}
