import { hash, randomUUID } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { ApiKey, ApiKeys, Role } from '#libs/access';
import type { Asker } from '#libs/messages';
import type { Submission } from '../surface.ts';

export class HttpError extends Error {
  readonly statusCode: number;

  constructor(statusCode: number, message: string) {
    super(message);
    this.statusCode = statusCode;
  }
}

/** Empty when there is none. */
export function bearerOf({ headers }: FastifyRequest): string {
  return /^bearer +(\S+) *$/i.exec(headers.authorization ?? '')?.[1] ?? '';
}

/** Turns away a caller with no valid key before its body is read. */
export function requireKey(scope: FastifyInstance, keys: Pick<ApiKeys, 'authenticate'>): void {
  scope.addHook('onRequest', async (request, reply) => {
    const secret = bearerOf(request);
    const key = secret && (await keys.authenticate(secret));
    if (key) return request.setDecorator('key', key);
    reply.header('www-authenticate', 'Bearer');
    throw new HttpError(401, 'Send a valid API key as "Authorization: Bearer <key>".');
  });
}

export const keyOf = (request: FastifyRequest): ApiKey => request.getDecorator<ApiKey>('key');

/** The caller's key, which must hold one of `roles` if any are named. */
export function callerOf(request: FastifyRequest, ...roles: Role[]): ApiKey {
  const key = keyOf(request);
  // Or an agent could step around its tools, its rate limit and its tokens.
  if (key.tools) throw new HttpError(403, `The key ${key.name} is an agent's, and works only at /mcp.`);
  if (roles.length > 0 && !roles.some((role) => key.roles.includes(role))) {
    throw new HttpError(403, `The key ${key.name} lacks the ${roles.join(' or ')} role.`);
  }
  return key;
}

export function askerOf({ name, owner, roles, sources }: ApiKey): Asker {
  return { id: `key:${name}`, sources, person: owner, memberships: roles.map((role) => `role:${role}`) };
}

/** What every conversation of a key begins with. */
export function realmOf({ id }: ApiKey): string {
  return `key:${id}:`;
}

/** The start of a new request by this key. Hashed, since a caller's name for a conversation may be personal. */
export function openingOf(key: ApiKey, conversation?: string, id: string = randomUUID()): Omit<Submission, 'input'> {
  return {
    id,
    asOf: new Date().toISOString(),
    asker: askerOf(key),
    origin: { surface: 'http' },
    conversation: realmOf(key) + (conversation ? hash('sha256', conversation) : id),
  };
}
