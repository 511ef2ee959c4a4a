// Who is calling over HTTP: authenticates the API key, checks its roles, and turns it into an asker.
import { hash, randomUUID } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { isSender, keyAsker, type ApiKey, type ApiKeys, type Role } from '#libs/access';
import type { Envelope } from '../requests/intake.ts';
import { standaloneConversation } from '../results/request-markers.ts';

export class HttpError extends Error {
  readonly statusCode: number;

  constructor(statusCode: number, message: string) {
    super(message);
    this.statusCode = statusCode;
  }
}

/** The 4xx status of an error that is the caller's fault, whether it is ours or Fastify's. */
export function clientErrorStatus(error: unknown): number | undefined {
  return z.object({ statusCode: z.number().max(499) }).safeParse(error).data?.statusCode;
}

/** Returns the bearer token of the Authorization header, or an empty string if there is none. */
export function bearerToken({ headers }: FastifyRequest): string {
  return /^bearer +(\S+) *$/i.exec(headers.authorization ?? '')?.[1] ?? '';
}

/** Turns away a caller with no valid key before its body is read. */
export function requireKey(scope: FastifyInstance, keys: Pick<ApiKeys, 'authenticate'>): void {
  scope.addHook('onRequest', async (request, reply) => {
    const secret = bearerToken(request);
    const key = secret && (await keys.authenticate(secret));
    if (key) return request.setDecorator('key', key);
    reply.header('www-authenticate', 'Bearer');
    throw new HttpError(401, 'Send a valid API key as "Authorization: Bearer <key>".');
  });
}

export const authenticatedKey = (request: FastifyRequest): ApiKey => request.getDecorator<ApiKey>('key');

/** Returns the caller's key. If `roles` are given, throws unless the key has at least one of them. */
export function requireCaller(request: FastifyRequest, ...roles: Role[]): ApiKey {
  const key = authenticatedKey(request);
  // An agent's key is refused here. Otherwise an agent could use the API to get around its list of tools, its rate
  // limit and the hiding of personal data.
  if (key.tools) throw new HttpError(403, `The key ${key.name} is an agent's, and works only at /mcp.`);
  if (isSender(key)) throw new HttpError(403, `The key ${key.name} only delivers alerts, at /v1/alerts.`);
  if (roles.length > 0 && !roles.some((role) => key.roles.includes(role))) {
    throw new HttpError(403, `The key ${key.name} lacks the ${roles.join(' or ')} role.`);
  }
  return key;
}

export { keyAsker };

/** The prefix of every conversation id that belongs to this key. */
export function conversationPrefix({ id }: ApiKey): string {
  return `key:${id}:`;
}

/**
 * Builds the id, asker, origin and conversation for a new request or audit event of this key. The caller's name for the
 * conversation is hashed, because it may be personal.
 */
export function keySubject(key: ApiKey, conversation?: string, id: string = randomUUID()): Omit<Envelope, 'asOf'> {
  const prefix = conversationPrefix(key);
  return {
    id,
    asker: keyAsker(key),
    origin: { surface: 'http' },
    conversation: conversation ? prefix + hash('sha256', conversation) : standaloneConversation(prefix, id),
  };
}
