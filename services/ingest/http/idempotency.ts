import { createHmac, hash } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { deriveKey } from '#libs/base';
import type { Envelope } from '../requests/intake.ts';
import { claim, CLAIM_HOURS, isSubmitted } from '../results/claims.ts';
import { HttpError, authenticatedKey, keySubject } from './caller.ts';
import type { HttpContext } from './server.ts';

const WELL_FORMED = /^[ -~]{1,200}$/;
const MALFORMED = 'An Idempotency-Key is 1 to 200 printable ASCII characters. A UUID will do.';
const REUSED = `That Idempotency-Key was used for a different request in the last ${CLAIM_HOURS} hours. Give each request a key of its own.`;

export type OpenOnceContext = Pick<HttpContext, 'redis' | 'keyring' | 'now' | 'timings' | 'results'>;

/** The content of a call. Two calls are the same request when their content gives the same JSON. */
interface CallContent {
  conversation?: string | undefined;
  [detail: string]: unknown;
}

/**
 * Opens a request by calling `submit`, and returns its id. A call that repeats an earlier `Idempotency-Key` gets the
 * earlier request's id instead. `submit` may return the id of an existing request that is already doing the same work.
 */
export async function openOnce(
  { redis, keyring, now, timings, results }: OpenOnceContext,
  request: FastifyRequest,
  content: CallContent,
  submit: (envelope: Envelope) => Promise<string | void>,
): Promise<string> {
  const key = authenticatedKey(request);
  const newEnvelope = (id?: string): Envelope => ({
    ...keySubject(key, content.conversation, id),
    asOf: new Date(now()).toISOString(),
  });
  const envelope = newEnvelope();
  const given = request.headers['idempotency-key'];
  if (given === undefined) return (await submit(envelope)) ?? envelope.id;
  if (!WELL_FORMED.test(String(given))) throw new HttpError(400, MALFORMED);

  // The fingerprint is an HMAC, because a question could be guessed from a plain hash. Former secrets are tried too, so
  // that a retry still matches after the secret is rotated.
  const fingerprints = keyring('conversations')
    .map((secret) => createHmac('sha256', deriveKey(secret.toString('hex'), 'idempotency')))
    .map((hmac) => hmac.update(JSON.stringify(content)).digest('hex'));
  const redisKey = `idempotency:${key.id}:${hash('sha256', String(given))}`;
  const first = await claim(redis, redisKey, `${envelope.id} ${fingerprints[0]}`);
  const [id = '', fingerprint = ''] = first.split(' ');
  if (!fingerprints.includes(fingerprint)) throw new HttpError(422, REUSED);

  if (id !== envelope.id && (await isSubmitted(results, id, timings.ingest.firstCallMs))) return id;
  const opened = (await submit(newEnvelope(id))) ?? id;
  if (opened !== id) await claim(redis, redisKey, `${opened} ${fingerprint}`, first);
  return opened;
}
