import { fastify, type FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { ApiKeys } from '#libs/access';
import { messageOf, OpsError } from '#libs/base';
import type { Service } from '#libs/runtime';
import { consoleRoutes } from '../console/index.ts';
import type { Ledger } from '../ledger.ts';
import { mcpRoutes } from '../mcp/index.ts';
import type { Results } from '../results.ts';
import type { Reviews } from '../reviews.ts';
import type { Desk, Intake } from '../surface.ts';
import { approvalRoutes } from './approval-routes.ts';
import { requireKey } from './caller.ts';
import { SILENCE_MS, watchConnections } from './connections.ts';
import { keyRoutes } from './key-routes.ts';
import { requestRoutes } from './request-routes.ts';
import { reviewRoutes } from './review-routes.ts';

const MAX_BODY_BYTES = 1_000_000;
/** An unexpected error's own words are for the log alone. */
const UNAVAILABLE =
  'opsgate could not finish that. NATS or Redis may be down, so try again shortly. The log of ingest has the cause.';

export interface Api {
  service: Service;
  keys: ApiKeys;
  intake: Intake;
  desk: Desk;
  ledger: Ledger;
  reviews: Reviews;
  results: Results;
}

export function createHttp(api: Api): FastifyInstance {
  const http = fastify({ bodyLimit: MAX_BODY_BYTES, requestTimeout: 30_000 });
  http.decorateRequest('key');
  watchConnections(http, api.results, SILENCE_MS);

  void http.register(
    async (scope) => {
      requireKey(scope, api.keys);
      speakJson(scope, api.service);
      requestRoutes(scope, api);
      approvalRoutes(scope, api);
      reviewRoutes(scope, api);
      keyRoutes(scope, api);
    },
    { prefix: '/v1' },
  );
  void http.register(async (scope) => mcpRoutes(scope, api));
  void http.register(async (scope) => {
    speakJson(scope, api.service);
    consoleRoutes(scope, api);
  });
  return http;
}

function speakJson(scope: FastifyInstance, { log }: Service): void {
  // Many clients label even an empty POST as JSON.
  const parseJson = scope.getDefaultJsonParser('error', 'error');
  scope.addContentTypeParser('application/json', { parseAs: 'string' }, (request, body, done) =>
    parseJson(request, String(body) || '{}', done),
  );
  scope.setErrorHandler((err, _, reply) => {
    if (err instanceof z.ZodError) return reply.code(400).send({ error: z.prettifyError(err) });
    if (err instanceof OpsError && !err.retryable) return reply.code(409).send({ error: err.message });
    if (err instanceof OpsError && err.code === 'too_much_unread')
      return reply.code(429).header('connection', 'close').send({ error: err.message });
    const status = z.object({ statusCode: z.number().max(499) }).safeParse(err).data?.statusCode;
    if (status) return reply.code(status).send({ error: messageOf(err) });
    log.error({ err }, 'http request failed');
    return reply.code(503).send({ error: UNAVAILABLE });
  });
}
