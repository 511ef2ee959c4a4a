import { createHmac, hash } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { deriveKey } from '#libs/base';
import { claim, CLAIM_HOURS, isHandedIn } from '../claims.ts';
import type { Clicker } from '../surface.ts';
import { HttpError, keyOf, openingOf } from './caller.ts';
import type { Api } from './server.ts';

const WELL_FORMED = /^[ -~]{1,200}$/;
const MALFORMED = 'An Idempotency-Key is 1 to 200 printable ASCII characters. A UUID will do.';
const REUSED = `That Idempotency-Key was used for a different request in the last ${CLAIM_HOURS} hours. Give each request a key of its own.`;

/** All that makes two calls the same request, as JSON. */
interface Order {
  conversation?: string | undefined;
  [detail: string]: unknown;
}

/**
 * Opens a request, and gives its id. A call with the `Idempotency-Key` of an earlier one is given that one's instead.
 * `handIn` may name another request that already does the same.
 */
export async function openOnce(
  { service, results }: Api,
  request: FastifyRequest,
  order: Order,
  handIn: (opening: Clicker) => Promise<string | void>,
): Promise<string> {
  const key = keyOf(request);
  const opening = openingOf(key, order.conversation);
  const given = request.headers['idempotency-key'];
  if (given === undefined) return (await handIn(opening)) ?? opening.id;
  if (!WELL_FORMED.test(String(given))) throw new HttpError(400, MALFORMED);

  // Keyed, since a question can be guessed from a plain hash. A former secret still knows its own.
  const fingerprints = service
    .keyring('conversations')
    .map((secret) => createHmac('sha256', deriveKey(secret.toString('hex'), 'idempotency')))
    .map((hmac) => hmac.update(JSON.stringify(order)).digest('hex'));
  const place = `idempotency:${key.id}:${hash('sha256', String(given))}`;
  const first = await claim(service.redis, place, `${opening.id} ${fingerprints[0]}`);
  const [id = '', fingerprint = ''] = first.split(' ');
  if (!fingerprints.includes(fingerprint)) throw new HttpError(422, REUSED);

  if (id !== opening.id && (await isHandedIn(results, id))) return id;
  const opened = (await handIn(openingOf(key, order.conversation, id))) ?? id;
  if (opened !== id) await claim(service.redis, place, `${opened} ${fingerprint}`, first);
  return opened;
}
