import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, localhostAllowedOrigins, validateOriginHeader } from '@modelcontextprotocol/server';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { HttpError, keyOf } from '../http/caller.ts';
import type { Api } from '../http/server.ts';
import { createAdmission } from './admission.ts';
import { identify, type Agent } from './agent.ts';
import { serverFor } from './server.ts';

export interface Endpoint {
  checkOrigin(request: FastifyRequest): void;
  checkKey(request: FastifyRequest): Promise<void>;
  serve(request: FastifyRequest, reply: FastifyReply): Promise<void>;
  /** Ends the streams that would keep the HTTP server from closing. */
  close(): Promise<void>;
}

export function openEndpoint(api: Api): Endpoint {
  const { log } = api.service;
  const admission = createAdmission(api.service);
  const onerror = (err: Error): void => log.debug({ err }, 'mcp request rejected');
  const handler = createMcpHandler(
    ({ era, authInfo }) => serverFor(api, admission, authInfo?.extra?.agent as Agent, era),
    { onerror, logger: {} },
  );
  const handle = toNodeHandler(handler, { onerror });

  return {
    checkOrigin({ headers }) {
      if (validateOriginHeader(headers.origin, localhostAllowedOrigins()).ok) return;
      throw new HttpError(403, 'MCP is not served to web pages of other origins.');
    },
    checkKey: (request) => admission.admitKey(keyOf(request)),
    async serve(request, reply) {
      const key = keyOf(request);
      const agent = await identify(api.service, key, request);
      const auth = { token: '', clientId: key.id, scopes: [], extra: { agent } };
      reply.hijack();
      await handle(Object.assign(request.raw, { auth }), reply.raw, request.body);
    },
    close: () => handler.close(),
  };
}
