// Connects Fastify's requests to the MCP SDK.
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, localhostAllowedOrigins, validateOriginHeader } from '@modelcontextprotocol/server';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { HttpError, authenticatedKey } from '../http/caller.ts';
import type { HttpContext } from '../http/server.ts';
import { createAdmission } from './admission.ts';
import { identify, type Agent } from './agent.ts';
import { createServer } from './server.ts';

export interface Endpoint {
  checkOrigin(request: FastifyRequest): void;
  checkKey(request: FastifyRequest): Promise<void>;
  serve(request: FastifyRequest, reply: FastifyReply): Promise<void>;
  /** Ends the streams that would keep the HTTP server from closing. */
  close(): Promise<void>;
}

export function openEndpoint(context: HttpContext): Endpoint {
  const { log } = context;
  const admission = createAdmission(context);
  const onerror = (err: Error): void => log.debug({ err }, 'mcp request rejected');
  const handler = createMcpHandler(
    ({ era, authInfo }) => createServer(context, admission, authInfo?.extra?.agent as Agent, era),
    { onerror, logger: {} },
  );
  const handle = toNodeHandler(handler, { onerror });

  return {
    checkOrigin({ headers }) {
      if (validateOriginHeader(headers.origin, localhostAllowedOrigins()).ok) return;
      throw new HttpError(403, 'MCP is not served to web pages of other origins.');
    },
    checkKey: (request) => admission.admitKey(authenticatedKey(request)),
    async serve(request, reply) {
      const key = authenticatedKey(request);
      const agent = await identify(context, key, request);
      const auth = { token: '', clientId: key.id, scopes: [], extra: { agent } };
      reply.hijack();
      await handle(Object.assign(request.raw, { auth }), reply.raw, request.body);
    },
    close: () => handler.close(),
  };
}
