import { setTimeout as sleep } from 'node:timers/promises';
import websocket, { type WebSocket } from '@fastify/websocket';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { LokiCall, LokiReply } from './answer.ts';
import { ENDPOINTS } from './endpoints.ts';

const PREFIX = '/loki/api/v1';
const TAIL_POLL_MS = 250;
const MAX_TAILS = 20;
const CLOSE = { refused: 1008, failed: 1011, busy: 1013 };

interface LokiApiOptions {
  /** Answers a call by running `answerLoki` on a store, in any thread. An open tail calls it repeatedly. */
  respond: (call: LokiCall, request: FastifyRequest) => Promise<LokiReply>;
  /**
   * Returns a refusal if the caller may not read. It is called repeatedly for an open tail, so that revoking a key ends
   * the tail.
   */
  refusalOf?: (request: FastifyRequest) => Promise<LokiReply | undefined>;
}

/** A Fastify plugin for Loki's read API. The code that registers it decides who may read, and for how long. */
export async function lokiApi(app: FastifyInstance, { respond, refusalOf }: LokiApiOptions): Promise<void> {
  await app.register(websocket, { options: { maxPayload: 1_024 } });
  app.addHook('onRequest', async (request, reply) => {
    const refusal = await refusalOf?.(request);
    return refusal && send(reply, refusal);
  });

  for (const endpoint of Object.keys(ENDPOINTS) as (keyof typeof ENDPOINTS)[]) {
    app.get(`${PREFIX}/${endpoint}`, async (request, reply) =>
      send(reply, await respond(toLokiCall(endpoint, request), request)),
    );
  }

  async function follow(socket: WebSocket, request: FastifyRequest): Promise<void> {
    let cursor: number | undefined;
    while (socket.readyState === socket.OPEN) {
      const reply =
        (await refusalOf?.(request)) ?? (await respond({ ...toLokiCall('tail', request), cursor }, request));
      if (reply.status !== 200) return socket.close(CLOSE.refused, asCloseReason(reply.body));
      // Waiting for the write keeps a slow reader from filling memory.
      if (reply.body) await new Promise((resolve) => socket.send(reply.body, resolve));
      if (reply.cursor === cursor) await sleep(TAIL_POLL_MS);
      cursor = reply.cursor;
    }
  }

  app.get(`${PREFIX}/tail`, { websocket: true }, async (socket, request) => {
    if (app.websocketServer.clients.size > MAX_TAILS) return socket.close(CLOSE.busy, 'Too many tails are open.');
    await follow(socket, request).catch(() => socket.close(CLOSE.failed, 'The log could not be read.'));
  });
}

function send(reply: FastifyReply, { status, body }: LokiReply): FastifyReply {
  const type = status === 200 ? 'application/json' : 'text/plain';
  return reply.code(status).type(`${type}; charset=utf-8`).header('x-content-type-options', 'nosniff').send(body);
}

function toLokiCall(endpoint: LokiCall['endpoint'], { query, params, headers }: FastifyRequest): LokiCall {
  return {
    endpoint,
    parameters: { ...(query as object), ...(params as object) },
    categorized: headers['x-loki-response-encoding-flags']?.includes('categorize-labels') ?? false,
  };
}

/** Shortens text to fit the reason of a WebSocket close frame, which holds 123 bytes. */
const asCloseReason = (text: string): string => Buffer.from(text).subarray(0, 120).toString();
