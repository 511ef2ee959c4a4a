// The server side of the web console: the page's files, sign-in, and the routes under /console/api. The routes return
// views whose text is ready to display (see `views.ts`). The page itself is in the top-level console/ folder.
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { isSender } from '#libs/access';
import { approvalRoutes } from '../api/approval-routes.ts';
import { bulletinRoutes } from '../api/bulletin-routes.ts';
import { bearerToken, requireCaller, HttpError, requireKey } from '../http/caller.ts';
import { reviewRoutes } from '../api/review-routes.ts';
import { watchRoutes } from '../api/watch-routes.ts';
import { useJson, type HttpContext } from '../http/server.ts';
import { auditRoutes } from './audit/routes.ts';
import { examplesFor } from './examples.ts';
import { inboxRoutes } from './inbox-routes.ts';
import { readerLocale } from './locale.ts';
import { HEADERS, pageRoutes } from './page.ts';
import { replyRoutes } from './reply-routes.ts';
import { createSessions, LIFETIME_SECONDS } from './sessions.ts';
import type { Identity } from './views.ts';

/**
 * Registers the console's routes. A session is a bearer token and not a cookie, so a browser never sends it to another
 * site or port. The `/v1` API does not accept a session token.
 */
export function consoleRoutes(scope: FastifyInstance, context: HttpContext): void {
  const { env, policy, redis, log, keys, reviews } = context;
  const sessions = createSessions(redis);

  useJson(scope, log);
  scope.addHook('onRequest', async (_, reply) => void reply.headers(HEADERS));
  pageRoutes(scope);

  void scope.register(async (keyed) => {
    requireKey(keyed, keys);
    keyed.post('/v1/sign-in-codes', async (request) => {
      requireCaller(request);
      const code = await sessions.issue('code', bearerToken(request));
      return { code, minutes: LIFETIME_SECONDS.code / 60, origin: `http://${request.host}` };
    });
  });

  scope.post('/console/api/session', { onRequest: refuseOtherOrigins }, async (request) => {
    const given = bearerToken(request);
    const apiKey = (await sessions.spend('code', given)) ?? given;
    const key = await keys.authenticate(apiKey);
    if (!key) throw new HttpError(401, 'That is no valid API key or sign-in code.');
    if (key.tools) throw new HttpError(403, "An agent's key cannot sign in to the console.");
    if (isSender(key)) throw new HttpError(403, 'A key with the alert role cannot sign in to the console.');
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
        const key = requireCaller(request);
        const team = await reviews.recipeStore.recipes();
        const examples = examplesFor({ team, policy }, readerLocale(request).language);
        return { id: key.id, name: key.name, roles: key.roles, banner: env.OPSGATE_BANNER, examples };
      });
      signedIn.delete('/session', async (request, reply) => {
        await sessions.spend('session', bearerToken(request));
        return reply.code(204).send();
      });
      replyRoutes(signedIn, context);
      inboxRoutes(signedIn, context);
      bulletinRoutes(signedIn, context);
      approvalRoutes(signedIn, context);
      reviewRoutes(signedIn, context);
      watchRoutes(signedIn, context);
      auditRoutes(signedIn, context);
    },
    { prefix: '/console/api' },
  );
}

/**
 * Refuses a request from another site's page. Browsers send `Sec-Fetch-Site` only over HTTPS and on loopback. Without
 * that header, `Origin` is compared with `Host`.
 */
async function refuseOtherOrigins({ headers }: FastifyRequest): Promise<void> {
  const { origin, host, 'sec-fetch-site': fetchSite } = headers;
  const isOwn = fetchSite ? fetchSite === 'same-origin' : origin === undefined || URL.parse(origin)?.host === host;
  if (!isOwn) throw new HttpError(403, 'The console answers only its own page.');
}
