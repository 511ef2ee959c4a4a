// The one HTTP server, on which the API, the console, MCP and Slack each register their routes.
import { fastify, type FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { ApiKeys } from '#libs/access';
import { messageOf, OpsError, type Logger } from '#libs/base';
import type { Service } from '#libs/runtime';
import type { Bulletins } from '../bulletins/bulletins.ts';
import type { OpenInbox } from '../bulletins/inbox.ts';
import type { Keeping } from '../keeping/index.ts';
import type { Decisions } from '../decisions/decisions.ts';
import type { Intake } from '../requests/intake.ts';
import type { TakeOffer } from '../requests/offers.ts';
import type { ListActive } from '../results/active-changes.ts';
import type { ChangeIndex } from '../results/change-index.ts';
import type { Results } from '../results/results.ts';
import type { Reviews } from '../reviews/reviews.ts';
import type { Watches } from '../watches/index.ts';
import { clientErrorStatus } from './caller.ts';
import { SILENCE_MS, watchConnections } from './connections.ts';

const MAX_BODY_BYTES = 1_000_000;
/** Sent in place of an unexpected error's own message, which goes only to the log. */
const UNAVAILABLE =
  'opsgate could not finish that. NATS or Redis may be down, so try again shortly. The log of ingest has the cause.';

/** Everything that the routes depend on. Each function picks only the fields that it needs. */
export interface HttpContext
  extends
    Pick<Service, 'env' | 'policy' | 'redis' | 'log' | 'now' | 'timings' | 'trail'>,
    Pick<Service, 'key' | 'keyring' | 'sealer' | 'tokenizer' | 'concealer'> {
  keys: ApiKeys;
  bulletins: Bulletins;
  openInbox: OpenInbox;
  intake: Intake;
  decisions: Decisions;
  takeOffer: TakeOffer;
  changeIndex: ChangeIndex;
  listActive: ListActive;
  reviews: Reviews;
  watches: Watches;
  keeping: Keeping;
  results: Results;
}

export function createHttpServer(results: Pick<Results, 'readAs'>): FastifyInstance {
  const http = fastify({ bodyLimit: MAX_BODY_BYTES, requestTimeout: 30_000 });
  http.decorateRequest('key');
  watchConnections(http, results, SILENCE_MS);
  return http;
}

/** Makes the routes of a scope take JSON bodies, and answer every failure with `{ error }` and a fitting status. */
export function useJson(scope: FastifyInstance, log: Logger): void {
  // An empty body is read as `{}`, because many clients label even an empty POST as JSON.
  const parseJson = scope.getDefaultJsonParser('error', 'error');
  scope.addContentTypeParser('application/json', { parseAs: 'string' }, (request, body, done) =>
    parseJson(request, String(body) || '{}', done),
  );
  scope.setErrorHandler((err, _, reply) => {
    if (err instanceof z.ZodError) return reply.code(400).send({ error: z.prettifyError(err) });
    if (err instanceof OpsError && err.code === 'form_invalid') return reply.code(400).send({ error: err.message });
    if (err instanceof OpsError && !err.retryable) return reply.code(409).send({ error: err.message });
    if (err instanceof OpsError && err.code === 'too_much_unread')
      return reply.code(429).header('connection', 'close').send({ error: err.message });
    const status = clientErrorStatus(err);
    if (status) return reply.code(status).send({ error: messageOf(err) });
    log.error({ err }, 'http request failed');
    return reply.code(503).send({ error: UNAVAILABLE });
  });
}
