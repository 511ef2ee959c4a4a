import type { FastifyInstance, FastifyRequest } from 'fastify';
import { approvalRoutes } from '../http/approval-routes.ts';
import { bearerOf, callerOf, HttpError, requireKey } from '../http/caller.ts';
import { reviewRoutes } from '../http/review-routes.ts';
import type { Api } from '../http/server.ts';
import { auditRoutes } from './audit-routes.ts';
import { examplesFor } from './examples.ts';
import { localeOf } from './locale.ts';
import { HEADERS, pageRoutes } from './page.ts';
import { replyRoutes } from './reply-routes.ts';
import { createSessions, LIFETIME_SECONDS } from './sessions.ts';
import type { Identity } from './views.ts';

/** A session is a bearer token, not a cookie: no other site or port is ever sent it. It opens nothing under `/v1`. */
export function consoleRoutes(scope: FastifyInstance, api: Api): void {
  const { service, keys, reviews } = api;
  const sessions = createSessions(service.redis);

  scope.addHook('onRequest', async (_, reply) => void reply.headers(HEADERS));
  pageRoutes(scope);

  void scope.register(async (keyed) => {
    requireKey(keyed, keys);
    keyed.post('/v1/sign-in-codes', async (request) => {
      callerOf(request);
      const code = await sessions.issue('code', bearerOf(request));
      return { code, minutes: LIFETIME_SECONDS.code / 60, origin: `http://${request.host}` };
    });
  });

  scope.post('/console/api/session', { onRequest: refuseOtherOrigins }, async (request) => {
    const given = bearerOf(request);
    const apiKey = (await sessions.spend('code', given)) ?? given;
    const key = await keys.authenticate(apiKey);
    if (!key) throw new HttpError(401, 'That is no valid API key or sign-in code.');
    if (key.tools) throw new HttpError(403, "An agent's key cannot sign in to the console.");
    return { token: await sessions.issue('session', apiKey) };
  });

  void scope.register(
    async (signedIn) => {
      signedIn.addHook('onRequest', refuseOtherOrigins);
      requireKey(signedIn, {
        async authenticate(token) {
          const apiKey = await sessions.read('session', token);
          return apiKey === undefined ? undefined : keys.authenticate(apiKey);
        },
      });

      signedIn.get('/session', async (request): Promise<Identity> => {
        const key = callerOf(request);
        const team = await reviews.recipeStore.recipes();
        const examples = examplesFor({ team, policy: service.policy }, localeOf(request).language);
        return { id: key.id, name: key.name, roles: key.roles, banner: service.env.OPSGATE_BANNER, examples };
      });
      signedIn.delete('/session', async (request, reply) => {
        await sessions.spend('session', bearerOf(request));
        return reply.code(204).send();
      });
      replyRoutes(signedIn, api);
      approvalRoutes(signedIn, api);
      reviewRoutes(signedIn, api);
      auditRoutes(signedIn, service);
    },
    { prefix: '/console/api' },
  );
}

/** Browsers say where a request comes from only over HTTPS and on loopback. Elsewhere the hosts are compared. */
async function refuseOtherOrigins({ headers }: FastifyRequest): Promise<void> {
  const { origin, host, 'sec-fetch-site': site } = headers;
  const isOwn = site ? site === 'same-origin' : origin === undefined || URL.parse(origin)?.host === host;
  if (!isOwn) throw new HttpError(403, 'The console answers only its own page.');
}
