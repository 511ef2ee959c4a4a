// The endpoints that senders post their alerts to.
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { keyAsker, type ApiKeys } from '#libs/access';
import type { Service } from '#libs/runtime';
import { authenticatedKey, bearerToken, HttpError } from '../http/caller.ts';
import { useJson } from '../http/server.ts';
import { readDelivery, Sender, type Delivery } from './senders.ts';

const MAX_BODY_BYTES = 2_000_000;

interface ReceiverOptions extends Pick<Service, 'log' | 'now'> {
  keys: Pick<ApiKeys, 'authenticate'>;
  /** Resolves once the delivery is durably stored. */
  receive: (principal: string, delivery: Delivery) => Promise<void>;
}

/** The key is a bearer token, the password of basic authentication, or the secret of a Cloudflare webhook. */
function secretOf(request: FastifyRequest): string {
  const { authorization = '', 'cf-webhook-auth': secret } = request.headers;
  if (typeof secret === 'string') return secret;
  const [, basic] = /^basic +(\S+) *$/i.exec(authorization) ?? [];
  if (basic === undefined) return bearerToken(request);
  const pair = Buffer.from(basic, 'base64').toString();
  return pair.slice(pair.indexOf(':') + 1);
}

/** A failure to store is answered with 503 and never 429, which Alertmanager would not retry. */
export function alertRoutes(scope: FastifyInstance, { keys, receive, log, now }: ReceiverOptions): void {
  useJson(scope, log);
  scope.addHook('onRequest', async (request, reply) => {
    const secret = secretOf(request);
    const key = secret && (await keys.authenticate(secret));
    if (!key) {
      reply.header('www-authenticate', 'Bearer');
      throw new HttpError(
        401,
        'Send a key with the alert role as a bearer token, a basic password or cf-webhook-auth.',
      );
    }
    if (!key.roles.includes('alert')) throw new HttpError(403, `The key ${key.name} lacks the alert role.`);
    request.setDecorator('key', key);
  });

  for (const sender of Sender.options) {
    scope.post(`/${sender}`, { bodyLimit: MAX_BODY_BYTES }, async (request, reply) => {
      const delivery = readDelivery(sender, request.body, new Date(now()).toISOString());
      await receive(keyAsker(authenticatedKey(request)).id, delivery);
      return reply.code(202).send({ accepted: delivery.alerts.length });
    });
  }
}
