// The MCP server at /mcp, through which AI agents ask questions and propose changes. An agent can never approve a
// change, and by default sees tokens in place of personal data.
import type { FastifyInstance } from 'fastify';
import { messageOf } from '#libs/base';
import { clientErrorStatus, requireKey } from '../http/caller.ts';
import type { HttpContext } from '../http/server.ts';
import type { Endpoint } from './endpoint.ts';
import { UNAVAILABLE } from './wording.ts';

/**
 * The error code for any request that is turned away. JSON-RPC lets a server define this code. The HTTP status tells
 * the causes apart.
 */
const TURNED_AWAY = -32_000;

/** Registers /mcp. The MCP SDK is loaded at the first request, so an installation with no agents never loads it. */
export function mcpRoutes(scope: FastifyInstance, context: HttpContext): void {
  let loading: Promise<Endpoint> | undefined;
  const endpoint = (): Promise<Endpoint> =>
    (loading ??= import('./endpoint.ts').then(({ openEndpoint }) => openEndpoint(context)));

  scope.addHook('onRequest', async (request) => (await endpoint()).checkOrigin(request));
  requireKey(scope, context.keys);
  scope.addHook('onRequest', async (request) => (await endpoint()).checkKey(request));
  scope.addHook('preClose', async () => (await loading)?.close());

  scope.setErrorHandler((err, _, reply) => {
    const status = clientErrorStatus(err);
    if (!status) context.log.error({ err }, 'mcp request failed');
    const error = { code: TURNED_AWAY, message: status ? messageOf(err) : UNAVAILABLE };
    return reply.code(status ?? 503).send({ jsonrpc: '2.0', id: null, error });
  });
  scope.all('/mcp', async (request, reply) => (await endpoint()).serve(request, reply));
}
