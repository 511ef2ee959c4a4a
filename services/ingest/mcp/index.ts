import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { messageOf } from '#libs/base';
import { requireKey } from '../http/caller.ts';
import type { Api } from '../http/server.ts';
import type { Endpoint } from './endpoint.ts';
import { UNAVAILABLE } from './wording.ts';

/** JSON-RPC leaves this code to the server. The HTTP status tells the cases apart. */
const TURNED_AWAY = -32_000;

/** The MCP server. Its SDK loads with the first request, so that an installation with no agents never pays for it. */
export function mcpRoutes(scope: FastifyInstance, api: Api): void {
  let loading: Promise<Endpoint> | undefined;
  const endpoint = (): Promise<Endpoint> =>
    (loading ??= import('./endpoint.ts').then(({ openEndpoint }) => openEndpoint(api)));

  scope.addHook('onRequest', async (request) => (await endpoint()).checkOrigin(request));
  requireKey(scope, api.keys);
  scope.addHook('onRequest', async (request) => (await endpoint()).checkKey(request));
  scope.addHook('preClose', async () => (await loading)?.close());

  scope.setErrorHandler((err, _, reply) => {
    const status = z.object({ statusCode: z.number().max(499) }).safeParse(err).data?.statusCode;
    if (!status) api.service.log.error({ err }, 'mcp request failed');
    const error = { code: TURNED_AWAY, message: status ? messageOf(err) : UNAVAILABLE };
    return reply.code(status ?? 503).send({ jsonrpc: '2.0', id: null, error });
  });
  scope.all('/mcp', async (request, reply) => (await endpoint()).serve(request, reply));
}
