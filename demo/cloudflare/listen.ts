// Gives a simulated account its port. Building the router costs more than most tests do, so all accounts share one.
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest, type RouteHandler } from 'fastify';
import { failure } from './http/reply.ts';
import type { Route } from './http/route.ts';
import { routes } from './routes.ts';

export const BASE_PATH = '/client/v4';
const HOST = '127.0.0.1';
/** Longer than a client keeps an idle connection, so that the server never closes one as a request sets out on it. */
const KEEP_ALIVE_MS = 72_000;

/** How one account answers a request, given the handler of its route. */
export type Serve = (handle: Route['handle'], request: FastifyRequest, reply: FastifyReply) => Promise<unknown>;

const accountOf = new WeakMap<IncomingMessage, Serve>();
let router: FastifyInstance | undefined;

function createRouter(): FastifyInstance {
  const handlerFor =
    (handle: Route['handle']): RouteHandler =>
    (request, reply) =>
      accountOf.get(request.raw)?.(handle, request, reply);
  const app = Fastify({ routerOptions: { maxParamLength: 256 } });
  // Bodies stay text, so that malformed JSON is logged and refused in Cloudflare's words.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'string' }, (_request, text, done) => done(null, text));
  for (const { method, path, handle } of routes)
    app.route({ method, url: BASE_PATH + path, handler: handlerFor(handle) });
  return app.all(
    '/*',
    handlerFor(() => failure(400, 7000, 'No route for that URI')),
  );
}

export async function listen(port: number, serve: Serve): Promise<{ origin: string; close: () => Promise<void> }> {
  const app = (router ??= createRouter());
  await app.ready();
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    accountOf.set(request, serve);
    app.routing(request, response);
  });
  await once(server.listen(port, HOST), 'listening');
  return {
    origin: `http://${HOST}:${(server.address() as AddressInfo).port}`,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
